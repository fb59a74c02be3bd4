// Second opinions on hits: the vision-language model's, and the editor's.

import { call } from "./api.js";
import { notify, perform } from "./notices.js";
import { count } from "./words.js";

const VERIFIED_AT_ONCE = 12;

/** The model sees one frame, so it cannot judge what was said or how a clip is named. */
export const awaitsVerdict = ({ query, verified, offline, matched }) =>
  query && verified === null && !offline && matched.some((pass) => ["picture", "captions"].includes(pass));

/** Checks the best hits that await a verdict. `onVerdicts` is given those so far, as they come. */
export async function verify(hits, onVerdicts) {
  const asked = hits.filter(awaitsVerdict).slice(0, VERIFIED_AT_ONCE);
  const args = { query: asked[0].query, hits: asked.map(({ media_id, frame }) => ({ media_id, frame })) };
  const verdicts = await perform("Verifying", "verify", args, (job) => onVerdicts(job.result ?? []));
  onVerdicts(verdicts);
  const confirmed = verdicts.filter((verdict) => verdict.verified).length;
  notify(`The model confirmed ${confirmed} of ${count(verdicts.length, "hit")}.`);
}

export async function reject({ query, media_id, source_in, source_out }, onChange) {
  const change = (undo) => call("reject", { query, media_id, source_in, source_out, undo }).then(onChange);
  await change(false);
  notify(`Rejected for “${query}”.`, { undo: () => change(true) });
}
