// Shapes and lettering that fields have in common.

/** @import { Point } from "./drag.js" */
/** @import { Field } from "./field.js" */

export const TURN = 2 * Math.PI;
export const DARK = "#10131c";
export const calm = matchMedia("(prefers-reduced-motion: reduce)");

const LONGEST_NAME = 14;
const letters = new Intl.Segmenter();

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {number} x
 * @param {number} y
 * @param {number} radius
 * @param {string} colour
 */
export function disc(pen, x, y, radius, colour) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, TURN);
  pen.fillStyle = colour;
  pen.fill();
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Point} centre
 * @param {number} radius
 * @param {number} width
 * @param {string} colour
 * @param {number} [share] of the whole circle, clockwise from the top
 */
export function ring(pen, { x, y }, radius, width, colour, share = 1) {
  pen.beginPath();
  pen.arc(x, y, radius, -TURN / 4, (share - 1 / 4) * TURN);
  pen.lineWidth = width;
  pen.strokeStyle = colour;
  pen.stroke();
}

/**
 * Rings that close in on a point, to lead the eye to it.
 * @param {Field} field
 * @param {Point} centre
 * @param {number} radius where they end
 * @param {number} now
 */
export function beacon({ pen, pixel }, centre, radius, now) {
  for (const offset of [0.25, 0.75]) {
    const progress = calm.matches ? offset : (now / 1400 + offset) % 1;
    const colour = `rgb(255 255 255 / ${progress * 0.7})`;
    ring(pen, centre, radius + (1 - progress) * 34 * pixel, 2 * pixel, colour);
  }
}

/**
 * Writes in CSS pixels, so that text can be read at any size of field.
 * @param {Field} field
 * @param {Point} centre
 * @param {number} size
 * @param {(pen: CanvasRenderingContext2D) => void} write draws round 0, 0
 */
export function lettering({ pen, pixel, font }, { x, y }, size, write) {
  pen.save();
  pen.translate(x, y);
  pen.scale(pixel, pixel);
  pen.font = `700 ${size}px ${font}`;
  pen.textAlign = "center";
  pen.textBaseline = "middle";
  write(pen);
  pen.restore();
}

/**
 * A player's name above or below a point, whichever the edges allow. One's own is white.
 * @param {Field} field
 * @param {Point} point
 * @param {number} clearance from the point; negative to prefer below
 * @param {string} name
 * @param {boolean} own
 */
export function nameTag(field, { x, y }, clearance, name, own) {
  const { pixel } = field;
  const size = Math.min(13, Math.max(own ? 10 : 9, field.width / pixel / 64));
  const height = size * 1.5;
  const lift = clearance + Math.sign(clearance) * (height / 2 + 2) * pixel;
  const fits = Math.abs(y - lift - field.height / 2) < (field.height - height * pixel) / 2;
  const centre = { x, y: fits ? y - lift : y + lift };
  const text = shorten(name);
  lettering(field, centre, size, (pen) => {
    const half = (pen.measureText(text).width + size) / 2;
    const shift = Math.max(0, half - x / pixel) - Math.max(0, half - (field.width - x) / pixel);
    pen.beginPath();
    pen.roundRect(shift - half, -height / 2, 2 * half, height, height / 2);
    pen.fillStyle = own ? "rgb(255 255 255 / 0.92)" : "rgb(10 12 20 / 0.45)";
    pen.fill();
    pen.fillStyle = own ? DARK : "rgb(255 255 255 / 0.92)";
    pen.fillText(text, shift, 0.5);
  });
}

/** @param {string} name */
function shorten(name) {
  if (name.length <= LONGEST_NAME) return name;
  const parts = Array.from(letters.segment(name), ({ segment }) => segment);
  return parts.length <= LONGEST_NAME ? name : `${parts.slice(0, LONGEST_NAME - 1).join("")}…`;
}
