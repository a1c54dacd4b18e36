// Predicts where the player's figure will be once the server has applied every input sent so far.

import { advance, PX, TICK_RATE } from "./movement.js";

/** @import { Figure } from "./movement.js" */

const PACE = TICK_RATE / 1000;
// An input is backdated by this much, so that the very next repaint shows its effect.
const BACKDATE_MS = 8;
// An input is taken as lost if it is unacknowledged this long after the usual round trip.
const LOST_MS = 1000;
const ROUND_TRIPS_KEPT = 9;
const EASING_MS = 120;
const FURTHEST_EASED = 120 * PX;

export class Prediction {
  /** @type {{ seq: number, heading: number, time: number, after: number }[]} */
  #unanswered = [];
  /** @type {number[]} */
  #roundTrips = [];
  #lead = 2; // How many ticks ahead of a frame arriving now an input sent now will take effect.
  #epoch = 0; // The tick that a frame arriving at time 0 would have had.
  #error = { x: 0, y: 0, time: 0 };
  #tick;
  #figure;
  #lastTick;

  /**
   * @param {number} tick
   * @param {Figure} figure
   * @param {number} clock the tick that a frame arriving now would carry
   * @param {number} now
   * @param {number} lastTick the tick at which the match ends
   */
  constructor(tick, figure, clock, now, lastTick) {
    this.#tick = tick;
    this.#figure = figure;
    this.#epoch = clock - now * PACE;
    this.#lastTick = lastTick;
  }

  /** The heading that the server has, or is about to have. */
  get heading() {
    return (this.#unanswered.at(-1) ?? this.#figure).heading;
  }

  /**
   * @param {number} seq
   * @param {number} heading
   * @param {number} now
   */
  steer(seq, heading, now) {
    this.#unanswered.push({ seq, heading, time: now - BACKDATE_MS, after: this.#tick });
  }

  /**
   * Restarts the prediction from the server's figure. The drawn figure moves there gradually.
   * @param {number} tick
   * @param {Figure} figure
   * @param {number[] | undefined} ack this seat's entry in the frame's `acks`
   * @param {number} clock
   * @param {number} now
   * @returns {number} by how many pixels the prediction moved
   */
  reconcile(tick, figure, ack, clock, now) {
    const [shown, before] = [this.at(now), this.#predict(now)];
    this.#tick = tick;
    this.#figure = figure;
    this.#epoch = clock - now * PACE;
    if (ack) this.#acknowledge(ack);
    const oldest = now - this.#lead / PACE - LOST_MS;
    this.#unanswered = this.#unanswered.filter(({ time }) => time > oldest);

    const after = this.#predict(now);
    const [x, y] = [shown.x - after.x, shown.y - after.y];
    this.#error = Math.hypot(x, y) < FURTHEST_EASED ? { x, y, time: now } : { x: 0, y: 0, time: 0 };
    return Math.hypot(after.x - before.x, after.y - before.y) / PX;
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
    const roundTrip = steered - 1 - (this.#epoch + this.#unanswered[index].time * PACE);
    this.#roundTrips = [...this.#roundTrips, roundTrip].slice(-ROUND_TRIPS_KEPT);
    this.#lead = this.#roundTrips.toSorted((a, b) => a - b)[(this.#roundTrips.length - 1) >> 1];
    this.#unanswered.splice(0, index + 1);
  }

  /** @param {number} now */
  #predict(now) {
    let [tick, figure] = [this.#tick, this.#figure];
    for (const { time, heading } of [...this.#unanswered, { time: now, heading: this.heading }]) {
      const due = Math.min(this.#epoch + time * PACE + this.#lead, this.#lastTick);
      figure = { ...advance(figure, Math.max(0, due - tick)), heading };
      tick = Math.max(tick, due);
    }
    return figure;
  }
}
