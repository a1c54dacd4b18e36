// Controls the player's own figure. It sends inputs, and shows their effect without waiting for the
// server.

import { HEADINGS, TICK_RATE } from "./movement.js";
import { Prediction } from "./prediction.js";
import { Steering } from "./steering.js";

/** @import { Stage, TickFrame } from "/static/client/types.js" */
/** @import { Field } from "/static/client/realtime/field.js" */
/** @import { Figure } from "./movement.js" */

export class LocalPlayer {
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
   * @param {Figure | undefined} figure the player's figure in that frame, if it has one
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
   * Returns the figure to draw, or undefined if this page is not steering one.
   * @param {number} now
   */
  figure(now) {
    this.#steer(now);
    if (this.#prediction) return this.#prediction.at(now);
    // When play stops, use the newest frame. The delayed position would look like a jump backwards.
    return this.hasMoved ? this.#latest?.figure : undefined;
  }

  /**
   * Sends an input whenever the server's heading differs from the wanted one. This also handles a
   * key that was held through a countdown or a reconnect, and an input that was lost.
   * @param {number} now
   */
  #steer(now) {
    if (!this.#latest || !this.#stage.active) {
      this.#prediction = null;
      return;
    }
    const { frame, figure, clock, time } = this.#latest;
    const lastTick = Number(this.#stage.options.seconds) * TICK_RATE;
    // The first input is sent even if it is `stop`, so that the round trip can be measured.
    const first = !this.#prediction;
    this.#prediction ??= new Prediction(frame.tick, figure, clock, time, lastTick);
    const heading = this.#steering.heading(this.#prediction.at(now), now);
    if (first || heading !== this.#prediction.heading) {
      this.#prediction.steer(this.#stage.act(HEADINGS[heading]), heading, now);
      this.hasMoved ||= heading !== 0;
    }
  }
}
