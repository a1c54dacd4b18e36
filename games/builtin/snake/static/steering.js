// Turns a snake by keys, swipes and clicks.

import { watchDrags } from "/static/client/realtime/drag.js";
import { heldWays, watchKeys } from "/static/client/realtime/keys.js";
import { OFFSETS } from "./view.js";

/** @import { Stage } from "/static/client/types.js" */
/** @import { Drag, Point } from "/static/client/realtime/drag.js" */
/** @import { Field } from "/static/client/realtime/field.js" */
/** @import { Way } from "/static/client/realtime/keys.js" */
/** @import { Snake } from "./view.js" */

const SWIPE = 20; // in CSS pixels
const CLEARLY = 1.5; // times as far along one axis as the other, so a slanted swipe is no zigzag

export class Steering {
  /** @type {Snake | undefined} */
  #snake;
  /** @type {Way | null} what the present drag last asked for */
  #dragged = null;
  #wasActive = false;
  #stage;
  #field;

  /**
   * @param {Stage} stage
   * @param {Field} field
   */
  constructor(stage, field) {
    this.#stage = stage;
    this.#field = field;
    watchKeys(stage, field.signal, (pressed) => this.#turn(pressed));
    watchDrags(field.surface, field.signal, (drag) => {
      if (!drag) this.#dragged = null;
      const way = drag && (drag.mouse ? this.#click(drag) : swipe(drag));
      if (way && way !== this.#dragged) {
        this.#dragged = way;
        this.#turn(way);
      }
    });
  }

  /**
   * Called with each frame, which is when a key that was held too early takes effect.
   * @param {Snake | undefined} snake one's own
   */
  follow(snake) {
    this.#snake = snake;
    if (!this.#wasActive) this.#turn(heldWays().at(-1));
    this.#wasActive = this.#stage.active;
  }

  /** @param {Way | undefined} way */
  #turn(way) {
    if (way && this.#stage.active) this.#stage.act(way);
  }

  /**
   * A click turns the snake to the side on which it lands.
   * @param {Drag} drag
   */
  #click({ origin }) {
    if (!this.#snake || this.#dragged) return null;
    const [point, [head]] = [this.#field.locate(origin), this.#snake.cells];
    const ahead = OFFSETS[this.#snake.heading];
    return wayOf({ x: ahead.x ? 0 : point.x - head.x, y: ahead.y ? 0 : point.y - head.y });
  }
}

/**
 * A finger may swipe again and again without being lifted.
 * @param {Drag} drag
 */
function swipe(drag) {
  const travel = { x: drag.point.x - drag.origin.x, y: drag.point.y - drag.origin.y };
  const [less, more] = [Math.abs(travel.x), Math.abs(travel.y)].sort((a, b) => a - b);
  if (more < SWIPE || more < less * CLEARLY) return null;
  drag.origin = drag.point;
  return wayOf(travel);
}

/**
 * @param {Point} travel
 * @returns {Way}
 */
function wayOf({ x, y }) {
  if (Math.abs(x) > Math.abs(y)) return x > 0 ? "e" : "w";
  return y > 0 ? "s" : "n";
}
