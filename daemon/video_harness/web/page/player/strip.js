import { part } from "./elements.js";

/** The whole clip from left to right: its shots, the hits in it, the trimmed range and the playhead. */
export class Strip {
  #shots = part("div", "shots");
  #hits = part("div", "hits");
  #range = part("div", "range");
  #playhead = part("div", "playhead");
  #frames = 1;
  element = part("div", "strip", this.#shots, this.#hits, this.#range, this.#playhead);

  constructor({ onScrub, onHit }) {
    this.onHit = onHit;
    Object.assign(this.element, { role: "slider", tabIndex: 0, ariaLabel: "Position in the clip", ariaValueMin: 0 });
    this.element.addEventListener("pointerdown", (event) => {
      if (event.button !== 0 || event.target.parentElement === this.#hits) return;
      this.element.setPointerCapture(event.pointerId);
      onScrub(this.#frameUnder(event));
    });
    this.element.addEventListener("pointermove", (event) => {
      if (this.element.hasPointerCapture(event.pointerId)) onScrub(this.#frameUnder(event));
    });
  }

  showClip({ frames, shots }, hits, clock) {
    this.#frames = frames;
    this.element.ariaValueMax = frames - 1;
    this.#shots.replaceChildren(...shots.map((shot) => this.#place(part("div", "shot"), shot)));
    this.#hits.replaceChildren(
      ...hits.map((hit) => {
        const bar = this.#place(part("div", "hit"), hit);
        bar.title = `Hit at ${clock.timecodeAt(hit.source_in)}`;
        bar.addEventListener("click", () => this.onHit(hit));
        return bar;
      }),
    );
  }

  showPosition(frame, timecode, range) {
    this.#place(this.#range, range);
    this.#playhead.style.left = this.#share(frame + 0.5);
    Object.assign(this.element, { ariaValueNow: frame, ariaValueText: timecode });
  }

  #place(element, { source_in, source_out }) {
    Object.assign(element.style, { left: this.#share(source_in), width: this.#share(source_out - source_in) });
    return element;
  }

  #share(frames) {
    return `${(100 * frames) / this.#frames}%`;
  }

  #frameUnder({ clientX }) {
    const { left, width } = this.element.getBoundingClientRect();
    return Math.floor(((clientX - left) / width) * this.#frames);
  }
}
