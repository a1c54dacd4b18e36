// Works out the heading that the player wants from keys, a touch joystick or a held mouse button.

import { watchDrags } from "/static/client/realtime/drag.js";
import { heldDirections, watchKeys } from "/static/client/realtime/keys.js";
import { FULL_CIRCLE } from "/static/client/realtime/paint.js";
import { element } from "/static/client/shared/dom.js";
import { HEADINGS, PX } from "./movement.js";

/** @import { Stage } from "/static/client/types.js" */
/** @import { Drag, Point } from "/static/client/realtime/drag.js" */
/** @import { Field } from "/static/client/realtime/field.js" */

const STICK_REACH = 40; // in CSS pixels
const STICK_DEAD_ZONE = 10;
const ARRIVED = 16 * PX; // The figure stops when it is this near to the mouse.
// How far the pointer must swing, in eighths of a turn, to change the heading. It is more than a
// half, so that the heading does not flicker between two neighbours.
const HYSTERESIS = 0.65;
// The least time between two turns, which limits how many inputs a pointer sends.
const POINTER_PAUSE_MS = 60;

export class Steering {
  /** @type {Drag | null} */
  #drag = null;
  #pointed = { heading: 0, time: 0 };
  #knob = element("div", { class: "knob" });
  #stick = element("div", { class: "stick", hidden: "" }, this.#knob);
  #field;

  /**
   * @param {Stage} stage
   * @param {Field} field
   * @param {() => void} changed
   */
  constructor(stage, field, changed) {
    this.#field = field;
    field.surface.append(this.#stick);
    watchKeys(stage, field.signal, changed);
    watchDrags(field.surface, field.signal, (drag) => {
      this.#drag = stage.seat === null ? null : drag;
      if (!drag) this.#pointed = { heading: 0, time: 0 };
      this.#moveStick();
      changed();
    });
  }

  /**
   * @param {Point} figure
   * @param {number} now
   */
  heading(figure, now) {
    if (!this.#drag) return keyedHeading();
    const { mouse, origin, point } = this.#drag;
    const last = this.#pointed;
    const heading = mouse
      ? headingOf(figure, this.#field.locate(point), ARRIVED * (last.heading ? 1 : 2), last.heading)
      : headingOf(origin, point, STICK_DEAD_ZONE, last.heading);
    if (heading !== last.heading && now - last.time > POINTER_PAUSE_MS) {
      this.#pointed = { heading, time: now };
    }
    return this.#pointed.heading;
  }

  /** The joystick appears under the thumb and follows it, so that turning back is always quick. */
  #moveStick() {
    const drag = this.#drag;
    this.#stick.hidden = !drag || drag.mouse;
    if (!drag || drag.mouse) return;
    const { origin, point } = drag;
    const scale = Math.min(1, STICK_REACH / Math.hypot(point.x - origin.x, point.y - origin.y));
    const [x, y] = [(point.x - origin.x) * scale, (point.y - origin.y) * scale];
    drag.origin = { x: point.x - x, y: point.y - y };
    const { left, top } = this.#field.surface.getBoundingClientRect();
    this.#stick.style.translate = `${drag.origin.x - left}px ${drag.origin.y - top}px`;
    this.#knob.style.translate = `${x}px ${y}px`;
  }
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
  const [x, y] = [to.x - from.x, to.y - from.y];
  if (Math.hypot(x, y) < deadZone) return 0;
  const eighths = (Math.atan2(x, -y) / FULL_CIRCLE) * 8 + 8; // clockwise from north
  const swerve = Math.abs(((eighths - (current - 1) + 12) % 8) - 4);
  return current && swerve < HYSTERESIS ? current : (Math.round(eighths) % 8) + 1;
}
