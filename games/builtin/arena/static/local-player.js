// Drives one's own figure: sends what the player wants, and shows it without waiting.

import { HEADINGS, TICK_RATE } from "./movement.js";
import { Prediction } from "./prediction.js";
import { Steering } from "./steering.js";

/** @import { Stage, TickFrame } from "/static/client/types.js" */
/** @import { Field } from "/static/client/realtime/field.js" */
/** @import { Figure } from "./movement.js" */

export class Pilot {
  hasMoved = false;
  /** @type {{ frame: TickFrame, figure: Figure, clock: number, time: number } | null} */
  #latest = null;
  /** @type {Prediction | null} */
  #prediction = null;
  #stage;
  #steering;

  /**
   * @param {Stage} stage
   * @param {Field} field
   */
  constructor(stage, field) {
    this.#stage = stage;
    this.#steering = new Steering(stage, field, () => this.#steer(performance.now()));
  }

  /**
   * @param {TickFrame} frame
   * @param {Figure | undefined} figure one's own in that frame, if any
   * @param {number} clock
   * @param {number} now
   */
  receive(frame, figure, clock, now) {
    this.#latest = figure ? { frame, figure, clock, time: now } : null;
    if (!figure || !this.#stage.active) this.#prediction = null;
    const ack = frame.acks.find(([seat]) => seat === this.#stage.seat);
    if (figure) this.#prediction?.reconcile(frame.tick, figure, ack, clock, now);
    this.#steer(now);
  }

  /**
   * The figure to draw, or nothing if it is not being steered from here.
   * @param {number} now
   */
  figure(now) {
    this.#steer(now);
    if (this.#prediction) return this.#prediction.at(now);
    // When play stops, falling back to the others' delay would look like a jump backwards.
    return this.hasMoved ? this.#latest?.figure : undefined;
  }

  /**
   * Sends an input whenever the server's heading is not the wanted one. That also covers a key held
   * through a countdown or a reconnect, and an input that got lost.
   * @param {number} now
   */
  #steer(now) {
    if (!this.#latest || !this.#stage.active) {
      this.#prediction = null;
      return;
    }
    const { frame, figure, clock, time } = this.#latest;
    const lastTick = Number(this.#stage.options.seconds) * TICK_RATE;
    const first = !this.#prediction; // sent even if it is `stop`, to time the round trip
    this.#prediction ??= new Prediction(frame.tick, figure, clock, time, lastTick);
    const heading = this.#steering.heading(this.#prediction.at(now), now);
    if (first || heading !== this.#prediction.heading) {
      this.#prediction.steer(this.#stage.act(HEADINGS[heading]), heading, now);
      this.hasMoved ||= heading !== 0;
    }
  }
}
