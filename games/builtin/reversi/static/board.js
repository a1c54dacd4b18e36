// The board is a grid of buttons with one tab stop. The buttons are updated in place, so that the
// focus survives a new frame.

import { DoubleTapGuard } from "/static/client/double-tap.js";
import { element } from "/static/client/shared/dom.js";
import { latinKey } from "/static/client/shared/latin-key.js";
import { gettext } from "/static/client/shared/text.js";
import { COLUMNS, destination, distance, ROWS, SQUARES } from "./squares.js";

/** @import { ReviewedMove, Stage } from "/static/client/types.js" */
/** @import { View } from "./types.js" */

export class Board {
  #stage;
  #buttons = SQUARES.map((square) =>
    element("button", { class: "reversi-square", tabindex: "-1", "data-square": square }),
  );
  #cursor = SQUARES.indexOf("d3");
  /** @type {number[]} */
  #legal = [];
  #drawn = false;
  #guard = new DoubleTapGuard();

  /**
   * @param {Stage} stage
   * @param {AbortSignal} signal
   */
  constructor(stage, signal) {
    this.#stage = stage;
    this.element = element(
      "div",
      { class: "reversi-board" },
      coordinates("reversi-columns", COLUMNS),
      coordinates("reversi-rows", ROWS),
      grid(this.#buttons),
    );
    this.#buttons.forEach((button, index) => {
      button.addEventListener("focus", () => this.#moveCursor(index));
      button.addEventListener("click", (event) => this.#play(index, event));
    });
    this.#moveCursor(this.#cursor);
    // The listener is on the stage, so that keys also work when the page has focused the stage.
    stage.element.addEventListener("keydown", (event) => this.#handleKey(event), { signal });
  }

  /**
   * @param {View} view
   * @param {string[]} legal
   */
  show(view, legal) {
    this.#legal = legal.map((square) => SQUARES.indexOf(square));
    const last = SQUARES.indexOf(view.transcript.slice(-2));
    this.element.dataset.toMove = view.to_move === 0 ? "b" : "w";
    this.#buttons.forEach((button, index) => {
      const disc = view.board[index];
      const playable = this.#legal.includes(index);
      button.setAttribute("aria-label", describe(SQUARES[index], disc, playable, index === last));
      button.setAttribute("aria-disabled", String(!playable));
      button.classList.toggle("last", index === last);
      button.classList.remove("sent");
      if (button.dataset.disc !== disc) this.#setDisc(button, disc, distance(index, last));
    });
    this.#drawn = true;
  }

  /** @param {ReviewedMove} [review] of the move that is made from this position */
  mark(review) {
    for (const button of this.#buttons) {
      const { square } = button.dataset;
      button.classList.toggle("best", square === review?.best);
      button.classList.toggle("played", square === review?.action);
    }
  }

  /**
   * @param {HTMLElement} button
   * @param {string} disc
   * @param {number} reach the distance from the last move; more distant discs flip later
   */
  #setDisc(button, disc, reach) {
    button.dataset.disc = disc;
    button.style.setProperty("--reach", String(reach));
    if (disc === ".") button.replaceChildren();
    else if (!button.firstChild) {
      button.append(element("span", { class: `reversi-disc${this.#drawn ? " placed" : ""}` }));
    }
  }

  /**
   * @param {number} index
   * @param {MouseEvent} click
   */
  #play(index, click) {
    const button = this.#buttons[index];
    if (!this.#stage.active || !this.#legal.includes(index) || !this.#guard.allows(click)) return;
    for (const other of this.#buttons) other.classList.toggle("sent", other === button);
    this.#stage.act(SQUARES[index]);
  }

  /** @param {KeyboardEvent} event */
  #handleKey(event) {
    const target = /** @type {Node} */ (event.target);
    if (target !== this.#stage.element && !this.element.contains(target)) return;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const index = destination(event, this.#cursor, this.#legal);
    if (index !== undefined) {
      event.preventDefault();
      this.#buttons[index].focus();
    } else if (/^[a-z\d]$/.test(latinKey(event))) {
      // After a square that does not exist, such as d9, Enter must not play another one.
      this.#stage.element.focus({ preventScroll: true });
    }
  }

  /** @param {number} index */
  #moveCursor(index) {
    this.#buttons[this.#cursor].tabIndex = -1;
    this.#buttons[index].tabIndex = 0;
    this.#cursor = index;
  }
}

/** @param {HTMLElement[]} buttons */
function grid(buttons) {
  const cells = buttons.map((button) => element("div", { role: "gridcell" }, button));
  return element(
    "div",
    {
      class: "reversi-grid",
      role: "grid",
      "aria-label": gettext("Reversi board"),
      "aria-description": gettext(
        "Use the arrow keys or type a square, such as d3. N finds the next legal move. Enter plays.",
      ),
    },
    ...ROWS.map((_, row) => element("div", { role: "row" }, ...cells.slice(row * 8, row * 8 + 8))),
  );
}

/**
 * @param {string} name
 * @param {string[]} labels
 */
function coordinates(name, labels) {
  const spans = labels.map((label) => element("span", {}, label));
  return element("div", { class: name, "aria-hidden": "true" }, ...spans);
}

/**
 * @param {string} square
 * @param {string} disc
 * @param {boolean} playable
 * @param {boolean} last
 */
function describe(square, disc, playable, last) {
  if (playable) return gettext("%(square)s, legal move", { square });
  if (disc === ".") return gettext("%(square)s, empty", { square });
  const colour = disc === "b" ? gettext("black") : gettext("white");
  if (last) return gettext("%(square)s, %(colour)s, last move", { square, colour });
  return gettext("%(square)s, %(colour)s", { square, colour });
}
