// Moves through a replay's frames by playing, stepping or seeking.

/** @import { Frame } from "../types.js" */
/** @import { Frames } from "./frames.js" */

const TURN_MS = 1200;
const QUICK_MS = 200;
const LONGEST_PAUSE_MS = 8000;
// Longer gaps between animation frames are cut to this, so a hidden tab resumes where it was.
const LONGEST_STALL_MS = 250;

export class Playback {
  index = 0;
  speed = 1;
  /** How long the present frame has been shown, in milliseconds at normal speed. */
  #shownFor = 0;
  #request = 0;
  #fetching = false;
  #frames;
  #tickRate;
  #changed;
  #failed;

  /**
   * @param {Frames} frames at least one
   * @param {number | null} tickRate
   * @param {(index: number, jumped: boolean) => void} changed called on each frame, start and stop,
   *   and again when a frame that was missing has been fetched
   * @param {(error: unknown) => void} failed called if a frame cannot be fetched
   */
  constructor(frames, tickRate, changed, failed) {
    this.last = frames.length - 1;
    this.#frames = frames;
    this.#tickRate = tickRate;
    this.#changed = changed;
    this.#failed = failed;
  }

  /**
   * When a frame of a real-time game is due, in seconds. It is estimated for a missing frame.
   * @param {number} index
   * @returns {number | null} null in a turn-based game
   */
  secondsAt(index) {
    const { ending } = this.#frames;
    if (!this.#tickRate || !ending || !("tick" in ending)) return null;
    const frame = index === this.last ? ending : this.#frames.at(index)?.frame;
    const tick = frame && "tick" in frame ? frame.tick : (ending.tick * index) / this.last;
    return tick / this.#tickRate;
  }

  get playing() {
    return this.#request !== 0;
  }

  /** Plays from the current frame, or from the beginning if the replay is at its end. */
  play() {
    if (this.index === this.last) this.seek(0);
    this.#stop();
    this.#run(performance.now());
    this.#changed(this.index, false);
  }

  pause() {
    this.#stop();
    this.#changed(this.index, false);
  }

  /** @param {number} index */
  seek(index) {
    const before = this.index;
    this.index = Math.max(0, Math.min(index, this.last));
    this.#shownFor = 0;
    this.#changed(this.index, this.index !== before + 1);
    this.#fetchMissing();
  }

  /** @param {1 | -1} direction */
  step(direction) {
    this.pause();
    const index = this.index + direction;
    if (index >= 0 && index <= this.last) this.seek(index);
  }

  /** @param {number} since */
  #run(since) {
    this.#request = requestAnimationFrame(() => {
      const now = performance.now();
      this.#advance(Math.min(now - since, LONGEST_STALL_MS) * this.speed);
      if (this.index === this.last) this.pause();
      else this.#run(now);
    });
  }

  /** @param {number} ms this time does not count while the next frame is being fetched */
  #advance(ms) {
    let shownFor = this.#shownFor + ms;
    while (this.index < this.last) {
      const [now, next] = [this.index, this.index + 1].map((index) => this.#frames.at(index));
      if (!now || !next) return void this.#fetchMissing();
      const length = timeShown(now.frame, next.frame, this.#tickRate);
      this.#shownFor = shownFor;
      if (shownFor < length) return;
      this.#shownFor = shownFor -= length;
      this.#changed(++this.index, false);
      this.#frames.prefetch(this.index);
    }
  }

  /** It fetches one part at a time, as the seek bar may be dragged across hundreds. */
  async #fetchMissing() {
    if (this.#fetching) return;
    this.#fetching = true;
    try {
      for (let index = this.#missing(); index !== undefined; index = this.#missing()) {
        await this.#frames.fetch(index);
        this.#changed(this.index, true);
      }
    } catch (error) {
      this.pause();
      this.#failed(error);
    }
    this.#fetching = false;
  }

  #missing() {
    const needed = [this.index, Math.min(this.index + Number(this.playing), this.last)];
    return needed.find((index) => !this.#frames.at(index));
  }

  #stop() {
    cancelAnimationFrame(this.#request);
    this.#request = 0;
  }
}

/**
 * How long a frame is shown. A pause lasts as long as it did in the match. In a phase, moves that
 * change nothing in the view pass quickly, as thirty people may each make one.
 * @param {Frame} frame
 * @param {Frame} next
 * @param {number | null} tickRate
 */
export function timeShown(frame, next, tickRate) {
  if (tickRate && "tick" in frame && "tick" in next) {
    return ((next.tick - frame.tick) * 1000) / tickRate;
  }
  if (!("turn" in frame && "turn" in next) || frame.deadline === undefined) return TURN_MS;
  if (frame.waiting_on.length) {
    return JSON.stringify(frame.view) === JSON.stringify(next.view) ? QUICK_MS : TURN_MS;
  }
  // An optional action makes a frame in the middle of a pause.
  const rest = next.waiting_on.length ? 0 : (next.deadline ?? 0);
  const length = rest < frame.deadline ? frame.deadline - rest : frame.deadline;
  return Math.max(QUICK_MS, Math.min(length, LONGEST_PAUSE_MS));
}
