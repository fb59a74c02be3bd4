// Says how a query was read, in which ways the footage was searched, and what was missed.

import { action } from "./actions.js";
import { call } from "./api.js";
import { byId, fill, h } from "./dom.js";
import { addPass } from "./indexing.js";
import { worded } from "./messages.js";
import { downloadNote } from "./models.js";
import { currentScope } from "./scope.js";
import { count, joined } from "./words.js";

const PREFIXES = { wording: "said or written: ", without: "without: " };

/** `found` is a search's reply, or nothing while there is none. */
export function showCoverage(found) {
  const readings = (found?.read_as ?? []).filter((parts) => parts.length);
  fill(byId("read-as"), readings.flatMap(chipsOf));
  const notes = found?.notes.map((note) => h("p.warning", {}, worded(note)));
  fill(byId("coverage"), found && [...notes, ...found.unindexed_folders.map(folderLine), waysLine(found)]);
}

function folderLine({ path, clips }) {
  const indexes = action(`index ${path}`, () => call("index", { paths: [path] }));
  const text = h("span.warning", {}, `${count(clips, "clip")} in ${path} not indexed`);
  return h("p.row.wraps", {}, text, h("button", indexes, "Index this folder"));
}

const chipsOf = (parts, index) => [
  h("span.dim", {}, index ? "or" : "Read as"),
  ...parts.map(({ kind, text }) => h("span.badge.clipped", { title: text }, (PREFIXES[kind] ?? "") + text)),
];

function waysLine({ ways, gaps }) {
  const applicable = ways.filter((way) => way.searched + way.not_searched > 0);
  if (!applicable.length) return null;
  const text = joined(...applicable.map(wayText));
  const offers = gaps.filter((way) => way.not_searched > way.indexing).map(offerToClose);
  return h("p.row.wraps", {}, h(gaps.length ? "span.warning" : "span.dim", {}, text), offers);
}

function wayText({ label, searched, not_searched, indexing }) {
  if (!not_searched) return `${label} searched`;
  const text = searched ? `${label} not searched in ${count(not_searched, "clip")}` : `${label} not searched`;
  if (!indexing) return text;
  return indexing < not_searched ? `${text} (indexing ${count(indexing, "clip")})` : `${text} yet (indexing)`;
}

function offerToClose({ pass_name, label }) {
  const adds = action(`add pass ${pass_name}`, () => addPass(currentScope(), pass_name));
  const title = "For every clip here that lacks it";
  return [h("button", { ...adds, title }, `Index ${label.toLowerCase()}`), downloadNote(pass_name)];
}
