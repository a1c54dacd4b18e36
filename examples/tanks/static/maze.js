// The maze, and how a tank moves in it. This must give the same results as ../maze.py and `tick`.

export const [TILE, WIDTH, HEIGHT, SIGHT, RELOAD] = [40, 960, 720, 240, 24];
const RADIUS = 14;
const QUARTER = [
  "############",
  "#...........",
  "#...........",
  "#..###..#..#",
  "#..#....#...",
  "#.......#...",
  "#...........",
  "###..##.....",
  "#....##..#..",
];
const ROWS = [...QUARTER, ...[...QUARTER].reverse()].map((row) => [...row, ...[...row].reverse()]);
const ACROSS = [0, 0, 3, 4, 3, 0, -3, -4, -3];
const DOWN = [0, -4, -3, 0, 3, 4, 3, 0, -3];

/** The top left corner of each wall. */
export const WALLS = ROWS.flatMap((row, y) =>
  row.flatMap((tile, x) => (tile === "#" ? { x: x * TILE, y: y * TILE } : [])),
);

/**
 * @typedef {object} Tank
 * @property {number} x
 * @property {number} y
 * @property {number} drive
 * @property {number} aim
 * @property {number} health
 * @property {number} fire this and `reload` are known only for the player's own tank
 * @property {number} reload
 */

/** @type {(x: number, y: number) => boolean} */
function fits(x, y) {
  const [columns, rows] = [x, y].map((centre) =>
    [centre - RADIUS, centre + RADIUS].map((edge) => Math.floor(edge / TILE)),
  );
  return rows.every((row) => columns.every((column) => ROWS[row][column] === "."));
}

/** @type {(tank: Tank, ticks: number) => Tank} */
export function step(tank, ticks) {
  if (!tank.health) return tank;
  let { x, y, reload } = tank;
  // The whole step is tried, so that part of a step stops as far from a wall as the server's does.
  if (fits(x + ACROSS[tank.drive], y)) x += ACROSS[tank.drive] * ticks;
  if (fits(x, y + DOWN[tank.drive])) y += DOWN[tank.drive] * ticks;
  reload = Math.max(0, reload - ticks) || (tank.fire ? RELOAD : 0);
  return { ...tank, x, y, reload };
}
