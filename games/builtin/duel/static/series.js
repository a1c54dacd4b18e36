// The sentences that say how a series of duels stands.

import { gettext, ngettext } from "/static/client/shared/text.js";
import { isClash } from "./cards.js";

/** @import { Stage } from "/static/client/types.js" */
/** @import { Frame, Series, View } from "./types.js" */

/**
 * Returns what the table says between two duels, and nothing at any other time.
 * @param {Stage} stage
 * @param {Frame} frame
 */
export function pauseText(stage, { view: { series }, deadline }) {
  if (!series || deadline === undefined) return "";
  return `${winnerText(stage, series, series.duel)} ${scoreText(stage, series)}`;
}

/**
 * Returns the heading and the sentence with which a duel of a series opens.
 * @param {Stage} stage
 * @param {Series} series
 * @returns {[string, string]}
 */
export function openingText(stage, { duel, wins }) {
  const needed = Number(stage.options.wins);
  const isLast = wins.every((count) => count === needed - 1);
  return [
    isLast ? gettext("Deciding duel") : gettext("Duel %(duel)s", { duel }),
    ngettext("First to %(count)s win.", "First to %(count)s wins.", needed),
  ];
}

/**
 * Returns lines for the feed about the duels that ended or began since an earlier view.
 * @param {Stage} stage
 * @param {Frame} frame
 * @param {View} before
 */
export function seriesLines(stage, frame, { series: earlier }) {
  const { series, health } = frame.view;
  if (!series || !earlier) return [];
  const lines = [];
  for (let duel = earlier.winners.length + 1; duel <= series.winners.length; duel++) {
    const onTable = duel === series.duel;
    if (onTable && health.every(Boolean)) lines.push(gettext("The cards ran out."));
    lines.push((onTable && pauseText(stage, frame)) || winnerText(stage, series, duel));
  }
  if (series.duel > series.winners.length && series.duel > earlier.duel) {
    lines.push(beginningText(stage, series));
  }
  return lines;
}

/**
 * @param {Stage} stage
 * @param {Series} series
 * @param {number} duel
 */
function winnerText(stage, { winners }, duel) {
  const winner = winners[duel - 1];
  if (winner === null) return gettext("Duel %(duel)s is drawn.", { duel });
  if (winner === stage.seat) return gettext("You win duel %(duel)s.", { duel });
  return gettext("%(name)s wins duel %(duel)s.", { name: stage.player(winner).name, duel });
}

/**
 * @param {Stage} stage
 * @param {Series} series
 */
function scoreText(stage, { wins }) {
  const [most, fewest] = [Math.max(...wins), Math.min(...wins)];
  const score = `${most}–${fewest}`;
  const leader = wins.indexOf(most);
  if (most === fewest) return gettext("It is %(score)s.", { score });
  if (leader === stage.seat) return gettext("You lead %(score)s.", { score });
  const { name } = stage.player(leader);
  return gettext("%(name)s leads %(score)s.", { score, name });
}

/**
 * @param {Stage} stage
 * @param {Series} series
 */
function beginningText(stage, { duel }) {
  const first = (duel - 1) % 2;
  if (isClash(stage)) return gettext("Duel %(duel)s begins.", { duel });
  if (first === stage.seat) return gettext("You begin duel %(duel)s.", { duel });
  return gettext("%(name)s begins duel %(duel)s.", { name: stage.player(first).name, duel });
}
