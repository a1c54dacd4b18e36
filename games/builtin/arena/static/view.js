// Unpacks the arena's view, whose form is given in docs/games/arena.md.

import { HEADINGS } from "/static/client/realtime.js";
import { HEIGHT, PX, WIDTH } from "./movement.js";

/** @import { Figure } from "./movement.js" */

export const [PLAIN, BONUS, SPEED] = [0, 1, 2];
const GRID = 10 * PX;
const COIN_WORTH = 5;

/**
 * @typedef {{ t: number, p: number[], s: number[], d?: number[], h?: number[][] }} View
 * @typedef {{ id: number, kind: number, x: number, y: number }} Pickup
 * @typedef {{ age: number, hitter: number, rival: number, x: number, y: number }} Impact
 * @typedef {Impact & { points: number, coins: Pickup[] }} Hit with the points that the rival lost
 * @typedef {object} State
 * @property {Pickup[]} pickups
 * @property {Map<number, Figure>} figures by seat, without those who left
 * @property {Map<number, number>} scores
 * @property {Hit[]} hits
 */

/**
 * @param {View} view
 * @returns {State}
 */
export function unpack(view) {
  const [pickups, hits] = [view.p.map(unpackPickup), view.h?.map(unpackHit) ?? []];
  const state = { pickups, hits, figures: new Map(), scores: new Map() };
  for (let seat = 0; seat < view.s.length / 2; seat++) {
    const [figure, score] = view.s.slice(2 * seat);
    const dash = view.d && { dash: unpackDash(view.d[seat]) };
    if (figure >= 0) state.figures.set(seat, { ...unpackFigure(figure), ...dash });
    state.scores.set(seat, score);
  }
  return state;
}

/** @param {number} id */
function unpackPickup(id) {
  const [column, row] = [Math.floor(id / 100) % 100, id % 100];
  return { id, kind: Math.floor(id / 10_000), x: column * GRID, y: row * GRID };
}

/** @param {number[]} hit */
function unpackHit([age, hitter, rival, x, y, caught, ...coins]) {
  const points = caught + coins.length * COIN_WORTH;
  return { age, hitter, rival, x, y, points, coins: coins.map(unpackPickup) };
}

/** @param {number} packed */
function unpackDash(packed) {
  return {
    facing: packed % 10,
    queued: packed % 100 >= 10,
    wait: Math.floor(packed / 100) % 1000,
    shield: Math.floor(packed / 100_000),
  };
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
