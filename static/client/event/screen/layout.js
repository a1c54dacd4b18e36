// Works out how the boards of a round share the big screen. All lengths are in rems.

const GAP = 0.5;
// These are what a board's card needs for its heading and its padding.
const CARD_HEIGHT = 2.2;
const CARD_WIDTH = 0.8;
const BOARD_SHAPE = 1.2; // This lies between a square board and a 4:3 field.
const LIST_WIDTH = 13;
const WIDEST_LIST = 22;
// A tall line takes a long name whole, which is worth a somewhat smaller board.
const LINES = [
  { line: 2.4, worth: 1.2 },
  { line: 1.5, worth: 1 },
];
// Renderers are made for a phone at least. A smaller board is drawn at this size and scaled down.
const SMALLEST_STAGE = 24;

/**
 * Tries every grid, with the players beside the board and below it, and returns the best.
 * @param {number} boards
 * @param {number} players in the fullest room
 * @param {number} width
 * @param {number} height
 */
export function bestLayout(boards, players, width, height) {
  const layouts = [];
  for (let columns = 1; columns <= boards; columns++) {
    const rows = Math.ceil(boards / columns);
    const across = (width + GAP) / columns - GAP - CARD_WIDTH;
    const down = (height + GAP) / rows - GAP - CARD_HEIGHT;
    for (const { line, worth } of LINES) {
      for (const place of [beside, below]) {
        const layout = place(players, line, across, down);
        layouts.push({ ...layout, columns, rows, line, merit: layout.board * worth });
      }
    }
  }
  const best = layouts.reduce((one, other) => (other.merit > one.merit ? other : one));
  return { ...best, scale: Math.min(1, Math.max(1, best.board) / SMALLEST_STAGE) };
}

/** @type {(players: number, line: number, width: number, height: number) => Placement} */
function beside(players, line, width, height) {
  const lists = Math.ceil(players / Math.max(1, Math.floor(height / line)));
  const board = Math.min(height, (width - lists * LIST_WIDTH) / BOARD_SHAPE);
  const spare = Math.max(lists * LIST_WIDTH, width - (board * 4) / 3);
  const listWidth = Math.min(lists * WIDEST_LIST, spare);
  return { beside: true, board, lines: Math.ceil(players / lists), listWidth };
}

/** @type {typeof beside} */
function below(players, line, width, height) {
  const lines = Math.ceil(players / Math.max(1, Math.floor(width / LIST_WIDTH)));
  const board = Math.min(height - lines * line, width / BOARD_SHAPE);
  return { beside: false, board, lines, listWidth: width };
}

/** @typedef {{ beside: boolean, board: number, lines: number, listWidth: number }} Placement */
