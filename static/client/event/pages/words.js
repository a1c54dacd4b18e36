// Phrases that an event's pages share.

import { gettext, isolated, listed, ngettext } from "../../shared/text.js";
import { setup } from "./feed.js";

/** @import { EventSummary } from "../types.js" */

const MOST_NAMES = 12;

/** @param {string[]} names */
export function namesText(names, most = MOST_NAMES) {
  const shown = names.slice(0, names.length > most ? most - 1 : most);
  const count = names.length - shown.length;
  return listed(count ? [...shown, ngettext("%(count)s more", "%(count)s more", count)] : shown);
}

/** @param {string} slug */
export function gameTitle(slug) {
  return setup.games[slug]?.title ?? slug;
}

/** @param {{ game: string, options: Record<string, string | number> }} round */
export function optionsText({ game, options }) {
  const word = (/** @type {string | number} */ key) =>
    setup.games[game]?.words[key] ?? isolated(key);
  const pairs = Object.entries(options).map(([name, value]) => `${word(name)} ${word(value)}`);
  return pairs.join(" · ");
}

/**
 * @param {EventSummary} event
 * @param {number} round
 */
export function roundOverText({ planned_rounds: rounds }, round) {
  return rounds
    ? gettext("Round %(round)s of %(rounds)s is over", { round, rounds })
    : gettext("Round %(round)s is over", { round });
}
