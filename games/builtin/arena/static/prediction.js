// Where one's own figure will be once the server has had every input sent so far.

import { advance, PX, TICK_RATE } from "./movement.js";

/** @import { Figure } from "./movement.js" */

const PACE = TICK_RATE / 1000;
const HEAD_START_MS = 8; // an input counts from just before it is made, so the next picture shows it
const LOST_MS = 1000; // beyond the usual round trip, an unanswered input is given up
const TRIPS = 9;
const EASING_MS = 120;
const FURTHEST_EASED = 120 * PX;

export class Prediction {
  /** @type {{ seq: number, heading: number, time: number, after: number }[]} */
  #unanswered = [];
  /** @type {number[]} */
  #trips = [];
  #lead = 2; // ticks from the frame arriving now to the effect of an input sent now
  #epoch = 0; // the frames' clock at time 0
  #error = { x: 0, y: 0, time: 0 };
  #tick;
  #figure;
  #lastTick;

  /**
   * @param {number} tick
   * @param {Figure} figure
   * @param {number} clock the tick that a frame arriving now would carry
   * @param {number} now
   * @param {number} lastTick of the match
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
    this.#unanswered.push({ seq, heading, time: now - HEAD_START_MS, after: this.#tick });
  }

  /**
   * Takes the server's word, and eases the picture over to it.
   * @param {number} tick
   * @param {Figure} figure
   * @param {number[] | undefined} ack the seat's, as in the frame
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
   * The figure to draw.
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
    // The tick tells this socket's input from one with the same number before a reconnect.
    const index = this.#unanswered.findIndex((sent) => sent.seq === seq && sent.after < steered);
    if (index < 0) return;
    const trip = steered - 1 - (this.#epoch + this.#unanswered[index].time * PACE);
    this.#trips = [...this.#trips, trip].slice(-TRIPS);
    this.#lead = this.#trips.toSorted((a, b) => a - b)[(this.#trips.length - 1) >> 1];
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
