// Reversi's renderer. It draws the board and the move list, and announces each move.

import { element } from "/static/client/shared/dom.js";
import { gettext, ngettext } from "/static/client/shared/text.js";
import { Board } from "./board.js";
import { MoveList } from "./moves.js";
import { SQUARES } from "./squares.js";

/** @import { Renderer, Shapes, Stage } from "/static/client/types.js" */
/** @import { Frame, View } from "./types.js" */

/** @type {Shapes} */
export const stageShapes = { wide: (width, height) => width > 1.15 * height };

/**
 * @param {Stage} stage
 * @returns {Renderer<Frame>}
 */
export function mount(stage) {
  const mounted = new AbortController();
  const board = new Board(stage, mounted.signal);
  const moves = new MoveList(stage, mounted.signal);
  const pass = element("p", { class: "reversi-pass" });
  const boardArea = element("div", { class: "reversi-board-area" }, board.element, pass);
  stage.element.append(element("div", { class: "reversi" }, boardArea, moves.element));
  /** @type {View | null} */
  let shown = null;

  return {
    draw({ view, ending = view, legal = [], waiting_on, review }) {
      board.show(view, legal);
      board.mark(review);
      moves.setTranscript(ending.transcript);
      moves.show(view);
      pass.textContent = waiting_on.length ? describePass(stage, view) : "";
      if (shown && shown.transcript !== view.transcript) announce(stage, view);
      shown = view;
      return { scores: new Map([..."bw"].map((disc, seat) => [seat, count(view.board, disc)])) };
    },
    destroy: () => mounted.abort(),
  };
}

/**
 * @param {string} board
 * @param {string} disc
 */
function count(board, disc) {
  return board.split(disc).length - 1;
}

/**
 * @param {Stage} stage
 * @param {View} view
 */
function announce(stage, view) {
  const square = view.transcript.slice(-2);
  const mover = view.board[SQUARES.indexOf(square)] === "b" ? 0 : 1;
  stage.tell(
    ngettext(
      "%(name)s played %(square)s, flipping %(count)s disc.",
      "%(name)s played %(square)s, flipping %(count)s discs.",
      view.flipped.length,
      { name: stage.player(mover).name, square },
    ),
  );
  if (view.passed !== null) stage.tell(describePass(stage, view));
  stage.play("move");
}

/**
 * @param {Stage} stage
 * @param {View} view
 */
function describePass(stage, { passed }) {
  if (passed === null) return "";
  if (passed === stage.seat) return gettext("You have no move, so you pass.");
  return passed === 0
    ? gettext("Black has no move and passes.")
    : gettext("White has no move and passes.");
}
