// Shows the hits of dashes: on the field, in the feed and with sounds.

import { disc, lerp, reducedMotion, ring } from "/static/client/realtime.js";
import { gettext, ngettext } from "/static/client/shared/text.js";
import { PX } from "./movement.js";
import { paintPickup } from "./sprites.js";

/** @import { Field } from "/static/client/realtime.js" */
/** @import { Stage } from "/static/client/types.js" */
/** @import { Hit, State } from "./view.js" */

const FLIGHT_TICKS = 18;
const ARC_HEIGHT = 36 * PX;
const LOSS_COLOUR = "#ff8a8a";

export class Hits {
  #paintedTick = Infinity;
  #field;

  /** @param {Field} field */
  constructor(field) {
    this.#field = field;
  }

  /**
   * It follows the picture and not the frames, so that a hit shows when the figures meet.
   * @param {{ tick: number, state: State }} from the frame that the picture has last passed
   * @param {number} ticksSince how far the picture is past that frame
   * @param {number} now
   */
  paint({ tick, state }, ticksSince, now) {
    const { effects, stage } = this.#field;
    for (const hit of state.hits) {
      if (tick - hit.age > this.#paintedTick) {
        effects.burst(hit, 70 * PX, stage.player(hit.hitter).colour);
        effects.burst(hit, 45 * PX, "#ffffff");
        if (hit.points) effects.float(hit, `−${hit.points}`, LOSS_COLOUR, 24);
      }
      if (hit.age < FLIGHT_TICKS) this.#paintFlight(hit, hit.age + ticksSince, now);
    }
    this.#paintedTick = tick;
  }

  /** @type {(hit: Hit, age: number, now: number) => void} */
  #paintFlight(hit, age, now) {
    const { ctx, stage } = this.#field;
    const progress = reducedMotion.matches ? 1 : Math.min(1, age / FLIGHT_TICKS);
    const height = 4 * progress * (1 - progress) * ARC_HEIGHT;
    for (const coin of hit.coins) {
      const [x, y] = [lerp(hit.x, coin.x, progress), lerp(hit.y, coin.y, progress)];
      ring(ctx, coin, 14 * PX, 2 * PX, stage.player(hit.rival).colour);
      disc(ctx, x, y, 9 * PX, "rgb(0 0 0 / 0.3)");
      paintPickup(this.#field, { ...coin, x, y: y - height }, Infinity, now);
    }
  }
}

/**
 * A player is told only of their own hits, because a full arena has one every second or so.
 * @param {Stage} stage
 * @param {Hit} hit
 */
export function announceHit(stage, hit) {
  const concerned = stage.seat === null ? hit.points : [hit.hitter, hit.rival].includes(stage.seat);
  if (!concerned) return;
  stage.play("hit");
  stage.tell(describe(stage, hit));
}

/** @type {(stage: Stage, hit: Hit) => string} */
function describe(stage, { hitter, rival, points }) {
  const facts = { name: stage.player(hitter).name, rival: stage.player(rival).name, points };
  if (hitter === stage.seat) {
    return points
      ? ngettext(
          "You knocked %(points)s point out of %(rival)s.",
          "You knocked %(points)s points out of %(rival)s.",
          points,
          facts,
        )
      : gettext("You hit %(rival)s, who had nothing to lose.", facts);
  }
  if (rival === stage.seat) {
    return points
      ? ngettext(
          "%(name)s knocked %(points)s point out of you.",
          "%(name)s knocked %(points)s points out of you.",
          points,
          facts,
        )
      : gettext("%(name)s hit you, but you had nothing to lose.", facts);
  }
  return ngettext(
    "%(name)s knocked %(points)s point out of %(rival)s.",
    "%(name)s knocked %(points)s points out of %(rival)s.",
    points,
    facts,
  );
}
