// Hands ranges over: to Resolve as a timeline, markers or keywords, or to the editor as a file.

import { byId, h, onSubmit } from "./dom.js";
import { notify, perform } from "./notices.js";
import { rangeOf } from "./ranges.js";
import { reportMarking, reportSaved } from "./resolve.js";
import { trimmedRange } from "./viewer.js";
import { count } from "./words.js";

const dialog = byId("send-dialog");
const timelineForm = byId("timeline-form");
let ranges = [];

export function offerToSend(name, offered) {
  ranges = offered.map(rangeOf);
  byId("send-title").textContent = `Send ${count(ranges.length, "range")}`;
  timelineForm.elements.timeline_name.value = name;
  byId("keywords").value = [...new Set(ranges.map((range) => range.query).filter(Boolean))].join(", ");
  dialog.showModal();
}

export function startSending() {
  byId("send-range").addEventListener("click", () => offerToSend("Selects", [trimmedRange()]));
  onSubmit(timelineForm, buildTimeline);
  onSubmit(byId("keywords-form"), writeKeywords);
  byId("add-markers").addEventListener("click", async () => {
    reportMarking(await send("Adding markers", "marker_upsert", { ranges }), "No markers were added.");
  });
  for (const button of dialog.querySelectorAll("[data-format]")) {
    button.addEventListener("click", () => download(button.dataset.format));
  }
}

function send(doing, name, args) {
  dialog.close();
  return perform(doing, name, args);
}

const valueOf = (field) => ({ number: field.valueAsNumber, checkbox: field.checked })[field.type] ?? field.value;

async function buildTimeline() {
  const given = [...timelineForm.elements].filter((field) => field.name && field.value);
  const options = given.map((field) => [field.name, valueOf(field)]);
  const result = await send("Building the timeline", "timeline_place", { ...Object.fromEntries(options), ranges });
  if (result.file) return reportSaved(result);
  const already =
    result.items.length > result.appended ? ` ${result.items.length - result.appended} already there.` : "";
  notify(`Added ${count(result.appended, "shot")} to “${result.timeline_name}”.${already}`, {
    warnings: result.warnings,
  });
}

async function writeKeywords() {
  const keywords = byId("keywords")
    .value.split(",")
    .map((word) => word.trim())
    .filter(Boolean);
  const media_ids = [...new Set(ranges.map((range) => range.media_id))];
  const { clips, warnings } = await send("Writing keywords", "resolve_keywords", { media_ids, keywords });
  notify(clips ? `Wrote keywords to ${count(clips, "clip")}.` : "There was nothing to add.", { warnings });
}

async function download(format) {
  const name = timelineForm.elements.timeline_name.value.trim() || "Selects";
  saveDocument(await send("Exporting", "export", { name, ranges, format }));
}

export function saveDocument({ file_name, text, warnings }) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  h("a", { href, download: file_name }).click();
  notify(`Downloaded ${file_name}.`, { warnings });
}
