// The player, and what can be done with the range in it.

import { Player } from "../player/player.js";
import { call, fileUrl, latestOnly } from "./api.js";
import { byId } from "./dom.js";
import { notify, perform } from "./notices.js";
import { bestFrameOf, rangeOf } from "./ranges.js";
import { nameOf } from "./words.js";

export const player = new Player(byId("player"), { call, fileUrl });
/** Fires "opened" when `clip` changes: the hit, select or whole clip in the player, or null. */
export const viewer = Object.assign(new EventTarget(), { clip: null });

export async function openRange(range, hits = []) {
  byId("viewer-name").textContent = nameOf(range.path);
  byId("viewer-name").title = range.path;
  setClip(range);
  byId("viewer").focus();
  const sameClip = hits.filter((hit) => hit.media_id === range.media_id);
  await player.open({ ...range, frame: bestFrameOf(range) }, { hits: sameClip });
}

const wholeClip = latestOnly(async (media_id, frame) => {
  const { path, frames } = await call("probe", { media_id });
  return { media_id, path, frame, source_in: 0, source_out: frames };
});

/** Goes to a frame. If its clip is open already, the in and out points stay. */
export async function openClip(media_id, frame) {
  if (viewer.clip?.media_id === media_id) {
    byId("viewer").focus();
    return player.seek(frame);
  }
  await openRange(await wholeClip(media_id, frame));
}

/** What is open, as the editor has trimmed it. */
export function trimmedRange() {
  const range = rangeOf({ ...viewer.clip, ...(player.mediaId === viewer.clip.media_id && player.range) });
  return range.source_in <= range.frame && range.frame < range.source_out ? range : { ...range, frame: null };
}

function setClip(clip) {
  viewer.clip = clip;
  byId("viewer").hidden = !clip;
  viewer.dispatchEvent(new Event("opened"));
}

export function startViewer() {
  // A clicked button does not take the focus, or Space would press it again instead of playing.
  byId("viewer").addEventListener("mousedown", (event) => {
    if (!event.target.closest("button")) return;
    event.preventDefault();
    byId("viewer").focus();
  });
  byId("close-viewer").addEventListener("click", () => {
    player.close();
    setClip(null);
  });
  byId("show-in-resolve").addEventListener("click", async () => {
    const range = trimmedRange();
    if (range.source_in <= player.frame && player.frame < range.source_out) range.frame = player.frame;
    const shown = await perform("Moving the playhead", "resolve_show", { range });
    notify(`The playhead is at ${shown.timecode} in “${shown.timeline_name}”.`);
  });
  byId("set-in-out").addEventListener("click", async () => {
    const { warnings } = await perform("Setting in and out", "resolve_set_in_out", { range: trimmedRange() });
    notify("In and out are set. Open the clip from the media pool.", { warnings });
  });
}
