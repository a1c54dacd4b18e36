// Turns a snake by keys, swipes and clicks.

import { heldDirections, watchDrags, watchKeys } from "/static/client/realtime.js";
import { OFFSETS } from "./view.js";

/** @import { Direction, Drag, Field, Point } from "/static/client/realtime.js" */
/** @import { Snake } from "./view.js" */

const SWIPE = 20; // in CSS pixels
// A swipe must go this many times further along one axis than the other, so that a diagonal swipe
// does not make the snake zigzag.
const SWIPE_RATIO = 1.5;

export class Steering {
  /** @type {Snake | undefined} */
  #snake;
  /** The last direction that the current drag asked for. @type {Direction | null} */
  #dragged = null;
  #wasActive = false;
  #field;

  /** @param {Field} field */
  constructor(field) {
    this.#field = field;
    watchKeys(field, (pressed) => this.#turn(pressed));
    watchDrags(field, ([drag]) => {
      if (!drag) this.#dragged = null;
      const direction = drag && (drag.mouse ? this.#click(drag) : swipe(drag));
      if (direction && direction !== this.#dragged) {
        this.#dragged = direction;
        this.#turn(direction);
      }
    });
  }

  /**
   * Called with each frame. A key that was held before the player could act takes effect here.
   * @param {Snake | undefined} snake the player's own snake
   */
  follow(snake) {
    this.#snake = snake;
    if (!this.#wasActive) this.#turn(heldDirections().at(-1));
    this.#wasActive = this.#field.stage.active;
  }

  /** @param {Direction | undefined} direction */
  #turn(direction) {
    if (direction && this.#field.stage.active) this.#field.stage.act(direction);
  }

  /**
   * A click turns the snake towards the side of it that was clicked.
   * @param {Drag} drag
   */
  #click({ origin, point: moved }) {
    if (!this.#snake || moved !== origin) return null;
    const [point, [head]] = [this.#field.locate(origin), this.#snake.cells];
    const ahead = OFFSETS[this.#snake.heading];
    return directionOf({ x: ahead.x ? 0 : point.x - head.x, y: ahead.y ? 0 : point.y - head.y });
  }
}

/**
 * Detects a swipe and resets the drag's origin, so that a finger can swipe again without lifting.
 * @param {Drag} drag
 */
function swipe(drag) {
  const travel = { x: drag.point.x - drag.origin.x, y: drag.point.y - drag.origin.y };
  const [less, more] = [Math.abs(travel.x), Math.abs(travel.y)].sort((a, b) => a - b);
  if (more < SWIPE || more < less * SWIPE_RATIO) return null;
  drag.origin = drag.point;
  return directionOf(travel);
}

/**
 * @param {Point} travel
 * @returns {Direction}
 */
function directionOf({ x, y }) {
  if (Math.abs(x) > Math.abs(y)) return x > 0 ? "e" : "w";
  return y > 0 ? "s" : "n";
}
