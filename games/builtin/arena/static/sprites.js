// Paints figures and pickups. Each is drawn around (0, 0), in pixels of the 800 x 600 field.

import { DARK, disc, FULL_CIRCLE, reducedMotion, ring } from "/static/client/realtime.js";
import {
  DASH_SPEED,
  DASH_TICKS,
  dashLeft,
  PX,
  RADIUS,
  readyIn,
  SHIELD_TICKS,
  STEPS,
  stunLeft,
  TICK_RATE,
  WAIT_TICKS,
} from "./movement.js";
import { BONUS, PLAIN, SPEED } from "./view.js";

/** @import { Field } from "/static/client/realtime.js" */
/** @import { Dash, Figure } from "./movement.js" */
/** @import { Pickup } from "./view.js" */

export const PICKUP_COLOURS = { [PLAIN]: "#d5e4f7", [BONUS]: "#ffce3d", [SPEED]: "#6ff5d0" };

const CENTRE = { x: 0, y: 0 };
const BODY = RADIUS / PX;
const BOOST_TICKS = 5 * TICK_RATE;
const BOLT = new Path2D("M4-15-9 3h7l-2 12L9-3H2z");
const ARROW = new Path2D("M25-8 35 0 25 8 28 0z");
const CROSS = new Path2D("M-3-3 3 3M3-3-3 3");
const STAR = new Path2D();
for (let corner = 0; corner < 16; corner++) {
  const [angle, radius] = [(corner * FULL_CIRCLE) / 16, corner % 2 ? 13.5 : 18];
  STAR.lineTo(Math.sin(angle) * radius, Math.cos(angle) * radius);
}

/**
 * @param {Field} field
 * @param {Pickup} pickup
 * @param {number} age in milliseconds
 * @param {number} now
 */
export function paintPickup({ ctx, font, pixel }, { id, kind, x, y }, age, now) {
  const grown = reducedMotion.matches ? 1 : 1 - (1 - Math.min(1, age / 250)) ** 3;
  const sway = reducedMotion.matches ? 0 : Math.sin(now / 320 + id);
  ctx.save();
  ctx.translate(x, y);
  // Pickups are drawn larger on a phone, so that they stay legible.
  const scale = Math.max(PX, 0.58 * pixel) * grown;
  ctx.scale(scale, scale);
  ctx.textAlign = "center";
  ctx.textBaseline = "middle";
  ctx.font = `800 14px ${font}`;
  disc(ctx, 0, 0, (kind === PLAIN ? 16 : 24) + 1.5 * sway, `${PICKUP_COLOURS[kind]}1f`);
  if (kind === PLAIN) {
    disc(ctx, 0, 1.5, 11, "#7288a8");
    disc(ctx, 0, 0, 11, PICKUP_COLOURS[kind]);
    ctx.fillStyle = "#2c3d59";
    ctx.fillText("5", 0, 1);
  } else if (kind === BONUS) {
    ctx.rotate(sway / 5);
    ctx.fillStyle = "#f59e0b";
    ctx.fill(STAR);
    ctx.rotate(-sway / 5);
    disc(ctx, 0, 0, 12, PICKUP_COLOURS[kind]);
    ctx.fillStyle = "#5a3503";
    ctx.fillText("10", 0, 1);
  } else {
    ring(ctx, CENTRE, 19, 1.5, PICKUP_COLOURS[kind]);
    ctx.fillStyle = PICKUP_COLOURS[kind];
    ctx.fill(BOLT);
  }
  ctx.restore();
}

/**
 * @param {Field} field
 * @param {Figure} figure
 * @param {string} colour
 * @param {boolean} own
 */
