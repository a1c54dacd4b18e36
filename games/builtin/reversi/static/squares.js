// The squares of the board, and keyboard navigation between them.

import { latinKey } from "/static/client/shared/latin-key.js";

export const COLUMNS = [..."abcdefgh"];
export const ROWS = [..."12345678"];
export const SQUARES = ROWS.flatMap((row) => COLUMNS.map((column) => column + row));

/**
 * Returns how many steps a chess king would take between two squares.
 * @param {number} one
 * @param {number} other
 */
export function distance(one, other) {
  return Math.max(Math.abs((one % 8) - (other % 8)), Math.abs((one >> 3) - (other >> 3)));
}

/**
 * @param {KeyboardEvent} event
 * @param {number} from
 * @param {number[]} legal in rising order
 * @returns {number | undefined} the square that the key moves to, if the board uses that key
 */
export function destination(event, from, legal) {
  const column = from % 8;
  const start = from - column;
  const key = latinKey(event);
  if (COLUMNS.includes(key)) return start + COLUMNS.indexOf(key);
  if (ROWS.includes(key)) return ROWS.indexOf(key) * 8 + column;
  const next = legal.find((square) => square > from) ?? legal.at(0) ?? from;
  const previous = legal.findLast((square) => square < from) ?? legal.at(-1) ?? from;
  return new Map([
    ["ArrowLeft", Math.max(from - 1, start)],
    ["ArrowRight", Math.min(from + 1, start + 7)],
    ["ArrowUp", Math.max(from - 8, column)],
    ["ArrowDown", Math.min(from + 8, 56 + column)],
    ["Home", start],
    ["End", start + 7],
    ["n", event.shiftKey ? previous : next],
  ]).get(key);
}
