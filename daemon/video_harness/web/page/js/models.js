// The models: what each is for and how large it is, and what an action would have to download first.

import { action } from "./actions.js";
import { onAddress } from "./address.js";
import { call } from "./api.js";
import { confirmed } from "./confirming.js";
import { byId, fill, h } from "./dom.js";
import { cancelButton, progressOf } from "./jobs.js";
import { worded } from "./messages.js";
import { notify } from "./notices.js";
import { capabilities, downloads, milestones } from "./state.js";
import { Feed } from "./store.js";
import { joined, size } from "./words.js";

const downloading = new Feed(() => downloads.value?.map(({ job_id }) => job_id), [downloads]);
// The settings may hold a mistake, which is then said here, and by whatever it stops.
const models = new Feed(
  () => call("model_list").catch(({ message }) => ({ models: [], problem: message })),
  [downloading, milestones],
  { isSlow: true },
);

export function startModels() {
  // Ollama and the models folder can change behind the daemon's back.
  window.addEventListener("focus", () => models.refresh());
  onAddress(["view"], ({ view }) => view === "models" && models.refresh());
  for (const feed of [models, downloads]) feed.subscribe(showModels);
  const showNotes = () => document.querySelectorAll("[data-needs-models]").forEach(showDownloadNote);
  for (const feed of [models, capabilities]) feed.subscribe(showNotes);
}

/** Says, while it is true, that `needs` starts with a download. They are names of passes, "default" or "question". */
export const downloadNote = (...needs) => showDownloadNote(h("span.dim", { "data-needs-models": needs.join(" ") }));

export function showDownloadNote(note) {
  const needs = note.dataset.needsModels.split(" ").flatMap(withPassesRun);
  const missing = [...new Set(needs.flatMap(modelsFor))].filter(isMissing);
  const bytes = missing.reduce((sum, model) => sum + model.size_bytes, 0);
  const amount = missing.every((model) => model.size_bytes) ? size(bytes) : "a model";
  note.hidden = !missing.length;
  note.textContent = `The first use downloads ${amount}`;
  note.title = missing.map((model) => model.name).join("\n");
  return note;
}

const withPassesRun = (need) => capabilities.value?.passes.find(({ name }) => name === need)?.runs ?? need;
const isMissing = (model) => model?.state === "not_downloaded";

/** A pass needs all of its models, but only the first of the captioners. A question goes to any that is ready. */
function modelsFor(need) {
  const usable = (models.value?.models ?? []).filter((model) => model.state !== "unavailable");
  if (need === "default") return usable.filter((model) => model.is_default);
  const usedBy = (pass) => usable.filter((model) => model.passes.includes(pass));
  const captioners = usedBy("captions");
  if (need !== "question") return need === "captions" ? captioners[0] : usedBy(need);
  return captioners.find((model) => model.state === "ready") ?? captioners[0];
}

function showModels() {
  if (!models.value) return;
  const { models: all, folder, free_bytes, missing_bytes, problem } = models.value;
  const fetchAll = h("button.primary", fetching("all", []), `Download what indexing needs (${size(missing_bytes)})`);
  const place = h("span.dim.clipped.grows", { title: folder }, `Kept in ${folder}, with ${size(free_bytes)} free`);
  const isWanted = missing_bytes > 0 && !downloads.value?.length;
  fill(byId("models-bar"), problem ? h("span.error", {}, worded(problem)) : [place, isWanted && fetchAll]);
  fill(byId("models"), all.map(modelRow));
}

function modelRow(model) {
  const { name, purpose, licence, size_bytes, state, note, is_default, can_fetch, can_remove } = model;
  const job = downloads.value?.find(({ download }) => download === name);
  const idle = [
    state === "ready" && h("span.good", {}, "Ready"),
    can_fetch && h("button", fetching(name, [name]), size_bytes ? `Download ${size(size_bytes)}` : "Download"),
    can_remove &&
      h(
        "button.quiet",
        action(`remove model ${name}`, () => remove(model)),
        "Remove…",
      ),
  ];
  return h(
    "li",
    {},
    h(
      "span.lines",
      {},
      h("span.row", {}, purpose, is_default && h("span.badge", { title: "Indexing uses it unasked" }, "default")),
      h("span.dim.clipped", { title: name }, joined(name, size_bytes && size(size_bytes), licence)),
      job && h("span", {}, progressOf(job)),
      !job && (state === "unavailable" || !model.passes.length) && h("span.warning", {}, worded(note)),
    ),
    job ? [h("progress", { value: job.progress, "aria-label": name }), cancelButton(job)] : idle,
  );
}

const fetching = (key, names) =>
  action(`fetch model ${key}`, async () => {
    await call("model_fetch", { names });
    await models.refresh();
    notify("The download is complete.");
  });

async function remove({ name, stored_bytes }) {
  const consequence = `It frees ${size(stored_bytes)}. Nothing indexed is lost, and it is downloaded again when it is next needed.`;
  if (!(await confirmed(`Remove ${name}?`, consequence, "Remove"))) return;
  await call("model_remove", { names: [name] });
  await models.refresh();
}
