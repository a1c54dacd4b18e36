// Works out where a snake is between two frames.

import { lerp } from "/static/client/realtime.js";
import { wrap } from "./view.js";

/** @import { Point } from "/static/client/realtime.js" */

/**
 * @param {Point[]} before the snake's cells in one frame
 * @param {Point[]} after its cells in a later frame
 * @param {number} ticks the number of ticks between the two frames
 * @param {number} blend
 * @returns {Point[] | null} a line from head to tail, or null if the snake died in between
 */
export function interpolate(before, after, ticks, blend) {
  const [start] = before;
  const moved = after.slice(0, ticks + 1).findIndex((cell) => {
    const { x, y } = wrap(cell);
    return x === start.x && y === start.y;
  });
  if (moved < 0) return null;
  const shift = { x: after[moved].x - start.x, y: after[moved].y - start.y };
  const track = [
    ...after.slice(0, moved),
    ...before.map(({ x, y }) => ({ x: x + shift.x, y: y + shift.y })),
  ];
  const head = moved * (1 - blend);
  const tail = lerp(track.length, Math.min(after.length, track.length), blend) - 1;
  const between = track.slice(Math.floor(head) + 1, Math.ceil(tail));
  return [along(track, head), ...between, along(track, tail)];
}

/**
 * Returns where a moving snake was some ticks ago, assuming that its tail moved in a straight line.
 * @param {Point[]} cells
 * @param {number} ticks
 */
export function rewind(cells, ticks) {
  if (cells.length <= ticks) return cells;
  const [inner, tail] = cells.slice(-2);
  const behind = Array.from({ length: ticks }, (_, tick) => ({
    x: lerp(inner.x, tail.x, tick + 2),
    y: lerp(inner.y, tail.y, tick + 2),
  }));
  return [...cells.slice(ticks), ...behind];
}

/**
 * @param {Point[]} track
 * @param {number} distance from the start of the track, in cells
 */
function along(track, distance) {
  const [from, to] = [track[Math.floor(distance)], track[Math.ceil(distance)]];
  return { x: lerp(from.x, to.x, distance % 1), y: lerp(from.y, to.y, distance % 1) };
}
