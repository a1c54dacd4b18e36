// Chooses which rooms of a round the big screen shows: all, a page of them, or one large.

import { arrange, element } from "../../shared/dom.js";
import { gettext } from "../../shared/text.js";
import { Board } from "./board.js";
import { bestLayout } from "./layout.js";

/** @import { EventRoom, EventRound } from "../types.js" */
/** @import { Pager } from "./pager.js" */
/** @import { Page, StyledGame } from "./types.js" */

/** A board whose match has just ended stays for this long. */
export const RESULT_MS = 5000;
// Each board has a socket. A user may have 30, and while a page is turned the server may still
// count those of the page before.
const MOST_BOARDS = 14;
const MOST_NAMES = 42;

export class Wall {
  #element;
  #pager;
  #changed;
  /** These are used again for room after room, so a long event makes no more of them. */
  #boards = Array.from({ length: MOST_BOARDS }, (_, id) => new Board(id, (n) => this.#toggle(n)));
  /** @type {EventRound | undefined} */
  #round;
  /** @type {HTMLElement[]} */
  #styles = [];
  /** The numbers of the rooms on the page, and the turn of the pager at which they were picked. */
  #page = { items: [0], label: "", turns: Number.NaN };
  #releaseTimer = 0;

  /**
   * @param {HTMLElement} container
   * @param {Pager} pager
   * @param {() => void} changed
   */
  constructor(container, pager, changed) {
    this.#element = container;
    this.#pager = pager;
    this.#changed = changed;
    new ResizeObserver(() => this.#layOut()).observe(container);
  }

  /**
   * @param {EventRound | undefined} round if there is none, every board is closed
   * @param {StyledGame | undefined} game
   * @returns {Page<EventRoom>}
   */
  show(round, game) {
    if (round?.round !== this.#round?.round) this.#beginRound(round && game);
    this.#round = round;
    const chosen = this.#chosen;
    if (chosen?.stage === "ended" && this.#live.length) {
      this.#releaseTimer ||= setTimeout(() => this.choose(null), RESULT_MS);
    }
    const page = chosen ? { items: [chosen], label: "" } : this.#presentPage();
    const numbers = page.items.map(({ room }) => room);
    for (const board of this.#boards) if (!numbers.includes(board.number)) board.close();
    const cards = page.items.map((room) => {
      const find = (/** @type {number} */ n) => this.#boards.find((each) => each.number === n);
      const board = /** @type {Board} */ (find(room.room) ?? find(0));
      board.show(room, game, room === chosen);
      return board.element;
    });
    arrange(this.#element, cards);
    this.#layOut();
    const hint = chosen
      ? gettext("Click the board to see them all")
      : gettext("Click a board or press an arrow key to enlarge it");
    const hasChoice = (round?.rooms.length ?? 0) > 1;
    return { ...page, label: page.label || (hasChoice ? hint : "") };
  }

  /**
   * The choice is kept in the page's address, so that it survives a reload.
   * @param {number | null} room
   */
  choose(room) {
    const query = room && this.#round ? `?round=${this.#round.round}&room=${room}` : "";
    history.replaceState(null, "", location.pathname + query);
    clearTimeout(this.#releaseTimer);
    this.#releaseTimer = 0;
    this.#changed();
  }

  /**
   * Chooses the next room that has not ended, or the one before. After the last, all are shown.
   * @param {number} by 1 or -1
   */
  step(by) {
    const numbers = this.#live.map(({ room }) => room);
    if (by < 0) numbers.reverse();
    const from = this.#chosen?.room;
    this.choose(numbers.find((number) => !from || (number - from) * by > 0) ?? null);
  }

  /** @param {number} room */
  #toggle(room) {
    this.choose(this.#chosen ? null : room);
  }

  get #chosen() {
    const query = new URLSearchParams(location.search);
    if (Number(query.get("round")) !== this.#round?.round) return undefined;
    return this.#round.rooms.find(({ room }) => room === Number(query.get("room")));
  }

  get #live() {
    return this.#round?.rooms.filter(({ stage }) => stage !== "ended") ?? [];
  }

  /** The number of players in the round's fullest room. */
  get #players() {
    return Math.max(1, ...(this.#round?.rooms ?? []).map(({ players }) => players.length));
  }

  /**
   * Only one game's styles are in the page at a time, as two games may use the same class names.
   * @param {StyledGame | undefined} game
   */
  #beginRound(game) {
    for (const board of this.#boards) board.close();
    for (const link of this.#styles) link.remove();
    this.#styles = (game?.styles ?? []).map((href) => element("link", { rel: "stylesheet", href }));
    document.head.append(...this.#styles);
    this.#page.turns = Number.NaN;
    clearTimeout(this.#releaseTimer);
    this.#releaseTimer = 0;
  }

  /** If the rooms do not all fit, one that has ended gives up its place when the page is turned. */
  #presentPage() {
    const rooms = this.#round?.rooms ?? [];
    const most = Math.min(MOST_BOARDS, Math.floor(MOST_NAMES / this.#players) || 1);
    if (rooms.length <= most) return { items: rooms, label: "" };
    const { turns } = this.#pager;
    if (turns !== this.#page.turns && this.#live.length) {
      const numbers = this.#live.map(({ room }) => room);
      this.#page = { ...this.#pager.pageOf(numbers, most), turns };
    }
    const { items, label } = this.#page;
    return { items: rooms.filter(({ room }) => items.includes(room)), label };
  }

  #layOut() {
    const { childElementCount: boards, clientWidth, clientHeight, style } = this.#element;
    if (!boards) return;
    const rem = Number.parseFloat(getComputedStyle(document.documentElement).fontSize);
    const layout = bestLayout(boards, this.#players, clientWidth / rem, clientHeight / rem);
    this.#element.classList.toggle("screen-beside", layout.beside);
    const { columns, rows, lines, line, listWidth, scale } = layout;
    const variables = { columns, rows, lines, line, "list-width": listWidth, scale };
    for (const [name, value] of Object.entries(variables)) {
      style.setProperty(`--screen-${name}`, String(value));
    }
  }
}
