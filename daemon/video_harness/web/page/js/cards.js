// The cards in the results grid, and moving among them.

import { action } from "./actions.js";
import { offerButton, troubleLines } from "./clip-state.js";
import { byId, fill, h, keepingPlace, oncePerPress } from "./dom.js";
import { findLike } from "./example.js";
import { restore } from "./feedback.js";
import { loggedLines, markLines, resolveLine } from "./logged.js";
import { wholeClipOf } from "./mark-changes.js";
import { editMark } from "./mark-dialog.js";
import { handleMarkKey, targetOf } from "./marking.js";
import { capabilities } from "./state.js";
import { notify } from "./notices.js";
import { isSound, keyOf, seenAs } from "./ranges.js";
import { addToSelects } from "./selects.js";
import { blankThumbnail, scrubbingThumbnail, storedThumbnail } from "./thumbnail.js";
import { openClip, openRange, player } from "./viewer.js";
import { duration, exactness, extentOf, joined, count, nameOf, percent, timecodes, whoIsIn } from "./words.js";

const grid = byId("hits");
let openKey = null;
/** The card that was last opened or rejected. Its `place` still says where to go on from once it has gone. */
let last = { key: null, place: 0 };

const TOOL_KEYS = ["s", "m", "x"];
/** What the keys that mark apply to, on each card. */
const targets = new WeakMap();

/** A hit's evidence comes from passes, or else from these. */
const OTHER_EVIDENCE = { name: "A name or keyword", note: "A note of yours", filter: "The filters alone" };
const evidenceLabel = (matched) =>
  capabilities.value?.passes.find(({ name }) => name === matched)?.label ?? OTHER_EVIDENCE[matched];

/**
 * `hits` are all of the search's, of which the player's strip shows those in the same clip.
 * `unfolded` says whether the hit's similar takes are on show, and `onUnfold` changes that.
 * A hit with `rejection_ids` is a hidden one.
 */
export function hitCard(hit, { hits, isNew, unfolded, onUnfold, onReject }) {
  const seen = seenAs(hit);
  const evidence = hit.matched.map((pass) => h("span.badge", { title: `Matched by: ${evidenceLabel(pass)}` }, pass));
  const isScored = !hit.matched.includes("filter");
  const confidence = isScored && h("span.confidence", { title: "Confidence" }, percent(hit.confidence));
  const hidden = Boolean(hit.rejection_ids);
  const doubtful = hidden || !hit.confident;
  const fold = { "data-key": `takes ${keyOf(hit)}`, "aria-expanded": String(unfolded), onclick: onUnfold };
  const card = h(
    `li.card${doubtful ? ".miss" : ""}${hit.similar ? "" : ".take"}${hidden ? ".rejected" : ""}`,
    {},
    opener(keyOf(hit), () => openRange(hit, hits), scrubbingThumbnail(seen), [
      name(hit.path),
      h("span.timecode", {}, timecodes(hit)),
      hit.picture && h("span.dim.clipped", { title: seen.path }, `Picture: ${nameOf(seen.path)}`),
      whoIsIn(hit) && h("span.who.clipped", { title: whoIsIn(hit) }, whoIsIn(hit)),
      hit.words && h("q.caption", { title: hit.words }, hit.words),
      !hit.words && hit.caption && h("span.caption", { title: hit.caption }, hit.caption),
      loggedLines(hit),
      h(
        "span.row.wraps",
        {},
        confidence,
        isNew && h("span.badge.strong", {}, "New"),
        evidence,
        h("span.dim.last", {}, duration(hit.end_s - hit.start_s)),
      ),
      hit.verified === true && h("span.verdict.good", {}, "✓ Verified"),
      hit.verified === false && h("span.verdict.error", {}, "✕ The model says no"),
      exactness(hit) && h("span.warning", { title: "From one exported frame a second" }, exactness(hit)),
      hidden && h("span.warning", {}, "Hidden by you"),
      hit.rough && h("span.warning", {}, "Roughly indexed"),
      hit.offline && h("span.warning", {}, hit.drive ? `Offline: plug in ${hit.drive}` : "Offline"),
    ]),
    hit.similar?.length && h("button.quiet.takes", fold, count(hit.similar.length, "similar take")),
    hit.angles?.map((angle) => angleButton(hit, angle)),
    hidden &&
      h(
        "button.restores",
        action(`restore ${keyOf(hit)}`, () => restore(hit.rejection_ids)),
        "Restore",
      ),
    h(
      "span.tools",
      {},
      !hidden &&
        tool(
          "Reject",
          "X",
          "✕",
          action(`reject ${keyOf(hit)}`, () => reject(keyOf(hit), onReject)),
        ),
      !isSound(seen) && tool("More like this", "M", "≈", { onclick: oncePerPress(() => findLike(seen)) }),
      markTool(targetOf(hit)),
      tool("Add to selects", "S", "+", { onclick: oncePerPress(() => addToSelects([hit])) }),
    ),
  );
  targets.set(card, targetOf(hit));
  return card;
}

