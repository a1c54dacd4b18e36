// Controls the player's own figure. It sends inputs, and shows their effect without waiting for the
// server.

import { Inputs } from "./inputs.js";
import { Prediction } from "./prediction.js";

/** @import { Stage, TickFrame } from "../types.js" */
/** @import { Point } from "./drag.js" */
/** @import { ToAction } from "./inputs.js" */
/** @import { Motion } from "./prediction.js" */
/** @import { Timeline } from "./timeline.js" */

/** @template {Point} Figure each input is the property of the same name */
export class LocalPlayer {
  /** @type {Prediction<Figure> | undefined} */
  #prediction;
  /** @type {Figure | undefined} */
  #newest;
  #stage;
  #timeline;
  #motion;
  #inputs;

  /**
   * @param {Stage} stage
   * @param {Timeline<any>} timeline
   * @param {Motion<Figure> & { toAction?: ToAction }} motion
   */
  constructor(stage, timeline, motion) {
    this.#stage = stage;
    this.#timeline = timeline;
    this.#motion = motion;
    this.#inputs = new Inputs(stage, motion.toAction, (...sent) => this.#prediction?.add(...sent));
  }

  /** @param {Partial<Figure>} values */
  set(values) {
    this.#inputs.set(values);
  }

  /**
   * Sends an action that happens once, and predicts it. Unlike an input, it is never repeated.
   * @param {string} action
   * @param {(figure: Figure) => Figure} apply returns a copy, changed as the rules would change it
   * @returns whether the action was sent
   */
  act(action, apply) {
    const seq = this.#stage.act(action);
    if (seq) this.#prediction?.add(seq, apply, performance.now());
    return seq > 0;
  }

  /**
   * Call it with each frame, once the timeline has that frame.
   * @param {TickFrame} frame
   * @param {Figure | undefined} figure the player's figure in that frame, if it has one
   */
  receive({ tick, acks }, figure) {
    if (this.#stage.active || this.#newest) this.#newest = figure;
    if (figure && this.#stage.active) {
      const ack = acks.find(([seat]) => seat === this.#stage.seat);
      this.#prediction ??= new Prediction(this.#timeline, this.#motion);
      this.#prediction.reconcile(tick, figure, ack, performance.now());
    } else this.#prediction = undefined;
    this.#inputs.receive();
  }

  /**
   * The figure to draw now, or undefined if this page has not been steering one, as in a replay.
   * @returns {Figure | undefined}
   */
  get figure() {
    // When play stops, use the newest frame. The delayed position would look like a jump backwards.
    if (!this.#prediction || !this.#stage.active) return this.#newest;
    return { ...this.#prediction.at(performance.now()), ...this.#inputs.values };
  }
}
