// How figures and pickups look. Each is drawn round 0, 0 in pixels of the 800 x 600 field.

import { calm, DARK, disc, ring, TURN } from "/static/client/realtime/paint.js";
import { PX, RADIUS, STEPS, TICK_RATE } from "./movement.js";
import { BONUS, PLAIN, SPEED } from "./view.js";

/** @import { Field } from "/static/client/realtime/field.js" */
/** @import { Figure } from "./movement.js" */
/** @import { Pickup } from "./view.js" */

export const TINTS = { [PLAIN]: "#d5e4f7", [BONUS]: "#ffce3d", [SPEED]: "#6ff5d0" };

const CENTRE = { x: 0, y: 0 };
const BODY = RADIUS / PX;
const BOOST_TICKS = 5 * TICK_RATE;
const BOLT = new Path2D("M4-15-9 3h7l-2 12L9-3H2z");
const STAR = new Path2D();
for (let corner = 0; corner < 16; corner++) {
  const [angle, radius] = [(corner * TURN) / 16, corner % 2 ? 13.5 : 18];
  STAR.lineTo(Math.sin(angle) * radius, Math.cos(angle) * radius);
}

/**
 * @param {Field} field
 * @param {Pickup} pickup
 * @param {number} age in milliseconds
 * @param {number} now
 */
export function paintPickup({ pen, font, pixel }, { id, kind, x, y }, age, now) {
  const grown = calm.matches ? 1 : 1 - (1 - Math.min(1, age / 250)) ** 3;
  const sway = calm.matches ? 0 : Math.sin(now / 320 + id);
  pen.save();
  pen.translate(x, y);
  const scale = Math.max(PX, 0.58 * pixel) * grown; // larger on a phone, to stay legible
  pen.scale(scale, scale);
  pen.textAlign = "center";
  pen.textBaseline = "middle";
  pen.font = `800 14px ${font}`;
  disc(pen, 0, 0, (kind === PLAIN ? 16 : 24) + 1.5 * sway, `${TINTS[kind]}1f`);
  if (kind === PLAIN) {
    disc(pen, 0, 1.5, 11, "#7288a8");
    disc(pen, 0, 0, 11, TINTS[kind]);
    pen.fillStyle = "#2c3d59";
    pen.fillText("5", 0, 1);
  } else if (kind === BONUS) {
    pen.rotate(sway / 5);
    pen.fillStyle = "#f59e0b";
    pen.fill(STAR);
    pen.rotate(-sway / 5);
    disc(pen, 0, 0, 12, TINTS[kind]);
    pen.fillStyle = "#5a3503";
    pen.fillText("10", 0, 1);
  } else {
    ring(pen, CENTRE, 19, 1.5, TINTS[kind]);
    pen.fillStyle = TINTS[kind];
    pen.fill(BOLT);
  }
  pen.restore();
}

/**
 * @param {Field} field
 * @param {Figure} figure
 * @param {string} colour
 * @param {boolean} own
 */
export function paintFigure({ pen }, { x, y, heading, boost }, colour, own) {
  const [across, down] = STEPS[heading].map((step) => step / 20);
  pen.save();
  pen.translate(x, y);
  pen.scale(PX, PX);
  if (heading && !calm.matches) paintWake(pen, across, down, boost ? 58 : 30, colour);
  disc(pen, 0, 3, BODY + 1, "rgb(0 0 0 / 0.3)");
  disc(pen, 0, 0, BODY, colour);
  ring(pen, CENTRE, BODY - 1.5, 3, "rgb(0 0 0 / 0.16)");
  disc(pen, -6, -9, 4.5, "rgb(255 255 255 / 0.25)");
  for (const side of [-6, 6]) {
    const [eyeX, eyeY] = [side + across * 4.5, down * 5.5 - 1];
    disc(pen, eyeX, eyeY, 5.2, "#ffffff");
    disc(pen, eyeX + across * 2, eyeY + down * 2, 2.7, DARK);
  }
  if (own) ring(pen, CENTRE, BODY + 1, 3, "#ffffff");
  pen.lineCap = "round";
  if (boost) ring(pen, CENTRE, BODY + 7, 3, TINTS[SPEED], boost / BOOST_TICKS);
  pen.restore();
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {number} across
 * @param {number} down
 * @param {number} length
 * @param {string} colour
 */
function paintWake(pen, across, down, length, colour) {
  const fade = pen.createLinearGradient(0, 0, -across * (length + BODY), -down * (length + BODY));
  fade.addColorStop(0, `${colour}80`);
  fade.addColorStop(1, `${colour}00`);
  pen.beginPath();
  pen.moveTo(0, 0);
  pen.lineTo(-across * length, -down * length);
  pen.lineCap = "round";
  pen.lineWidth = BODY * 1.6;
  pen.strokeStyle = fade;
  pen.stroke();
}
