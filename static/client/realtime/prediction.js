// Predicts where the player's figure will be once the server has applied every input sent so far.

/** @import { Point } from "./drag.js" */
/** @import { Timeline } from "./timeline.js" */

// An input is backdated by this much, so that the very next repaint shows its effect.
const BACKDATE_MS = 8;
// An input is taken as lost if it is unacknowledged this long after the usual round trip.
const LOST_MS = 1000;
const ROUND_TRIPS_KEPT = 9;
const EASING_MS = 120;

/**
 * @template Figure
 * @typedef {object} Motion
 * @property {(figure: Figure, ticks: number) => Figure} step moves a copy on by at most one tick
 * @property {number} [jump] a correction of this length or more is shown at once, and not eased
 * @property {number} [lastTick] the tick at which the match ends
 */

/**
 * What an input does to a figure: either the properties that it sets, or a function that returns a
 * changed copy.
 * @template Figure
 * @typedef {Partial<Figure> | ((figure: Figure) => Figure)} Change
 */

/** @template {Point} Figure */
export class Prediction {
  /** @type {{ seq: number, change: Change<Figure>, time: number, after: number }[]} */
  #unanswered = [];
  /** @type {number[]} */
  #roundTrips = [];
  #lead = 2; // How many ticks ahead of a frame arriving now an input sent now will take effect.
  #epoch = 0; // The tick that a frame arriving at time 0 would have had.
  #error = { x: 0, y: 0, time: 0 };
  #tick = 0;
  /** @type {Figure | undefined} */
  #figure;
  #timeline;
  #pace;
  #motion;

  /**
   * @param {Timeline<unknown>} timeline
   * @param {Motion<Figure>} motion
   */
  constructor(timeline, motion) {
    this.#timeline = timeline;
    this.#pace = timeline.livePace;
    this.#motion = { jump: Infinity, lastTick: Infinity, ...motion };
  }

  /**
   * @param {number} seq
   * @param {Change<Figure>} change
   * @param {number} now
   */
  add(seq, change, now) {
    this.#unanswered.push({ seq, change, time: now - BACKDATE_MS, after: this.#tick });
  }

  /**
   * Restarts the prediction from the server's figure. The drawn figure moves there gradually.
   * @param {number} tick
   * @param {Figure} figure
   * @param {number[] | undefined} ack this seat's entry in the frame's `acks`
   * @param {number} now
   * @returns {number} how far the prediction moved
   */
  reconcile(tick, figure, ack, now) {
    const [shown, before] = this.#figure ? [this.at(now), this.#predict(now)] : [];
    this.#tick = tick;
    this.#figure = figure;
    this.#epoch = this.#timeline.clock(now) - now * this.#pace;
    if (ack) this.#acknowledge(ack);
    const oldest = now - this.#lead / this.#pace - LOST_MS;
    this.#unanswered = this.#unanswered.filter(({ time }) => time > oldest);
    if (!shown || !before) return 0;

    const after = this.#predict(now);
    const [x, y] = [shown.x - after.x, shown.y - after.y];
    const eased = Math.hypot(x, y) < this.#motion.jump;
    this.#error = eased ? { x, y, time: now } : { x: 0, y: 0, time: 0 };
    return Math.hypot(after.x - before.x, after.y - before.y);
  }

  /**
   * Returns the figure to draw: the prediction, plus what is left of the last correction.
   * @param {number} now
   * @returns {Figure}
   */
  at(now) {
    const figure = this.#predict(now);
    const left = Math.exp((this.#error.time - now) / EASING_MS);
    return { ...figure, x: figure.x + this.#error.x * left, y: figure.y + this.#error.y * left };
  }

  /** @param {number[]} ack */
  #acknowledge([, seq, steered]) {
    // Numbers restart after a reconnect, so the tick is compared too, to ignore an older socket's
    // input.
    const index = this.#unanswered.findIndex((sent) => sent.seq === seq && sent.after < steered);
    if (index < 0) return;
    const roundTrip = steered - 1 - (this.#epoch + this.#unanswered[index].time * this.#pace);
    this.#roundTrips = [...this.#roundTrips, roundTrip].slice(-ROUND_TRIPS_KEPT);
    this.#lead = [...this.#roundTrips].sort((a, b) => a - b)[(this.#roundTrips.length - 1) >> 1];
    this.#unanswered.splice(0, index + 1);
  }

  /** @param {number} now */
  #predict(now) {
    const { step, lastTick } = this.#motion;
    let [tick, figure] = [this.#tick, /** @type {Figure} */ (this.#figure)];
    for (const { time, change } of [...this.#unanswered, { time: now, change: {} }]) {
      const due = Math.min(this.#epoch + time * this.#pace + this.#lead, lastTick);
      // No step is longer than a tick, so that none passes through a wall.
      for (let left = due - tick; left > 0; left--) figure = step(figure, Math.min(left, 1));
      figure = typeof change === "function" ? change(figure) : { ...figure, ...change };
      tick = Math.max(tick, due);
    }
    return figure;
  }
}
