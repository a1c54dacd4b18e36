// Unpacks snake's view, whose form is given in docs/games/snake.md.

/** @import { Point } from "/static/client/realtime.js" */

export const COLUMNS = 64;
export const ROWS = 48;
export const [JOINED, LEFT, RAN_INTO, HEAD_ON] = [0, 1, 2, 3];
export const SOUTH = 3;
/** The step for each heading: waiting, north, east, south and west. */
export const OFFSETS = [
  { x: 0, y: 0 },
  { x: 0, y: -1 },
  { x: 1, y: 0 },
  { x: 0, y: 1 },
  { x: -1, y: 0 },
];

/**
 * @typedef {{ t: number, s: number[][], f: number[], e: number[][] }} View
 * @typedef {{ id: number, kind: number, seat: number, other: number, place: Point }} GameEvent
 * @typedef {object} Snake
 * @property {number} score
 * @property {number} heading
 * @property {Point[]} cells the cells' centres, head first; they continue past the edges unwrapped
 * @typedef {object} State
 * @property {Map<number, Snake>} snakes by seat
 * @property {Point[]} food
 * @property {GameEvent[]} events
 */

/**
 * @param {View} view
 * @returns {State}
 */
export function unpack(view) {
  return {
    snakes: new Map(view.s.map((row) => [row[0], unpackSnake(row)])),
    food: view.f.map(centre),
    events: view.e.map(([id, kind, seat, other, cell]) => {
      return { id, kind, seat, other, place: centre(cell) };
    }),
  };
}

/**
 * Wraps a point that is beyond an edge back onto the grid.
 * @param {Point} point
 */
export function wrap({ x, y }) {
  return { x: x - Math.floor(x / COLUMNS) * COLUMNS, y: y - Math.floor(y / ROWS) * ROWS };
}

/** @param {number[]} row */
function unpackSnake([, score, head, heading, , ...trail]) {
  const cells = [centre(head)];
  for (const digit of trail.join("")) {
    const [last, direction] = [cells[cells.length - 1], OFFSETS[Number(digit)]];
    cells.push({ x: last.x + direction.x, y: last.y + direction.y });
  }
  return { score, heading, cells };
}

/** @param {number} cell */
function centre(cell) {
  return { x: (cell % COLUMNS) + 0.5, y: Math.floor(cell / COLUMNS) + 0.5 };
}
