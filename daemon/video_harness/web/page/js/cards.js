// The cards in the results grid, and moving among them.

import { byId, h } from "./dom.js";
import { isMatch, keyOf } from "./ranges.js";
import { addToSelects } from "./selects.js";
import { blankThumbnail, scrubbingThumbnail, storedThumbnail } from "./thumbnail.js";
import { openClip, openRange } from "./viewer.js";
import { duration, joined, count, nameOf, percent, timecodes } from "./words.js";

const grid = byId("hits");
let currentKey = null;

/** `hits` are all of the search's, of which the player's strip shows those in the same clip. */
export function hitCard(hit, hits) {
  const evidence = hit.matched.map((pass) => h("span.badge", { title: `Matched by its ${pass}` }, pass));
  const confidence = h("span.confidence", { title: "Confidence" }, percent(hit.confidence));
  const picture = hit.offline ? storedThumbnail(hit.media_id, hit.frame) : scrubbingThumbnail(hit);
  return h(
    isMatch(hit) ? "li.card" : "li.card.miss",
    {},
    opener(keyOf(hit), () => openRange(hit, hits), picture, [
      name(hit.path),
      h("span.timecode", {}, timecodes(hit)),
      hit.caption && h("span.caption", { title: hit.caption }, hit.caption),
      h("span.row.wraps", {}, confidence, evidence, h("span.dim.last", {}, duration(hit.end_s - hit.start_s))),
      hit.offline && h("span.warning", {}, hit.drive ? `Offline: plug in ${hit.drive}` : "Offline"),
    ]),
    h("button.add", { tabindex: -1, title: "Add to selects (S)", onclick: () => addToSelects([hit]) }, "+"),
  );
}

export function clipCard(clip) {
  const indexed = clip.passes.length > 0;
  const facts = indexed ? joined(duration(clip.duration_s), count(clip.shots, "shot")) : "Not indexed yet";
  const picture = indexed ? storedThumbnail(clip.media_id, 0) : blankThumbnail();
  const lines = [name(clip.path), h("span.dim", {}, facts)];
  return h(
    "li.card",
    {},
    opener(clip.path, () => openClip(clip.media_id, 0), picture, lines),
  );
}

const name = (path) => h("span.clipped", { title: path }, nameOf(path));

function opener(key, open, picture, lines) {
  const onclick = () => {
    currentKey = key;
    for (const each of openers()) each.setAttribute("aria-current", each.dataset.key === key);
    open();
  };
  const attributes = { "data-key": key, "aria-current": String(key === currentKey), onclick };
  return h("button.opens", attributes, picture, h("span.lines", {}, lines));
}

const openers = () => [...grid.querySelectorAll(".opens")];
const currentIndex = () => openers().findIndex((each) => each.dataset.key === currentKey);

export function focusCurrentCard() {
  openers()[Math.max(currentIndex(), 0)]?.focus();
}

export function openNeighbour(step) {
  const neighbour = openers()[currentIndex() + step];
  neighbour?.scrollIntoView({ block: "nearest" });
  neighbour?.click();
}

/** Arrows move among the cards, and S adds one to the selects. Says whether the key was used. */
export function handleCardKey({ key, target }) {
  const index = openers().indexOf(target);
  if (index < 0) return false;
  if (key.toLowerCase() === "s") {
    target.parentElement.querySelector(".add")?.click();
    return true;
  }
  const columns = getComputedStyle(grid).gridTemplateColumns.split(" ").length;
  const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[key];
  if (step) (index + step < 0 ? byId("query") : openers()[index + step])?.focus();
  return Boolean(step);
}
