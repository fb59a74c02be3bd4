// Hands ranges over: to Resolve as a timeline, markers or keywords, or to the editor as a file.

import { action, onPress, onSubmit } from "./actions.js";
import { showDialog } from "./dialogs.js";
import { byId, fill, h } from "./dom.js";
import { offerToImport, saveDocument } from "./downloads.js";
import { capabilities } from "./state.js";
import { edgeOptions } from "./hit-edges.js";
import { offerToRender } from "./movies.js";
import { notify, perform } from "./notices.js";
import { rangeOf } from "./ranges.js";
import { reportMarking } from "./resolve.js";
import { trimmedRange } from "./viewer.js";
import { count } from "./words.js";

const dialog = byId("send-dialog");
const timelineForm = byId("timeline-form");
let ranges = [];
let leftOut = [];
let listName = null;

/** `omissions` say what is not among the ranges and why. They are shown now, and again with the outcome. */
export function offerToSend(name, offered, omissions = [], { isList = false } = {}) {
  listName = isList ? name : null;
  byId("render-sent").hidden = !isList;
  [ranges, leftOut] = [offered.map(rangeOf), omissions];
  const hasHits = ranges.some((range) => range.matched?.length);
  byId("send-hits").hidden = !hasHits;
  byId("send-exact").hidden = hasHits;
  fill(byId("send-left-out"), leftOut.join("\n"));
  // A length or an order that was typed for an earlier send must not reshape ranges that have been reviewed.
  if (!hasHits) timelineForm.reset();
  byId("send-title").textContent = `Send ${count(ranges.length, "range")}`;
  timelineForm.elements.timeline_name.value = name;
  byId("keywords").value = [...new Set(ranges.map((range) => range.query).filter(Boolean))].join(", ");
  showDialog(dialog);
}

export function startSending() {
  onPress("send-range", async () => offerToSend("Selects", [await trimmedRange()]));
  onSubmit(timelineForm, buildTimeline);
  onSubmit(byId("keywords-form"), writeKeywords);
  onPress("render-sent", () => (dialog.close(), offerToRender({ name: listName, kind: "list" })));
  onPress("write-people", writePeople);
  onPress("add-markers", async () => {
    reportMarking(await send("Adding markers", "marker_upsert", { ranges }), "No markers were added.");
  });
  const formatButton = ({ name, label }) =>
    h(
      "button",
      action(`export ${name}`, () => download(name)),
      label,
    );
  capabilities.subscribe(({ formats }) => fill(byId("formats"), formats.map(formatButton)));
}

/** The dialog stays until it has worked, so that a field can be put right. */
async function send(doing, name, args) {
  const omissions = leftOut;
  const result = await perform(doing, name, args);
  if (omissions === leftOut) dialog.close(); // Unless it has since been opened for other ranges.
  return { ...result, warnings: [...omissions, ...result.warnings] };
}

const valueOf = (field) => (field.type === "number" ? field.valueAsNumber : field.value);

async function buildTimeline() {
  const given = [...timelineForm.elements].filter((field) => field.name && field.value);
  const options = Object.fromEntries(given.map((field) => [field.name, valueOf(field)]));
  const result = await send("Building the timeline", "timeline_place", { ...options, ...edgeOptions, ranges });
  const others = result.others
    ? ` The timeline also holds ${count(result.others, "earlier clip")}: for these alone, give a new name.`
    : "";
  const already =
    result.items.length > result.appended ? ` ${result.items.length - result.appended} already there.` : "";
  const outcome = `Added ${count(result.appended, "shot")} to “${result.timeline_name}”.${already}${others}`;
  if (result.file) offerToImport({ ...result, notice: `${outcome} ${result.notice}` });
  else notify(outcome, { warnings: result.warnings });
}

const mediaIds = () => [...new Set(ranges.map((range) => range.media_id))];

async function writePeople() {
  const { clips, warnings } = await send("Writing people", "resolve_people", { media_ids: mediaIds() });
  notify(clips ? `Wrote people to ${count(clips, "clip")}.` : "There were no names to add.", { warnings });
}

async function writeKeywords() {
  const keywords = byId("keywords")
    .value.split(",")
    .map((word) => word.trim())
    .filter(Boolean);
  const { clips, warnings } = await send("Writing keywords", "resolve_keywords", { media_ids: mediaIds(), keywords });
  notify(clips ? `Wrote keywords to ${count(clips, "clip")}.` : "There was nothing to add.", { warnings });
}

async function download(format) {
  const name = timelineForm.elements.timeline_name.value.trim() || "Selects";
  const fps = timelineForm.elements.fps.value.trim() || undefined;
  saveDocument(await send("Exporting", "export", { name, ranges, format, fps, ...edgeOptions }));
}
