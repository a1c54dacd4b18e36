// Unpacks the arena's view, whose form is given in docs/games/arena.md.

import { HEADINGS } from "/static/client/realtime.js";
import { HEIGHT, PX, WIDTH } from "./movement.js";

/** @import { Figure } from "./movement.js" */

export const [PLAIN, BONUS, SPEED] = [0, 1, 2];
const GRID = 10 * PX;

/**
 * @typedef {{ t: number, p: number[], s: number[] }} View
 * @typedef {{ id: number, kind: number, x: number, y: number }} Pickup
 * @typedef {object} State
 * @property {Pickup[]} pickups
 * @property {Map<number, Figure>} figures by seat, without those who left
 * @property {Map<number, number>} scores
 */

/**
 * @param {View} view
 * @returns {State}
 */
export function unpack(view) {
  const state = { pickups: view.p.map(unpackPickup), figures: new Map(), scores: new Map() };
  for (let seat = 0; seat < view.s.length / 2; seat++) {
    const [figure, score] = view.s.slice(2 * seat);
    if (figure >= 0) state.figures.set(seat, unpackFigure(figure));
    state.scores.set(seat, score);
  }
  return state;
}

/** @param {number} id */
function unpackPickup(id) {
  const [column, row] = [Math.floor(id / 100) % 100, id % 100];
  return { id, kind: Math.floor(id / 10_000), x: column * GRID, y: row * GRID };
}

/** @param {number} packed */
function unpackFigure(packed) {
  const motion = Math.floor(packed / (WIDTH * HEIGHT));
  return {
    x: packed % WIDTH,
    y: Math.floor(packed / WIDTH) % HEIGHT,
    heading: motion % HEADINGS.length,
    boost: Math.floor(motion / HEADINGS.length),
  };
}
