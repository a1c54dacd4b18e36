// Translates a renderer's text with its game's own catalogue, and otherwise with the site's.

import { fill, gettext, ngettext } from "./text.js";

/**
 * @typedef {object} GameCatalogue
 * @property {Record<string, string | string[]>} catalog
 * @property {(count: number) => number} pluralidx
 */

/** @type {Record<string, GameCatalogue>} lobby/languages/scripts.py writes it. */
const games = /** @type {any} */ (window).django.games;

/**
 * Several games can share a page, so each one's functions are made from the address of its script.
 * @param {string} address the address of one of the game's scripts
 * @returns {{ gettext: typeof gettext, ngettext: typeof ngettext }}
 */
export function translations(address) {
  const slug = address.match(/\/installed\/([^/]+)\//)?.[1] ?? "";
  const game = Object.hasOwn(games, slug) ? games[slug] : null;

  /**
   * @param {string} text
   * @param {number} count
   */
  function own(text, count) {
    if (!game || !Object.hasOwn(game.catalog, text)) return null;
    const entry = game.catalog[text];
    return typeof entry === "string" ? entry : entry[game.pluralidx(count)];
  }

  return {
    gettext(text, facts = {}) {
      const found = own(text, 1);
      return found ? fill(found, facts) : gettext(text, facts);
    },
    ngettext(one, many, count, facts = {}) {
      const found = own(one, count);
      return found ? fill(found, { count, ...facts }) : ngettext(one, many, count, facts);
    },
  };
}
