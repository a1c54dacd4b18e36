// Shows pickups coming and going.

import { PX } from "./movement.js";
import { paintPickup, TINTS } from "./sprites.js";

/** @import { Point } from "/static/client/realtime/drag.js" */
/** @import { Effects } from "/static/client/realtime/effects.js" */
/** @import { Field } from "/static/client/realtime/field.js" */
/** @import { Pickup } from "./view.js" */

const REACH = 30 * PX;
const TRUSTED_MS = 700; // a pickup that was touched but that the server still shows then comes back

export class Pickups {
  /** @type {Map<number, { pickup: Pickup, born: number }> | null} */
  #shown = null;
  #field;
  #effects;

  /**
   * @param {Field} field
   * @param {Effects} effects
   */
  constructor(field, effects) {
    this.#field = field;
    this.#effects = effects;
  }

  /**
   * @param {Pickup[]} pickups
   * @param {Point | undefined} own a predicted figure, which is there before the server knows it
   * @param {number} now
   */
  paint(pickups, own, now) {
    const before = this.#shown;
    this.#shown = new Map();
    for (const pickup of pickups) {
      let born = before ? (before.get(pickup.id)?.born ?? now) : -Infinity;
      if (born <= now && own && Math.hypot(own.x - pickup.x, own.y - pickup.y) < REACH) {
        this.#burst(pickup);
        born = now + TRUSTED_MS;
      }
      this.#shown.set(pickup.id, { pickup, born });
      if (born <= now) paintPickup(this.#field, pickup, now - born, now);
    }
    for (const [id, { pickup, born }] of before ?? []) {
      if (!this.#shown.has(id) && born <= now) this.#burst(pickup);
    }
  }

  /** @param {Pickup} pickup */
  #burst(pickup) {
    this.#effects.burst(pickup, REACH * 1.2, TINTS[pickup.kind]);
  }
}
