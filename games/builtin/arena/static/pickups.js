// Paints the pickups, with an effect when one appears or is taken.

import { PX } from "./movement.js";
import { PICKUP_COLOURS, paintPickup } from "./sprites.js";

/** @import { Field, Point } from "/static/client/realtime.js" */
/** @import { Pickup, State } from "./view.js" */

const REACH = 30 * PX;
// A pickup is hidden as soon as the player touches it. If the server still shows it after this
// long, it reappears.
const HIDDEN_MS = 700;

export class Pickups {
  /** @type {Map<number, { pickup: Pickup, shownAt: number }> | null} */
  #shown = null;
  #field;

  /** @param {Field} field */
  constructor(field) {
    this.#field = field;
  }

  /**
   * @param {State} state
   * @param {Point | undefined} own the player's predicted position, which is ahead of the server's
   * @param {number} now
   */
  paint({ pickups, hits }, own, now) {
    const before = this.#shown;
    this.#shown = new Map();
    for (const pickup of pickups) {
      // A new pickup grows in, unless it is a coin that has just been shown in flight.
      const grows = before && !hits.some(({ coins }) => coins.some(({ id }) => id === pickup.id));
      let shownAt = before?.get(pickup.id)?.shownAt ?? (grows ? now : -Infinity);
      if (shownAt <= now && own && Math.hypot(own.x - pickup.x, own.y - pickup.y) < REACH) {
        this.#burst(pickup);
        shownAt = now + HIDDEN_MS;
      }
      this.#shown.set(pickup.id, { pickup, shownAt });
      if (shownAt <= now) paintPickup(this.#field, pickup, now - shownAt, now);
    }
    for (const [id, { pickup, shownAt }] of before ?? []) {
      if (!this.#shown.has(id) && shownAt <= now) this.#burst(pickup);
    }
  }

  /** @param {Pickup} pickup */
  #burst(pickup) {
    this.#field.effects.burst(pickup, REACH * 1.2, PICKUP_COLOURS[pickup.kind]);
  }
}
