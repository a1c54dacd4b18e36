// How snakes and food look. Lengths are in cells.

import { beacon, DARK, disc, ring } from "/static/client/realtime/paint.js";
import { COLUMNS, OFFSETS, ROWS } from "./view.js";

/** @import { Point } from "/static/client/realtime/drag.js" */
/** @import { Field } from "/static/client/realtime/field.js" */

const GIRTH = 0.82;
const HEAD = 0.58;

/**
 * @param {Field} field
 * @param {Point[]} line from head to tail
 * @param {number} heading
 * @param {string} colour
 * @param {boolean} own
 */
export function paintSnake({ pen, pixel }, line, heading, colour, own) {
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
    pen.lineWidth = width;
    pen.strokeStyle = style;
    pen.stroke(body);
  }

  // What hangs over one edge comes in at the other, so the snake is drawn once for each lap.
  for (const x of laps(line, "x", COLUMNS)) {
    for (const y of laps(line, "y", ROWS)) {
      pen.save();
      pen.translate(x, y);
      pen.lineCap = "round";
      pen.lineJoin = "round";
      stroke(GIRTH + 2 * rim, rimColour);
      disc(pen, head.x, head.y, HEAD + rim, rimColour);
      stroke(GIRTH, colour);
      pen.setLineDash([0.08, 0.67]);
      stroke(0.32, "rgb(255 255 255 / 0.4)");
      disc(pen, head.x, head.y, HEAD, colour);
      paintEyes(pen, head, heading);
      pen.restore();
    }
  }
}

/**
 * A snake that has not been steered yet: faint, because nothing can hit it.
 * @param {Field} field
 * @param {Point} head
 * @param {string} colour
 * @param {boolean} own
 * @param {number} now
 */
export function paintWaiting(field, head, colour, own, now) {
  const { pen, pixel } = field;
  pen.save();
  if (own) {
    pen.fillStyle = "rgb(255 255 255 / 0.07)";
    pen.fillRect(0, head.y - 0.5, COLUMNS, 1);
    pen.fillRect(head.x - 0.5, 0, 1, ROWS);
    beacon(field, head, 1, now);
  } else {
    pen.globalAlpha *= 0.6;
  }
  disc(pen, head.x, head.y, HEAD, colour);
  paintEyes(pen, head, 0);
  pen.setLineDash([0.35, 0.28]);
  ring(pen, head, 0.9, Math.max(0.1, pixel), own ? "#ffffff" : colour);
  pen.restore();
}

/**
 * @param {Field} field
 * @param {Point} place
 */
export function paintFood({ pen }, { x, y }) {
  disc(pen, x, y, 0.8, "rgb(255 120 90 / 0.14)");
  disc(pen, x, y + 0.04, 0.42, "#ff6b57");
  disc(pen, x - 0.14, y - 0.08, 0.1, "rgb(255 255 255 / 0.6)");
  disc(pen, x + 0.17, y - 0.4, 0.16, "#8be06a");
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Point} head
 * @param {number} heading
 */
function paintEyes(pen, head, heading) {
  const ahead = OFFSETS[heading];
  const beside = heading ? { x: ahead.y, y: ahead.x } : { x: 1, y: 0 };
  for (const side of [-0.27, 0.27]) {
    const x = head.x + ahead.x * 0.14 + beside.x * side;
    const y = head.y + ahead.y * 0.14 + beside.y * side;
    disc(pen, x, y, 0.23, "#ffffff");
    disc(pen, x + ahead.x * 0.08, y + ahead.y * 0.08, 0.12, DARK);
  }
}

/**
 * The shifts along one axis at which some of a line is on the grid.
 * @param {Point[]} line
 * @param {"x" | "y"} axis
 * @param {number} size
 */
function laps(line, axis, size) {
  const values = line.map((point) => point[axis]);
  const first = Math.floor((Math.min(...values) - GIRTH / 2) / size);
  const last = Math.floor((Math.max(...values) + GIRTH / 2) / size);
  return Array.from({ length: last - first + 1 }, (_, lap) => -(first + lap) * size);
}
