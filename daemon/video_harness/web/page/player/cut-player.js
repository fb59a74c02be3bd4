import { Clock } from "./clock.js";
import { covers, Decks } from "./decks.js";
import { iconButton, part } from "./elements.js";
import { Layers } from "./layers.js";

const TICK_MS = 8;
/** A cut is made this early while playing, since the screen would otherwise show the frame after the out point. */
const EARLY_S = 0.015;
const LONG_STEP_FRAMES = 10;

/**
 * Plays what the play_plan tool gives, from end to end. It fires "frame" when that changes. See docs/architecture.md.
 */
export class CutPlayer extends EventTarget {
  #place;
  #element;
  #notice = part("p", "notice");
  #stage = part("div", "stage", this.#notice);
  #timecode = part("span", "timecode");
  #name = part("span", "showing");
  #problems = part("div", "problems");
  #decks;
  #layers;
  #plan = null;
  #clock;
  #seconds = 0;
  #frame = null;
  #timer = null;
  #ranAtMs = null;
  #isDue = false;

  /** The layers go under the picture, unless they are given an element of their own. */
  constructor(place, { call, fileUrl, layersIn }) {
    super();
    this.#place = place;
    const onError = (cue, error) => this.#giveUpOn(cue, error);
    this.#decks = new Decks(this.#stage, { call, fileUrl, onChange: () => this.#updateSoon(), onError });
    this.#layers = new Layers({ fileUrl, onScrub: (seconds) => this.seek(seconds) });
    this.#stage.addEventListener("click", () => this.togglePlay());
    this.#problems.role = "status";
    const bar = part("div", "bar", part("span", "now", this.#timecode, this.#name), this.#buttons());
    this.#element = part("div", "cut", this.#stage, bar, this.#problems);
    this.#element.classList.add("player");
    this.#element.dataset.state = "ready";
    if (layersIn) layersIn.replaceChildren(this.#layers.element);
    else bar.before(this.#layers.element);
  }

  /** The timeline's frame, from 0. */
  get frame() {
    return this.#frame;
  }

  get isPlaying() {
    return this.#timer !== null;
  }

  /** It keeps its place, and plays on if it was playing, so that a cut can be changed as it is watched. */
  open(plan) {
    this.#decks.clear();
    this.#plan = structuredClone(plan);
    this.#clock = new Clock(plan);
    if (!this.#element.isConnected) this.#place.append(this.#element);
    this.#showPlan();
    this.seek(this.#seconds);
  }

  close() {
    this.#stop();
    this.#decks.clear();
    [this.#plan, this.#frame, this.#seconds] = [null, null, 0];
    this.#element.remove();
  }

  /** Goes to the frame at that time, and plays on if it was playing. */
  seek(seconds) {
    if (!this.#plan) return;
    const frame = Math.max(0, Math.min(this.#plan.frames - 1, this.#clock.frameAt(seconds)));
    [this.#seconds, this.#ranAtMs] = [this.#clock.startOf(frame), null];
    this.#decks.seek(this.#seconds);
    this.#update();
  }

  seekFrame(frame) {
    if (this.#plan) this.seek(this.#clock.startOf(frame));
  }

  play() {
    if (!this.#plan || this.isPlaying) return;
    this.#timer = setInterval(() => this.#advance(), TICK_MS);
    if (this.#frame === this.#plan.frames - 1) this.seek(0);
    else this.#update();
  }

  pause() {
    if (!this.isPlaying) return;
    this.#stop();
    this.seekFrame(this.#frame);
  }

  togglePlay() {
    if (this.isPlaying) this.pause();
    else this.play();
  }

  /** True if the key was the player's. The caller keeps keys typed into a field away from here. */
  handleKey(event) {
    if (!this.#plan || event.ctrlKey || event.metaKey || event.altKey) return false;
    const step = event.shiftKey ? LONG_STEP_FRAMES : 1;
    const action = {
      " ": () => event.repeat || this.togglePlay(),
      k: () => this.pause(),
      l: () => this.play(),
      arrowleft: () => this.#step(-step),
      arrowright: () => this.#step(step),
      arrowup: () => this.#goToCut(-1),
      arrowdown: () => this.#goToCut(1),
      home: () => this.seek(0),
      end: () => this.seek(this.#plan.length_s),
    }[event.key.toLowerCase()];
    action?.();
    return Boolean(action);
  }

  #buttons() {
    const play = iconButton("Play or pause the cut (Space)", "M4 2v12l10-6z", () => this.togglePlay());
    play.classList.add("player-play");
    return part(
      "span",
      "buttons",
      iconButton("Previous cut (Up)", "M14 3v10L6 8zM3 3h2v10H3z", () => this.#goToCut(-1)),
      play,
      iconButton("Next cut (Down)", "M2 3v10l8-5zM11 3h2v10h-2z", () => this.#goToCut(1)),
    );
  }

  #stop() {
    clearInterval(this.#timer);
    this.#timer = this.#ranAtMs = null;
  }

  #step(frames) {
    this.#stop();
    this.seekFrame(this.#frame + frames);
  }

  #goToCut(direction) {
    if (!this.#plan) return;
    const edges = this.#plan.cues.flatMap((cue) => [cue.start_s, cue.end_s]).map((edge) => this.#clock.frameAt(edge));
    // While it plays, the cut that has only just gone by is not the one that is meant.
    const from = this.#frame - (this.isPlaying && direction < 0 ? this.#clock.fps / 2 : 0);
    const beyond = edges.filter((edge) => (edge - from) * direction > 0);
    this.seekFrame(direction > 0 ? Math.min(this.#plan.frames, ...beyond) : Math.max(0, ...beyond));
  }

  get #playable() {
    return this.#plan.cues.filter((cue) => !cue.problem);
  }

  /** The sound that began first keeps time, so that it is never interrupted. Stills and gaps go by the wall clock. */
  #advance() {
    if (this.#ranAtMs !== null) {
      const running = this.#decks.follow(this.#playable, this.#seconds).filter(([, deck]) => deck.seconds !== null);
      const [, leader] = running.find(([cue]) => cue.sound_track) ?? running[0] ?? [];
      const byTheWall = this.#seconds + (performance.now() - this.#ranAtMs) / 1000;
      const reached = Math.max(this.#seconds, leader ? leader.seconds : byTheWall);
      const ends = this.#plan.cues.flatMap((cue) => [cue.start_s, cue.end_s]).filter((edge) => edge > this.#seconds);
      const nextCut = Math.min(this.#plan.length_s, ...ends);
      this.#seconds = reached + EARLY_S >= nextCut ? nextCut : reached;
    }
    if (this.#seconds < this.#plan.length_s) this.#passOverProblems();
    if (this.#seconds < this.#plan.length_s) return this.#update();
    this.#stop();
    this.seek(this.#plan.length_s);
  }

  /** Where nothing can be played, as opposed to a gap that was meant. */
  #passOverProblems() {
    const here = this.#plan.cues.filter((cue) => covers(cue, this.#seconds));
    if (!here.length || here.some((cue) => !cue.problem)) return;
    const starts = this.#playable.map((cue) => cue.start_s).filter((start) => start > this.#seconds);
    this.#seconds = Math.min(...here.map((cue) => cue.end_s), ...starts);
  }

  /** Decks report changes while they are being told what to do. */
  #updateSoon() {
    if (this.#isDue || this.isPlaying) return;
    this.#isDue = true;
    queueMicrotask(() => ((this.#isDue = false), this.#plan && this.#update()));
  }

  /** Everything waits for a deck that is not ready, so that picture and sound stay together. */
  #update() {
    const present = this.#decks.follow(this.#playable, this.#seconds);
    const isWaiting = present.some(([, deck]) => !(this.isPlaying ? deck.canRoll : deck.hasLanded));
    const isRunning = this.isPlaying && !isWaiting;
    for (const [cue, deck] of present) {
      if (isRunning) deck.roll(this.#seconds, gainAt(cue.levels, this.#seconds));
      else deck.hold();
    }
    this.#ranAtMs = isRunning ? performance.now() : null;
    const pictures = present.map(([cue]) => cue).filter((cue) => cue.picture_track);
    const [top] = pictures.sort((one, other) => other.picture_track - one.picture_track);
    this.#decks.show(top);
    this.#element.classList.toggle("player-playing", this.isPlaying);
    this.#element.classList.toggle("player-waiting", isWaiting);
    this.#showPosition(top ?? present[0]?.[0]);
  }

  #showPosition(cue) {
    const frame = Math.min(this.#plan.frames - 1, Math.floor(this.#seconds * this.#clock.fps + 0.001));
    const broken = this.#plan.cues.find((each) => each.problem && covers(each, this.#seconds));
    write(this.#notice, broken ? `${broken.name}: ${broken.problem}` : "");
    write(this.#name, cue?.name ?? "");
    write(this.#timecode, this.#clock.timecodeAt(frame));
    this.#layers.showPosition(this.#seconds, this.#timecode.textContent);
    if (frame === this.#frame) return;
    this.#frame = frame;
    this.#timecode.title = `Timeline frame ${frame}`;
    this.dispatchEvent(new Event("frame"));
  }

  #showPlan() {
    const { cues, lowered_db } = this.#plan;
    const problems = new Set(cues.map((cue) => cue.problem).filter(Boolean));
    this.#problems.replaceChildren(...[...problems].map((problem) => part("p", "problem", passedOver(cues, problem))));
    const lowered = `Plays ${Math.round(lowered_db)} dB quieter here than in a movie or in Resolve, with the same balance.`;
    if (lowered_db >= 1) this.#problems.append(part("p", "remark", lowered));
    this.#layers.showPlan(this.#plan);
  }

  #giveUpOn(cue, error) {
    if (error.name === "NotAllowedError") return this.pause(); // The browser wants a press of Play.
    cue.problem = error.message.replaceAll("`", "");
    this.#showPlan();
    this.#updateSoon();
  }
}

/** `levels` are `[seconds, gain]`, joined by straight lines and level beyond their ends. */
function gainAt(levels, seconds) {
  const next = levels.findIndex(([at]) => at > seconds);
  if (next <= 0) return levels.at(next)[1];
  const [[fromS, from], [toS, to]] = [levels[next - 1], levels[next]];
  return from + ((to - from) * (seconds - fromS)) / (toS - fromS);
}

function passedOver(cues, problem) {
  const names = new Set(cues.filter((cue) => cue.problem === problem).map((cue) => cue.name));
  return `${new Intl.ListFormat("en-GB").format(names)} ${names.size > 1 ? "are" : "is"} passed over. ${problem}`;
}

function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}