export function paintFigure({ ctx }, { x, y, heading, boost, dash }, colour, own) {
  const [dashing, stunned] = dash ? [dashLeft(dash), stunLeft(dash)] : [0, 0];
  const way = dash && dashing ? dash.facing : stunned ? 0 : heading;
  const [across, down] = STEPS[way].map((step) => step / 20);
  const trail = dashing ? (DASH_TICKS - dashing) * DASH_SPEED * 4 : boost ? 58 : 30;
  ctx.save();
  ctx.translate(x, y);
  ctx.scale(PX, PX);
  if (way && !reducedMotion.matches) paintTrail(ctx, across, down, trail, colour);
  if (dash) paintDash(ctx, dash, colour, own);
  disc(ctx, 0, 3, BODY + 1, "rgb(0 0 0 / 0.3)");
  disc(ctx, 0, 0, BODY, colour);
  ring(ctx, CENTRE, BODY - 1.5, 3, "rgb(0 0 0 / 0.16)");
  disc(ctx, -6, -9, 4.5, "rgb(255 255 255 / 0.25)");
  for (const side of [-6, 6]) {
    const [eyeX, eyeY] = [side + across * 4.5, down * 5.5 - 1];
    disc(ctx, eyeX, eyeY, 5.2, "#ffffff");
    if (stunned) paintCross(ctx, eyeX, eyeY);
    else disc(ctx, eyeX + across * 2, eyeY + down * 2, 2.7, DARK);
  }
  if (own) ring(ctx, CENTRE, BODY + 1, 3, "#ffffff");
  ctx.lineCap = "round";
  if (boost) ring(ctx, CENTRE, BODY + 7, 3, PICKUP_COLOURS[SPEED], boost / BOOST_TICKS);
  ctx.restore();
}

/**
 * Paints what lies around a figure: its dash, its shield, and an arrow or the wait for one.
 * @param {CanvasRenderingContext2D} ctx
 * @param {Dash} dash
 * @param {string} colour
 * @param {boolean} own
 */
function paintDash(ctx, dash, colour, own) {
  ctx.save();
  if (dash.shield) {
    // The shield fades during its last third.
    ctx.globalAlpha = Math.min(1, 0.25 + (3 * dash.shield) / SHIELD_TICKS);
    disc(ctx, 0, 0, BODY + 15, "rgb(190 225 255 / 0.2)");
    ring(ctx, CENTRE, BODY + 15, 1.5, "rgb(190 225 255 / 0.85)");
    ctx.globalAlpha = 1;
  }
  if (dashLeft(dash)) {
    // This disc touches a rival's body just when the dash hits.
    disc(ctx, 0, 0, BODY + 8, colour);
    disc(ctx, 0, 0, BODY + 8, "rgb(255 255 255 / 0.65)");
  } else if (!readyIn(dash)) {
    const [across, down] = STEPS[dash.facing];
    ctx.rotate(Math.atan2(down, across));
    ctx.fillStyle = own ? "#ffffff" : colour;
    ctx.fill(ARROW);
  } else if (own) {
    ring(ctx, CENTRE, BODY + 11, 3, "rgb(255 255 255 / 0.15)");
    ring(ctx, CENTRE, BODY + 11, 3, "rgb(255 255 255 / 0.8)", 1 - readyIn(dash) / WAIT_TICKS);
  }
  ctx.restore();
}

/** @type {(ctx: CanvasRenderingContext2D, x: number, y: number) => void} */
function paintCross(ctx, x, y) {
  ctx.translate(x, y);
  ctx.lineWidth = 2;
  ctx.strokeStyle = DARK;
  ctx.stroke(CROSS);
  ctx.translate(-x, -y);
}

/**
 * @param {CanvasRenderingContext2D} ctx
 * @param {number} across
 * @param {number} down
 * @param {number} length
 * @param {string} colour
 */
function paintTrail(ctx, across, down, length, colour) {
  const fade = ctx.createLinearGradient(0, 0, -across * (length + BODY), -down * (length + BODY));
  fade.addColorStop(0, `${colour}80`);
  fade.addColorStop(1, `${colour}00`);
  ctx.beginPath();
  ctx.moveTo(0, 0);
  ctx.lineTo(-across * length, -down * length);
  ctx.lineCap = "round";
  ctx.lineWidth = BODY * 1.6;
  ctx.strokeStyle = fade;
  ctx.stroke();
}
