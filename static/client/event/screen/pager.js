// Turns the pages of every list that is too long for the screen, all at the same moment.

import { gettext } from "../../shared/text.js";

/** @import { Page } from "./types.js" */

const PAGE_MS = 10_000;

export class Pager {
  /** How many times the pages have been turned forwards in this scene. */
  turns = 0;
  #changed;
  #timer = 0;

  /** @param {() => void} changed */
  constructor(changed) {
    this.#changed = changed;
  }

  /** @param {number} [turns] */
  restart(turns = 0) {
    this.turns = turns;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.turn(1), PAGE_MS);
  }

  /** @param {number} by */
  turn(by) {
    this.restart(this.turns + by);
    this.#changed();
  }

  /**
   * Splits the items into as few and as even pages as possible, and returns the present one.
   * @template Item
   * @param {Item[]} items
   * @param {number} most how many items fit on a page
   * @returns {Page<Item>}
   */
  pageOf(items, most) {
    const pages = Math.ceil(items.length / most);
    if (pages <= 1) return { items, label: "" };
    const page = ((this.turns % pages) + pages) % pages;
    const start = (/** @type {number} */ index) => Math.ceil((index * items.length) / pages);
    return {
      items: items.slice(start(page), start(page + 1)),
      label: gettext("Page %(page)s of %(pages)s", { page: page + 1, pages }),
    };
  }
}
