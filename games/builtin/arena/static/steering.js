// The heading that the player wants, from keys, a touch stick or a held mouse button.

import { watchDrags } from "/static/client/realtime/drag.js";
import { heldWays, watchKeys } from "/static/client/realtime/keys.js";
import { TURN } from "/static/client/realtime/paint.js";
import { element } from "/static/client/shared/dom.js";
import { HEADINGS, PX } from "./movement.js";

/** @import { Stage } from "/static/client/types.js" */
/** @import { Drag, Point } from "/static/client/realtime/drag.js" */
/** @import { Field } from "/static/client/realtime/field.js" */

const STICK_REACH = 40; // in CSS pixels
const STICK_SLACK = 10;
const ARRIVED = 16 * PX; // this near to the mouse, the figure stops
const STICKINESS = 0.65; // in eighths of a turn; over a half, so that a border does not flutter
const POINTER_PAUSE_MS = 60; // between turns, which bounds how many inputs a pointer sends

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
      : headingOf(origin, point, STICK_SLACK, last.heading);
    if (heading !== last.heading && now - last.time > POINTER_PAUSE_MS) {
      this.#pointed = { heading, time: now };
    }
    return this.#pointed.heading;
  }

  /** The stick appears under the thumb and trails it, so that turning back is always quick. */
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

/** Of two opposite keys, the later counts. */
function keyedHeading() {
  const ways = heldWays();
  const down = ways.findLast((way) => way === "n" || way === "s") ?? "";
  const across = ways.findLast((way) => way === "e" || way === "w") ?? "";
  return HEADINGS.indexOf(down + across || "stop");
}

/**
 * @param {Point} from
 * @param {Point} to
 * @param {number} slack the distance under which the heading is `stop`
 * @param {number} present
 */
function headingOf(from, to, slack, present) {
  const [x, y] = [to.x - from.x, to.y - from.y];
  if (Math.hypot(x, y) < slack) return 0;
  const eighths = (Math.atan2(x, -y) / TURN) * 8 + 8; // clockwise from north
  const swerve = Math.abs(((eighths - (present - 1) + 12) % 8) - 4);
  return present && swerve < STICKINESS ? present : (Math.round(eighths) % 8) + 1;
}