/** Opens as a range of its own, with the hit's words, so that it is trimmed and added as any other is. */
function angleButton({ query, words, caption }, angle) {
  const onclick = () => openRange({ ...angle, query, words, caption, matched: [] });
  const title = `The same moment in ${angle.path}, at ${angle.timecode_in}`;
  const attributes = { "data-key": `angle ${keyOf(angle)}`, title, onclick };
  return h("button.quiet.takes.clipped", attributes, `Other camera: ${nameOf(angle.path)}`);
}

const markTool = (target) => tool("Rate, tag or note", "T", "☆", { onclick: oncePerPress(() => editMark(target)) });

function tool(purpose, key, symbol, attributes) {
  const label = `${purpose} (${key})`;
  return h(
    "button",
    { tabindex: -1, title: label, "aria-label": label, "aria-keyshortcuts": key, ...attributes },
    symbol,
  );
}

/** From the player, the review goes on to the next hit. */
async function reject(key, onReject) {
  const isInPlayer = key === keyInPlayer() && !grid.contains(document.activeElement);
  last = { key, place: placeOf(key) };
  await onReject();
  if (isInPlayer && key === keyInPlayer()) openNeighbour(1);
}

const keyInPlayer = () => player.hit && keyOf(player.hit.heard ?? player.hit);

export async function rejectOpenHit() {
  await player.opened;
  const button = openers()[placeOf(keyInPlayer())]?.parentElement.querySelector("[aria-keyshortcuts=X]");
  if (button) button.click();
  else notify("Only a result of the present search can be rejected.", { kind: "warning" });
}

export const showCards = (cards) => keepingPlace(grid, () => fill(grid, cards));

export function clipCard(clip) {
  const indexed = Boolean(clip.kind);
  const facts = indexed ? extentOf(clip) : "Not indexed yet";
  const picture = indexed ? storedThumbnail(clip, 0) : blankThumbnail();
  const lines = [
    name(clip.path),
    h("span.dim", {}, facts),
    markLines(clip.marks),
    resolveLine(clip.resolve),
    troubleLines(clip),
  ];
  const card = h(
    "li.card",
    {},
    opener(clip.path, () => openClip(clip, 0), picture, lines),
    clip.offer === "transcribe" && h("span.row.wraps.restores", {}, offerButton(clip)),
    h("span.tools", {}, markTool(wholeClipOf(clip))),
  );
  targets.set(card, wholeClipOf(clip));
  return card;
}

const name = (path) => h("span.clipped", { title: path }, nameOf(path));

function opener(key, open, picture, lines) {
  const onclick = () => {
    [openKey, last] = [key, { key, place: placeOf(key) }];
    for (const each of openers()) each.setAttribute("aria-current", each.dataset.key === key);
    open();
  };
  const attributes = { "data-key": key, "aria-current": String(key === openKey), onclick };
  return h("button.opens", attributes, picture, h("span.lines", {}, lines));
}

const openers = () => [...grid.querySelectorAll(".opens")];
const placeOf = (key) => openers().findIndex((each) => each.dataset.key === key);

/** For a new search, which starts from its first card. */
export const forgetPlace = () => (last = { ...last, place: 0 });

export function focusCurrentCard() {
  const place = placeOf(last.key);
  (openers()[place < 0 ? last.place : place] ?? openers().at(-1))?.focus();
}

export function openNeighbour(step) {
  const place = placeOf(last.key);
  const neighbour = openers()[place < 0 ? last.place + Math.min(step, 0) : place + step];
  neighbour?.scrollIntoView({ block: "nearest" });
  neighbour?.click();
}

/** Arrows move among the cards, and other keys mark a card or press its tools. Says whether the key was used. */
export function handleCardKey(event) {
  const { key, target } = event;
  const index = openers().indexOf(target);
  if (index < 0) return false;
  if (handleMarkKey(event, targets.get(target.parentElement))) return true;
  if (TOOL_KEYS.includes(key.toLowerCase())) {
    target.parentElement.querySelector(`[aria-keyshortcuts=${key.toUpperCase()}]`)?.click();
    return true;
  }
  const columns = getComputedStyle(grid).gridTemplateColumns.split(" ").length;
  const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[key];
  if (step) (index + step < 0 ? byId("query") : openers()[index + step])?.focus();
  return Boolean(step);
}
