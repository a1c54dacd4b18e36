// Phrases that an event's pages share.

import { gettext } from "../../shared/text.js";
import { setup } from "./feed.js";

/** @import { EventSummary } from "../types.js" */

const MOST_NAMES = 12;
const conjunction = new Intl.ListFormat(document.documentElement.lang);

/**
 * Keeps a name in a right-to-left script from reordering the sentence around it.
 * @param {string} name
 */
export function isolated(name) {
  return `\u2068${name}\u2069`;
}

/** @param {string[]} names */
export function namesText(names, most = MOST_NAMES) {
  const shown = names.slice(0, names.length > most ? most - 1 : most).map(isolated);
  const count = names.length - shown.length;
  return conjunction.format(count ? [...shown, gettext("%(count)s more", { count })] : shown);
}

/** @param {string} slug */
export function gameTitle(slug) {
  return setup.games[slug]?.title ?? slug;
}

/** @param {{ game: string, options: Record<string, string | number> }} round */
export function optionsText({ game, options }) {
  const word = (/** @type {string | number} */ key) => setup.games[game]?.words[key] ?? key;
  const pairs = Object.entries(options).map(([name, value]) => `${word(name)} ${word(value)}`);
  return pairs.join(" · ");
}

/**
 * @param {EventSummary} event
 * @param {number} round
 */
export function roundText({ planned_rounds: rounds }, round) {
  return rounds
    ? gettext("Round %(round)s of %(rounds)s", { round, rounds })
    : gettext("Round %(round)s", { round });
}
