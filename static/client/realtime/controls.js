// Works out where the player wants to go and to aim, from keys, touch joysticks and the mouse.

import { element } from "../shared/dom.js";
import { watchDrags } from "./drag.js";
import { heldDirections, isHeld, watchKeys } from "./keys.js";
import { FULL_CIRCLE } from "./paint.js";

/** @import { Drag, Point } from "./drag.js" */
/** @import { Field } from "./field.js" */

export const HEADINGS = ["stop", "n", "ne", "e", "se", "s", "sw", "w", "nw"];

// These three are in CSS pixels.
const STICK_REACH = 40;
const STICK_DEAD_ZONE = 10;
const STICK_FIRES = 30;
// A figure stops when the mouse is within this share of the field's width, and sets off again at
// twice that. The latter must be within the arena's reach, or some pickups could not be pointed at.
const ARRIVED = 1 / 60;
// How far the pointer must swing, in eighths of a turn, to change the heading. It is more than a
// half, so that the heading does not flicker between two neighbours.
const HYSTERESIS = 0.65;

export class Controls {
  /** @type {Drag | undefined} */
  #moving;
  /** @type {Drag | undefined} */
  #aiming;
  #pointers;
  #pointedHeading = 0;
  #field;

  /**
   * @param {Field} field
   * @param {() => void} changed
   * @param {{ aims?: boolean }} [options] with `aims`, the mouse and the right thumb aim and fire
   */
  constructor(field, changed, { aims = false } = {}) {
    this.#field = field;
    const sticks = [makeStick(field), makeStick(field)];
    watchKeys(field, changed, aims ? ["Space"] : []);
    /** @param {Drag[]} drags */
    const assign = (drags) => {
      this.#aiming = drags.find(({ mouse, side }) => aims && (mouse || side === "right"));
      this.#moving = drags.find(({ mouse, side }) => !aims || (!mouse && side === "left"));
      if (!this.#moving) this.#pointedHeading = 0;
      sticks[0](this.#moving);
      sticks[1](this.#aiming);
    };
    this.#pointers = watchDrags(field, (drags) => {
      assign(drags);
      changed();
    });
    assign(this.#pointers.drags);
  }

  /** Where a finger is, or else where the mouse last was, in the game's units. */
  get pointer() {
    const point = (this.#aiming ?? this.#moving)?.point ?? this.#pointers.mouse;
    return point && this.#field.locate(point);
  }

  /** Whether Space or the mouse button is held, or the right stick is pushed most of the way. */
  get firing() {
    const drag = this.#aiming;
    if (!drag) return isHeld("Space");
    return drag.mouse || distance(drag.origin, drag.point) > STICK_FIRES;
  }

  /**
   * Returns an index into HEADINGS.
   * @param {Point} figure the player's own, which runs towards a held mouse button
   */
  heading(figure) {
    if (!this.#moving) return keyedHeading();
    const [{ mouse, origin, point }, last] = [this.#moving, this.#pointedHeading];
    const arrived = this.#field.width * ARRIVED * (last ? 1 : 2);
    this.#pointedHeading = mouse
      ? headingOf(figure, this.#field.locate(point), arrived, last)
      : headingOf(origin, point, STICK_DEAD_ZONE, last);
    return this.#pointedHeading;
  }

  /**
   * Returns whole degrees clockwise from north, or undefined if nothing is aiming.
   * @param {Point} figure the player's own, from which the mouse aims
   */
  aim(figure) {
    const { mouse } = this.#pointers;
    if (mouse) return degrees(figure, this.#field.locate(mouse));
    const drag = this.#aiming;
    const pushed = drag && distance(drag.origin, drag.point) >= STICK_DEAD_ZONE;
    return pushed ? degrees(drag.origin, drag.point) : undefined;
  }
}

/**
 * A joystick appears under the thumb and follows it, so that turning back is always quick.
 * @param {Field} field
 * @returns {(drag: Drag | undefined) => void} moves the joystick
 */
function makeStick({ surface }) {
  const knob = element("div", { class: "knob" });
  const stick = element("div", { class: "stick" }, knob);
  return (drag) => {
    if (!drag || drag.mouse) return stick.remove();
    if (!stick.isConnected) surface.append(stick);
    const { origin, point } = drag;
    const scale = Math.min(1, STICK_REACH / distance(origin, point));
    const [x, y] = [(point.x - origin.x) * scale, (point.y - origin.y) * scale];
    drag.origin = { x: point.x - x, y: point.y - y };
    const { left, top } = surface.getBoundingClientRect();
    stick.style.transform = `translate(${drag.origin.x - left}px, ${drag.origin.y - top}px)`;
    knob.style.transform = `translate(${x}px, ${y}px)`;
  };
}

/** If two opposite keys are held, the one pressed later counts. */
function keyedHeading() {
  const directions = heldDirections();
  const down = directions.findLast((direction) => direction === "n" || direction === "s") ?? "";
  const across = directions.findLast((direction) => direction === "e" || direction === "w") ?? "";
  return HEADINGS.indexOf(down + across || "stop");
}

/**
 * @param {Point} from
 * @param {Point} to
 * @param {number} deadZone the distance under which the heading is `stop`
 * @param {number} current the heading that the figure has now
 */
function headingOf(from, to, deadZone, current) {
  if (distance(from, to) < deadZone) return 0;
  const eighths = degrees(from, to) / 45;
  const swerve = Math.abs(((eighths - (current - 1) + 12) % 8) - 4);
  return current && swerve < HYSTERESIS ? current : (Math.round(eighths) % 8) + 1;
}

/** @type {(from: Point, to: Point) => number} */
const distance = (from, to) => Math.hypot(to.x - from.x, to.y - from.y);

/** @type {(from: Point, to: Point) => number} */
const degrees = (from, to) =>
  Math.round((Math.atan2(to.x - from.x, from.y - to.y) / FULL_CIRCLE) * 360 + 360) % 360;
