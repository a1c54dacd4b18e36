// Shapes and text that real-time games paint on their canvas.

import { isolated } from "../shared/text.js";

/** @import { Point } from "./drag.js" */
/** @import { Field } from "./field.js" */

export const FULL_CIRCLE = 2 * Math.PI;
export const DARK = "#10131c";
export const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

const LONGEST_NAME = 14;
const letters = new Intl.Segmenter();

/**
 * @param {CanvasRenderingContext2D} ctx
 * @param {number} x
 * @param {number} y
 * @param {number} radius
 * @param {string} colour
 */
export function disc(ctx, x, y, radius, colour) {
  ctx.beginPath();
  ctx.arc(x, y, radius, 0, FULL_CIRCLE);
  ctx.fillStyle = colour;
  ctx.fill();
}

/**
 * @param {CanvasRenderingContext2D} ctx
 * @param {Point} centre
 * @param {number} radius
 * @param {number} width
 * @param {string} colour
 * @param {number} [share] how much of the circle to draw, clockwise from the top
 */
export function ring(ctx, { x, y }, radius, width, colour, share = 1) {
  ctx.beginPath();
  ctx.arc(x, y, radius, -FULL_CIRCLE / 4, (share - 1 / 4) * FULL_CIRCLE);
  ctx.lineWidth = width;
  ctx.strokeStyle = colour;
  ctx.stroke();
}

/**
 * Paints rings that shrink towards a point, to help the player find it.
 * @param {Field} field
 * @param {Point} centre
 * @param {number} radius the radius at which the rings disappear
 * @param {number} now
 */
export function paintLocator({ ctx, pixel }, centre, radius, now) {
  for (const offset of [0.25, 0.75]) {
    const progress = reducedMotion.matches ? offset : (now / 1400 + offset) % 1;
    const colour = `rgb(255 255 255 / ${progress * 0.7})`;
    ring(ctx, centre, radius + (1 - progress) * 34 * pixel, 2 * pixel, colour);
  }
}

/**
 * Draws text in CSS pixels, so that it is readable at any size of field.
 * @param {Field} field
 * @param {Point} centre
 * @param {number} size
 * @param {(ctx: CanvasRenderingContext2D) => void} write draws around (0, 0)
 */
export function paintText({ ctx, pixel, font }, { x, y }, size, write) {
  ctx.save();
  ctx.translate(x, y);
  ctx.scale(pixel, pixel);
  ctx.font = `700 ${size}px ${font}`;
  ctx.direction = "ltr";
  ctx.textAlign = "center";
  ctx.textBaseline = "middle";
  write(ctx);
  ctx.restore();
}

/**
 * Paints a name above or below a point, whichever fits in the field. The player's own is on white.
 * @param {Field} field
 * @param {Point} point
 * @param {number} clearance the distance from the point; negative to prefer below
 * @param {string} name
 * @param {boolean} own
 */
export function paintName(field, { x, y }, clearance, name, own) {
  const { pixel, camera } = field;
  const [left, top] = [x - camera.x, y - camera.y];
  const size = field.textScale * Math.min(13, Math.max(own ? 10 : 9, field.width / pixel / 64));
  const height = size * 1.5;
  const lift = clearance + Math.sign(clearance) * (height / 2 + 2) * pixel;
  const fits = Math.abs(top - lift - field.height / 2) < (field.height - height * pixel) / 2;
  const centre = { x, y: fits ? y - lift : y + lift };
  const text = isolated(shorten(name));
  paintText(field, centre, size, (ctx) => {
    const half = (ctx.measureText(text).width + size) / 2;
    const shift =
      Math.max(0, half - left / pixel) - Math.max(0, half - (field.width - left) / pixel);
    ctx.beginPath();
    ctx.arc(shift - half + height / 2, 0, height / 2, FULL_CIRCLE / 4, -FULL_CIRCLE / 4);
    ctx.arc(shift + half - height / 2, 0, height / 2, -FULL_CIRCLE / 4, FULL_CIRCLE / 4);
    ctx.fillStyle = own ? "rgb(255 255 255 / 0.92)" : "rgb(10 12 20 / 0.45)";
    ctx.fill();
    ctx.fillStyle = own ? DARK : "rgb(255 255 255 / 0.92)";
    ctx.fillText(text, shift, 0.5);
  });
}

/** @param {string} name */
function shorten(name) {
  if (name.length <= LONGEST_NAME) return name;
  const parts = Array.from(letters.segment(name), ({ segment }) => segment);
  return parts.length <= LONGEST_NAME ? name : `${parts.slice(0, LONGEST_NAME - 1).join("")}…`;
}
