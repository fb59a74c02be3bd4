// Ranges of source frames, as the daemon takes them.

/** The part of a hit or a listed range that the daemon keeps. */
export function rangeOf({ media_id, source_in, source_out, frame, query, caption, confidence }) {
  return { media_id, source_in, source_out, frame, query, caption, confidence };
}

export const keyOf = (range) => `${range.media_id}:${range.source_in}:${range.source_out}`;
export const middleOf = (range) => Math.floor((range.source_in + range.source_out - 1) / 2);
export const bestFrameOf = (range) => range.frame ?? middleOf(range);
export const isMatch = (hit) => hit.confidence >= 0.5;
