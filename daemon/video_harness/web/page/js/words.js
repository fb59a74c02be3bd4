// How numbers and paths are worded.

export const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
export const percent = (fraction) => `${Math.floor(fraction * 100)}%`;
export const nameOf = (path) => path.split("/").findLast(Boolean) ?? path;
export const folderOf = (path) => path.slice(0, path.lastIndexOf("/")) || "/";
export const timecodes = (range) => `${range.timecode_in} – ${range.timecode_out}`;
export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const joined = (...parts) => parts.filter(Boolean).join(" · ");

export function duration(seconds) {
  if (seconds < 60) return `${Number(seconds.toFixed(seconds < 10 ? 1 : 0))} s`;
  const minutes = Math.round(seconds / 60);
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** Closer than `duration`, for what is cut to a length. */
export function runningTime(seconds) {
  const hundredths = Math.round(seconds * 100);
  const [minutes, rest] = [Math.floor(hundredths / 6000), (hundredths % 6000) / 100];
  return minutes ? `${minutes} min${rest ? ` ${rest} s` : ""}` : `${rest} s`;
}

/** Takes a rate as the daemon gives it, such as "24000/1001". */
export function rateOf(fps) {
  const [numerator, denominator] = fps.split("/");
  return `${Number((numerator / denominator).toFixed(3))} fps`;
}

export const isDownloading = (job) => Boolean(job.download);
/** Null while a job has nothing to say yet. A download says its size before the first byte. */
export const stageOf = (job) =>
  job.progress || isDownloading(job) ? `${sentence(job.stage)}… ${percent(job.progress)}` : null;

export const size = (bytes) =>
  bytes >= 1e9 ? `${(bytes / 1e9).toFixed(1)} GB` : `${Math.max(Math.round(bytes / 1e6), 1)} MB`;

export const dateAndTime = (unixSeconds) =>
  new Date(1000 * unixSeconds).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

/** For RAW that was indexed from frames which Resolve exported. Otherwise nothing. */
export const exactness = ({ within_frames }) => (within_frames ? `To within ${count(within_frames, "frame")}` : "");

export const extentOf = ({ kind, duration_s, shots }) =>
  kind === "still" ? "Still" : joined(duration(duration_s), shots && count(shots, "shot"));

/** The named people who are on screen in a hit, and those who speak in it. */
export const whoIsIn = ({ people = [], speakers = [] }) =>
  joined(people.join(", "), speakers.length && `Speaking: ${speakers.join(", ")}`);
