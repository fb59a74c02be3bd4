// Questions about a frame, and a card for each answer, whoever asked.

import { byId, fill, h, onSubmit } from "./dom.js";
import { answers } from "./feeds.js";
import { notify, perform } from "./notices.js";
import { exactThumbnail } from "./thumbnail.js";
import { openClip, player } from "./viewer.js";

export function startAnswers() {
  answers.subscribe((all) => {
    fill(byId("answers"), all.map(answerCard));
    fill(byId("answers-tab"), "Ask ", all.length && h("span.badge", {}, `${all.length}`));
  });
  onSubmit(byId("ask-form"), () => {
    if (player.frame !== null) ask(player.mediaId, player.frame);
    else notify("Open a clip first, and go to the frame to ask about.", { kind: "warning" });
  });
  byId("ask-playhead").addEventListener("click", async () => {
    const { media_id, frame } = await perform("Reading the playhead", "resolve_playhead");
    await ask(media_id, frame);
  });
}

async function ask(file_uuid, frame) {
  const prompt = byId("question").value.trim() || undefined;
  await perform("Looking at the frame", "vlm_describe", { file_uuid, frame, prompt });
  await answers.refresh();
  byId("answers").scrollTop = 0;
}

function answerCard({ answer_id, media_id, name, frame, timecode, prompt, description }) {
  const lines = h(
    "span.lines",
    {},
    h(
      "span.row",
      {},
      h("span.badge.strong", {}, "VLM"),
      h("span.clipped.grows.dim", {}, name),
      h("span.timecode", {}, timecode),
    ),
    h("span.dim", {}, prompt),
    h("span.description", {}, description),
  );
  const attributes = { "data-key": answer_id, onclick: () => openClip(media_id, frame) };
  return h("li", {}, h("button.opens", attributes, exactThumbnail(media_id, frame), lines));
}
