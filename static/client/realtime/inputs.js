// Sends the latest value of each of a player's inputs, however often it changes.

/** @import { Stage } from "../types.js" */
/** @typedef {(name: string, value: any) => string} ToAction */

// The server admits 100 messages a second. Each input sends 20, and all of them together 50.
const GAP_MS = 50;
const SHARED_GAP_MS = 20;
const BURST = 3; // So many changes may come closer together, so that keys need not wait.
// A value is repeated, because the server lets go of all inputs when a room moves to another worker.
const REPEAT_MS = 1000;
// A stalled connection delivers everything at once when it recovers, so sending stops with frames.
const STALLED_MS = 2000;

export class Inputs {
  /** The latest value of each input. @type {Record<string, unknown>} */
  values = {};
  /** @type {Map<string, { action: string, time: number, paidUntil: number }>} */
  #sent = new Map();
  #frameTime = -Infinity;
  #stage;
  #toAction;
  #onSent;

  /**
   * @param {Stage} stage
   * @param {ToAction} [toAction]
   * @param {(seq: number, change: object, now: number) => void} [onSent]
   */
  constructor(stage, toAction = (name, value) => `${name}:${value}`, onSent = () => {}) {
    this.#stage = stage;
    this.#toAction = toAction;
    this.#onSent = onSent;
  }

  /**
   * An input that is left out or undefined keeps its value.
   * @param {object} values
   */
  set(values) {
    for (const [name, value] of Object.entries(values)) {
      if (value !== undefined) this.values[name] = value;
    }
    this.#send(performance.now());
  }

  /** Call it with each frame. It sends whatever has had to wait. */
  receive() {
    this.#frameTime = performance.now();
    this.#send(this.#frameTime);
  }

  /** @param {number} now */
  #send(now) {
    // After a countdown, a pause or a reconnect, the server holds none of the values.
    if (!this.#stage.active) return this.#sent.clear();
    if (now - this.#frameTime > STALLED_MS) return;
    const inputs = Object.entries(this.values);
    const gap = Math.max(GAP_MS, inputs.length * SHARED_GAP_MS);
    for (const [name, value] of inputs) {
      const [action, last] = [this.#toAction(name, value), this.#sent.get(name)];
      if (action === last?.action && now - last.time < REPEAT_MS) continue;
      const paidUntil = Math.max(last?.paidUntil ?? now, now) + gap;
      const seq = paidUntil - now <= BURST * gap && this.#stage.act(action);
      if (!seq) continue;
      this.#sent.set(name, { action, time: now, paidUntil });
      this.#onSent(seq, { [name]: value }, now);
    }
  }
}
