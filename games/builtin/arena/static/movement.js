// How a figure moves. This must give the same results as `Figure` in ../pieces.py and `Dasher` in
// ../dasher.py.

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
export const DASH_TICKS = 12;
export const DASH_SPEED = 3.5; // A dash's step is this many ordinary ones.
export const WAIT_TICKS = 150;
export const SHIELD_TICKS = 180;
const STUN_TICKS = 30;
const EARLY_TICKS = 15;

/**
 * @typedef {object} Figure
 * @property {number} x
 * @property {number} y
 * @property {number} heading an index into HEADINGS
 * @property {number} boost ticks left
 * @property {Dash} [dash] only if the option is on
 */

/**
 * @typedef {object} Dash
 * @property {number} facing the heading in which a dash goes
 * @property {number} wait ticks left
 * @property {number} shield ticks left
 * @property {boolean} queued whether the figure dashes as soon as it can
 */

/** @param {Dash} dash */
export const dashLeft = ({ wait }) => Math.max(0, wait - (WAIT_TICKS - DASH_TICKS));
/** @param {Dash} dash */
export const stunLeft = ({ shield }) => Math.max(0, shield - (SHIELD_TICKS - STUN_TICKS));
/** @param {Dash} dash */
export const readyIn = (dash) => Math.max(dash.wait, stunLeft(dash));

/**
 * @param {Figure} figure
 * @param {number} ticks may be fractional, because the screen refreshes between ticks
 * @returns {Figure}
 */
export function advance(figure, ticks) {
  if (!figure.dash) return run(figure, ticks);
  if (!ticks) return figure;
  const dash = turnAndStart(figure.heading, figure.dash);
  const [dashing, stunned] = [dashLeft(dash), stunLeft(dash)];
  // The figure moves in one way for this long, and the rest of the time is another call's.
  const span = Math.min(ticks, dashing || stunned || (dash.queued ? dash.wait : ticks));
  const moved = run(figure, span);
  if (dashing || stunned) {
    Object.assign(moved, slide(figure, dash.facing, dashing && DASH_SPEED * span));
  }
  const [wait, shield] = [Math.max(0, dash.wait - span), Math.max(0, dash.shield - span)];
  return advance({ ...moved, dash: { ...dash, wait, shield } }, ticks - span);
}

/**
 * Does to a figure what the action `dash` does.
 * @param {Figure} figure
 * @returns {Figure}
 */
export function pressDash(figure) {
  if (!figure.dash) return figure;
  const queued = figure.dash.queued || readyIn(figure.dash) <= EARLY_TICKS;
  return { ...figure, dash: turnAndStart(figure.heading, { ...figure.dash, queued }) };
}

/** @type {(heading: number, dash: Dash) => Dash} */
function turnAndStart(heading, dash) {
  const facing = heading && !dashLeft(dash) ? heading : dash.facing;
  const starts = dash.queued && !readyIn(dash);
  return starts ? { ...dash, facing, wait: WAIT_TICKS, queued: false } : { ...dash, facing };
}

/** @type {(figure: Figure, ticks: number) => Figure} */
function run(figure, ticks) {
  const boosted = Math.min(figure.boost, ticks);
  const place = slide(figure, figure.heading, ticks + boosted / 2);
  return { ...figure, ...place, boost: figure.boost - boosted };
}

/** @type {(figure: Figure, heading: number, steps: number) => { x: number, y: number }} */
function slide({ x, y }, heading, steps) {
  const [across, down] = STEPS[heading];
  return {
    x: Math.min(Math.max(x + across * steps, RADIUS), WIDTH - RADIUS),
    y: Math.min(Math.max(y + down * steps, RADIUS), HEIGHT - RADIUS),
  };
}
