// The squares of the board, and keyboard navigation between them.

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
  const key = typed(event);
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

/**
 * Returns the Latin letter or digit that was typed. On a layout without one on that key, it returns
 * what the key would type on a US keyboard.
 * @param {KeyboardEvent} event
 */
function typed({ key, code }) {
  if (/^[a-z\d]$/i.test(key)) return key.toLowerCase();
  return /^(Key|Digit)/.test(code) ? code.slice(-1).toLowerCase() : key;
}
