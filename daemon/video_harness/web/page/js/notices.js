// Says what an action is doing, what came of it, or why it failed.

import { call } from "./api.js";
import { byId, h } from "./dom.js";
import { percent, sentence } from "./words.js";

const SUCCESS_SHOWN_MS = 5000;
const QUICK_MS = 300;

/** A success fades. A warning or an error stays until it is dismissed or the next outcome takes its place. */
export function notify(text, { kind = "success", warnings = [], undo } = {}) {
  if (warnings.length) kind = "warning";
  const dismiss = () => notice.remove();
  const notice = h(
    "div.notice",
    { "data-kind": kind },
    h("p", {}, [text, ...warnings].join("\n")),
    undo && h("button", { onclick: () => (dismiss(), undo()) }, "Undo"),
    h("button.quiet", { "aria-label": "Dismiss", onclick: dismiss }, "✕"),
  );
  if (kind !== "working") byId("notices").querySelector(".notice:not([data-kind=working])")?.remove();
  byId("notices").append(notice);
  if (kind === "success") setTimeout(dismiss, undo ? 3 * SUCCESS_SHOWN_MS : SUCCESS_SHOWN_MS);
  return notice;
}

export function notifyError(error) {
  notify(error.message, { kind: "error" });
}

/** Calls a tool, showing `doing` and its progress if it takes a while. */
export async function perform(doing, name, args, onProgress = () => {}) {
  let notice;
  const timer = setTimeout(() => (notice = notify(`${doing}…`, { kind: "working" })), QUICK_MS);
  try {
    return await call(name, args, (job) => {
      onProgress(job);
      if (notice && job.progress) notice.firstChild.textContent = `${sentence(job.stage)}… ${percent(job.progress)}`;
    });
  } finally {
    clearTimeout(timer);
    notice?.remove();
  }
}
