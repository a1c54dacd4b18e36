// Moves through a replay's frames by playing, stepping or seeking.

/** @import { Frame } from "../types.js" */

const TURN_MS = 1200;
const QUICK_MS = 200;
const LONGEST_PAUSE_MS = 8000;
// Longer gaps between animation frames are cut to this, so a hidden tab resumes where it was.
const LONGEST_STALL_MS = 250;

export class Playback {
  index = 0;
  speed = 1;
  #time = 0;
  #request = 0;
  #changed;

  /**
   * @param {Frame[]} frames at least one
   * @param {number | null} tickRate
   * @param {(index: number, jumped: boolean) => void} changed called on each frame, start and stop
   */
  constructor(frames, tickRate, changed) {
    let time = 0;
    /** When each frame is due, in milliseconds at normal speed. */
    this.times = frames.map((frame, index) => {
      if (tickRate && "tick" in frame) return (frame.tick * 1000) / tickRate;
      if (index) time += timeShown(frames[index - 1], frame);
      return time;
    });
    this.last = frames.length - 1;
    this.#changed = changed;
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
    this.#time = this.times[this.index];
    this.#changed(this.index, this.index !== before + 1);
  }

  /** @param {1 | -1} direction */
  step(direction) {
    this.pause();
    if (this.index + direction in this.times) this.seek(this.index + direction);
  }

  /** @param {number} since */
  #run(since) {
    this.#request = requestAnimationFrame(() => {
      const now = performance.now();
      this.#time += Math.min(now - since, LONGEST_STALL_MS) * this.speed;
      while (this.times[this.index + 1] <= this.#time) this.#changed(++this.index, false);
      if (this.index === this.last) this.pause();
      else this.#run(now);
    });
  }

  #stop() {
    cancelAnimationFrame(this.#request);
    this.#request = 0;
  }
}

/**
 * How long a turn-based frame is shown. A pause lasts as long as it did in the match. In a phase,
 * moves that change nothing in the view pass quickly, as thirty people may each make one.
 * @param {Frame} frame
 * @param {Frame} next
 */
function timeShown(frame, next) {
  if (!("turn" in frame && "turn" in next) || frame.deadline === undefined) return TURN_MS;
  if (frame.waiting_on.length) {
    return JSON.stringify(frame.view) === JSON.stringify(next.view) ? QUICK_MS : TURN_MS;
  }
  // An optional action makes a frame in the middle of a pause.
  const rest = next.waiting_on.length ? 0 : (next.deadline ?? 0);
  const length = rest < frame.deadline ? frame.deadline - rest : frame.deadline;
  return Math.max(QUICK_MS, Math.min(length, LONGEST_PAUSE_MS));
}
