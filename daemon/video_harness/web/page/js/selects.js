// The selects lists, which the daemon keeps and an agent may be filling too.

import { call, latestOnly } from "./api.js";
import { byId, fill, h, onSubmit, showTab } from "./dom.js";
import { lists } from "./feeds.js";
import { notify, notifyError } from "./notices.js";
import { bestFrameOf, keyOf, rangeOf } from "./ranges.js";
import { offerToSend } from "./sending.js";
import { storedThumbnail } from "./thumbnail.js";
import { openRange, player, trimmedRange, viewer } from "./viewer.js";
import { duration, joined, nameOf, timecodes } from "./words.js";

const NAME_ITEM = "video-harness-list";
let name = localStorage.getItem(NAME_ITEM);
let list = { name: "Selects", revision: 0, ranges: [] };

export async function addToSelects(ranges) {
  // At once, since by the time of the reply the editor may be typing in another tab.
  if (byId("transcript-view").hidden) showTab(byId("selects-tab"));
  await call("selects_add", { name: list.name, ranges: ranges.map(rangeOf) });
  await load();
  byId("selects").scrollTop = byId("selects").scrollHeight;
}

export function startSelects() {
  lists.subscribe(load);
  byId("list-name").addEventListener("change", ({ target }) => choose(target.value));
  byId("add-range").addEventListener("click", () => addToSelects([trimmedRange()]));
  byId("save-trim").addEventListener("click", saveTrim);
  player.addEventListener("range", offerToSaveTrim);
  viewer.addEventListener("opened", offerToSaveTrim);
  byId("send-list").addEventListener("click", () => offerToSend(list.name, usableRanges()));
  byId("delete-list").addEventListener("click", deleteList);
  onSubmit(byId("list-form"), async () => {
    const created = byId("new-list-name").value.trim();
    byId("list-form").reset();
    byId("list-dialog").close();
    await fillList(created, []);
  });
}

/** Without those whose clip has gone, for which the daemon would refuse the lot. */
const usableRanges = () => list.ranges.filter((range) => range.path);

async function choose(chosen) {
  name = chosen;
  localStorage.setItem(NAME_ITEM, name);
  await load();
}

async function fillList(listName, ranges) {
  await call("selects_add", { name: listName, ranges: ranges.map(rangeOf) });
  await choose(listName);
}

async function deleteList() {
  const deleted = list;
  const remaining = await call("selects_delete", { name: deleted.name });
  notify(`Deleted “${deleted.name}”.`, { undo: () => fillList(deleted.name, deleted.ranges) });
  await choose(remaining[0]?.name ?? "Selects");
  await lists.refresh();
}

const read = latestOnly(() => call("selects_get", { name: name ?? lists.value?.[0]?.name ?? "Selects" }));

async function load() {
  list = await read();
  const names = [...new Set([list.name, ...(lists.value ?? []).map((each) => each.name)])].sort();
  fill(
    byId("list-name"),
    names.map((value) => h("option", { value, selected: value === list.name }, value)),
  );
  fill(byId("selects"), list.ranges.map(row));
  const seconds = list.ranges.reduce((sum, range) => sum + range.duration_s, 0);
  fill(
    byId("selects-tab"),
    "Selects ",
    list.ranges.length && h("span.badge", {}, joined(list.ranges.length, duration(seconds))),
  );
  byId("send-list").disabled = !usableRanges().length;
  byId("delete-list").disabled = !list.revision;
  offerToSaveTrim();
}

// Edits take turns, so that a quick second click starts from the first one's revision.
let edits = Promise.resolve();

/** `change` is given the ranges without `range`, and the place where it was. */
function edit(range, change) {
  const apply = async () => {
    const index = list.ranges.findIndex((each) => keyOf(each) === keyOf(range));
    if (index < 0) return;
    const ranges = change(list.ranges.toSpliced(index, 1), index).map(rangeOf);
    try {
      await call("selects_replace", { name: list.name, revision: list.revision, ranges });
    } finally {
      await load();
    }
  };
  edits = edits.then(apply, apply);
  edits.catch(notifyError);
}

function offerToSaveTrim() {
  byId("save-trim").hidden = !(player.isTrimmed && list.ranges.some((range) => keyOf(range) === keyOf(player.hit)));
}

function saveTrim() {
  const [select, trimmed] = [player.hit, trimmedRange()];
  edit(select, (others, index) => others.toSpliced(index, 0, trimmed).filter(isFirstOfItsKey));
  openRange(
    { ...trimmed, path: select.path },
    list.ranges.filter((range) => keyOf(range) !== keyOf(select)),
  );
}

const isFirstOfItsKey = (range, index, all) => all.findIndex((each) => keyOf(each) === keyOf(range)) === index;

const move = (range, place) => edit(range, (others, index) => others.toSpliced(Math.max(place(index), 0), 0, range));
let dragged = null;

function row(range, index) {
  const key = keyOf(range);
  const tool = (label, symbol, onclick) =>
    h("button.quiet", { "aria-label": label, title: label, "data-key": label + key, onclick }, symbol);
  const lines = h(
    "span.lines",
    {},
    range.path
      ? h("span.clipped", {}, joined(nameOf(range.path), range.query || range.caption))
      : h("span.warning", {}, "Its clip has gone, so it is not sent"),
    range.path && h("span.timecode.clipped", {}, timecodes(range)),
  );
  const opens = { "data-key": key, disabled: !range.path, onclick: () => openRange(range, list.ranges) };
  return h(
    "li",
    {
      draggable: "true",
      ondragstart: () => (dragged = range),
      ondragend: () => (dragged = null),
      ondragover: (event) => dragged && event.preventDefault(),
      ondrop: (event) => (event.preventDefault(), move(dragged, () => index)),
    },
    h("button.opens", opens, storedThumbnail(range, bestFrameOf(range)), lines),
    tool("Move up", "↑", () => move(range, (from) => from - 1)),
    tool("Move down", "↓", () => move(range, (from) => from + 1)),
    tool("Remove", "✕", () => edit(range, (others) => others)),
  );
}
