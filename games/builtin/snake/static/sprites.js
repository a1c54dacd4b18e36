// Paints snakes and food. Lengths are in cells.

import { DARK, disc, paintLocator, ring } from "/static/client/realtime.js";
import { COLUMNS, OFFSETS, ROWS } from "./view.js";

/** @import { Field, Point } from "/static/client/realtime.js" */

const BODY_WIDTH = 0.82;
const HEAD = 0.58;
const LEAST_APPLE_PIXELS = 3.5; // On a phone, an apple that fitted its cell would be hard to see.

/**
 * @param {Field} field
 * @param {Point[]} line from head to tail
 * @param {number} heading
 * @param {string} colour
 * @param {boolean} own
 */
export function paintSnake({ ctx, pixel }, line, heading, colour, own) {
  const [head] = line;
  const rim = own ? Math.max(0.12, 1.25 * pixel) : 0.07;
  const rimColour = own ? "#ffffff" : "rgb(4 14 12 / 0.7)";
  const body = new Path2D();
  for (const { x, y } of line) body.lineTo(x, y);

  /**
   * @param {number} width
   * @param {string} style
   */
  function stroke(width, style) {
    ctx.lineWidth = width;
    ctx.strokeStyle = style;
    ctx.stroke(body);
  }

  // The grid wraps around, so a snake that crosses an edge is drawn again on the opposite side.
  for (const x of wrapOffsets(line, "x", COLUMNS)) {
    for (const y of wrapOffsets(line, "y", ROWS)) {
      ctx.save();
      ctx.translate(x, y);
      ctx.lineCap = "round";
      ctx.lineJoin = "round";
      stroke(BODY_WIDTH + 2 * rim, rimColour);
      disc(ctx, head.x, head.y, HEAD + rim, rimColour);
      stroke(BODY_WIDTH, colour);
      ctx.setLineDash([0.08, 0.67]);
      stroke(0.32, "rgb(255 255 255 / 0.4)");
      disc(ctx, head.x, head.y, HEAD, colour);
      paintEyes(ctx, head, heading);
      ctx.restore();
    }
  }
}

/**
 * Paints a snake that has not started moving. A rival's is faint, because nothing can hit it yet.
 * @param {Field} field
 * @param {Point} head
 * @param {string} colour
 * @param {boolean} own
 * @param {number} now
 */
export function paintWaiting(field, head, colour, own, now) {
  const { ctx, pixel } = field;
  ctx.save();
  if (own) {
    ctx.fillStyle = "rgb(255 255 255 / 0.07)";
    ctx.fillRect(0, head.y - 0.5, COLUMNS, 1);
    ctx.fillRect(head.x - 0.5, 0, 1, ROWS);
    paintLocator(field, head, 1, now);
  } else {
    ctx.globalAlpha *= 0.6;
  }
  disc(ctx, head.x, head.y, HEAD, colour);
  paintEyes(ctx, head, 0);
  ctx.setLineDash([0.35, 0.28]);
  ring(ctx, head, 0.9, Math.max(0.1, pixel), own ? "#ffffff" : colour);
  ctx.restore();
}

/**
 * @param {Field} field
 * @param {Point} place
 */
export function paintFood({ ctx, pixel }, { x, y }) {
  const radius = Math.max(0.48, LEAST_APPLE_PIXELS * pixel);
  disc(ctx, x, y, 1.9 * radius, "rgb(255 120 90 / 0.14)");
  disc(ctx, x, y + 0.1 * radius, radius, "#ff6b57");
  disc(ctx, x - radius / 3, y - radius / 5, radius / 4, "rgb(255 255 255 / 0.6)");
  disc(ctx, x + 0.4 * radius, y - 0.95 * radius, 0.4 * radius, "#8be06a");
}

/**
 * @param {CanvasRenderingContext2D} ctx
 * @param {Point} head
 * @param {number} heading
 */
function paintEyes(ctx, head, heading) {
  const ahead = OFFSETS[heading];
  const beside = heading ? { x: ahead.y, y: ahead.x } : { x: 1, y: 0 };
  for (const side of [-0.27, 0.27]) {
    const x = head.x + ahead.x * 0.14 + beside.x * side;
    const y = head.y + ahead.y * 0.14 + beside.y * side;
    disc(ctx, x, y, 0.23, "#ffffff");
    disc(ctx, x + ahead.x * 0.08, y + ahead.y * 0.08, 0.12, DARK);
  }
}

/**
 * Returns the offsets along one axis at which part of the line falls on the wrapping grid.
 * @param {Point[]} line
 * @param {"x" | "y"} axis
 * @param {number} size
 */
function wrapOffsets(line, axis, size) {
  const values = line.map((point) => point[axis]);
  const first = Math.floor((Math.min(...values) - BODY_WIDTH / 2) / size);
  const last = Math.floor((Math.max(...values) + BODY_WIDTH / 2) / size);
  return Array.from({ length: last - first + 1 }, (_, lap) => -(first + lap) * size);
}
