// Turns the recognition of faces and voices on and off.

import { onPress, onSubmit } from "./actions.js";
import { address, onAddress } from "./address.js";
import { call } from "./api.js";
import { byId } from "./dom.js";
import { showDownloadNote } from "./models.js";
import { notify } from "./notices.js";
import { Feed } from "./store.js";

const NOUNS = { faces: "faces", speakers: "voices" };
const PASSES = Object.keys(NOUNS);

const form = byId("recognition-form");
export const recognition = new Feed(() => (address.view === "people" ? call("people_status") : undefined), ["people", "clips"]);

const passesOn = () => PASSES.filter((pass) => recognition.value[pass]);
const passesTicked = () => PASSES.filter((pass) => form.elements[pass].checked);

export function startRecognition() {
  onAddress(["view"], () => recognition.refresh());
  recognition.subscribe(show);
  form.addEventListener("change", showNeeds);
  onSubmit(form, () => analyse(passesTicked()));
  onPress("analyse-library", () => analyse(passesOn()));
  onPress("recognition-off", async () => {
    await switchTo([]);
    notify("New footage will not be analysed. Those who are known stay until you forget them.");
  });
}

function show({ explanation, people, hidden, not_analysed }) {
  const nouns = passesOn().map((pass) => NOUNS[pass]);
  [form.hidden, byId("recognition-on").hidden] = [nouns.length > 0, !nouns.length];
  byId("list-hidden").textContent = `Hidden people: ${hidden.toLocaleString("en")}`;
  byId("list-hidden").hidden = !people && !hidden;
  byId("recognition-explanation").textContent = explanation;
  byId("recognition-gaps").textContent = not_analysed ?? "";
  byId("recognition-state").textContent = `On for ${nouns.join(" and ")}`;
}

function showNeeds() {
  byId("recognition-start").disabled = !passesTicked().length;
  byId("recognition-needs").dataset.needsModels = passesTicked().join(" ");
  showDownloadNote(byId("recognition-needs"));
}

const switchTo = (passes, more = {}) =>
  call("people_switch", { ...Object.fromEntries(PASSES.map((pass) => [pass, passes.includes(pass)])), ...more });

async function analyse(passes) {
  const { job_id, absent_drives } = await switchTo(passes, { index: true });
  const warnings = absent_drives.map((drive) => `${drive} was left out. Plug it in, and analyse the library again.`);
  notify(job_id ? "Analysing the library." : "New footage will be analysed.", { warnings });
}
