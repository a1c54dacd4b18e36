// How a figure moves. This must give the same results as `Figure.step` in ../pieces.py.

export const TICK_RATE = 60;
export const PX = 5; // Lengths are in fifths of a pixel.
export const WIDTH = 800 * PX;
export const HEIGHT = 600 * PX;
export const RADIUS = 18 * PX;
/** The step for each of the kit's HEADINGS. */
export const STEPS = [
  [0, 0],
  [0, -20],
  [14, -14],
  [20, 0],
  [14, 14],
  [0, 20],
  [-14, 14],
  [-20, 0],
  [-14, -14],
];

/**
 * @typedef {object} Figure
 * @property {number} x
 * @property {number} y
 * @property {number} heading an index into HEADINGS
 * @property {number} boost ticks left
 */

/**
 * @param {Figure} figure
 * @param {number} ticks may be fractional, because the screen refreshes between ticks
 * @returns {Figure}
 */
export function advance({ x, y, heading, boost }, ticks) {
  const boosted = Math.min(boost, ticks);
  const steps = ticks + boosted / 2;
  const [across, down] = STEPS[heading];
  return {
    x: Math.min(Math.max(x + across * steps, RADIUS), WIDTH - RADIUS),
    y: Math.min(Math.max(y + down * steps, RADIUS), HEIGHT - RADIUS),
    heading,
    boost: boost - boosted,
  };
}
