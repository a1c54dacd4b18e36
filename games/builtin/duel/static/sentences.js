// The sentences that say what happened in a duel, and whose move it is.

import { gettext, ngettext } from "/static/client/shared/text.js";
import { isClash } from "./cards.js";
import { openingText } from "./series.js";

/** @import { Stage } from "/static/client/types.js" */
/** @import { Frame, Hit, View } from "./types.js" */

const MISSES_TO_FORFEIT = 3;

/**
 * @param {Stage} stage
 * @param {Frame} frame
 */
export function prompt(stage, { waiting_on, legal }) {
  if (legal?.length) return gettext("Your turn");
  if (waiting_on.length > 1) return gettext("Waiting for both players");
  if (!waiting_on.length) return "";
  return gettext("Waiting for %(name)s", { name: stage.player(waiting_on[0]).name });
}

/**
 * Returns what a player who has missed a turn must know until they move, or else nothing.
 * @param {Stage} stage
 * @param {Frame} frame
 */
export function warning({ seat }, { view, waiting_on }) {
  const spare = seat === null ? 0 : MISSES_TO_FORFEIT - view.missed[seat];
  if (!spare || spare === MISSES_TO_FORFEIT || !waiting_on.length) return "";
  return ngettext(
    "Time ran out. %(count)s more miss forfeits.",
    "Time ran out. %(count)s more misses forfeit.",
    spare,
  );
}

/**
 * Returns the cause and the effect of the last play. Before the first play, it returns the rule,
 * or in a later duel of a series, which duel it is.
 * @param {Stage} stage
 * @param {View} view
 * @returns {[string, string]}
 */
export function lastPlayText(stage, { last, played, series }) {
  if (last) return [cause(stage, last, played), effect(stage, last)];
  if (series && series.duel > 1) return openingText(stage, series);
  return isClash(stage)
    ? [gettext("Choose in secret"), gettext("The higher card hits for its number.")]
    : [gettext("Take turns"), gettext("A card hits for its number.")];
}

/**
 * Returns lines for the feed that describe what changed between two views.
 * @param {Stage} stage
 * @param {View} view
 * @param {View} before
 */
export function feedLines(stage, view, before) {
  const lines = [0, 1]
    .filter((seat) => view.missed[seat] > before.missed[seat])
    .map((seat) => timeoutText(stage, seat, MISSES_TO_FORFEIT - view.missed[seat]))
    .filter(Boolean);
  if (view.last && view.played.flat().length > before.played.flat().length) {
    return [...lines, report(stage, view.last, view)];
  }
  const chooser = view.face_down.findIndex((chosen, seat) => chosen && !before.face_down[seat]);
  if (chooser < 0) return lines;
  return [...lines, gettext("%(name)s has chosen.", { name: stage.player(chooser).name })];
}

/**
 * @param {Stage} stage
 * @param {Hit} hit
 * @param {number[][]} played
 */
function cause(stage, { target, damage, turned }, played) {
  if (target === null) return gettext("Equal cards");
  if (!isClash(stage)) {
    return 1 - target === stage.seat
      ? gettext("You played %(card)s", { card: damage })
      : gettext("%(name)s played %(card)s", { name: stage.player(1 - target).name, card: damage });
  }
  const cards = { high: damage, low: Math.min(...played.flatMap((cards) => cards.slice(-1))) };
  return turned
    ? gettext("%(low)s turns %(high)s back", cards)
    : gettext("%(high)s beats %(low)s", cards);
}

/**
 * @param {Stage} stage
 * @param {Hit} hit
 */
function effect(stage, { target, damage }) {
  if (target === null) return gettext("Nobody is hit.");
  if (target === stage.seat) return gettext("You are hit for %(damage)s.", { damage });
  return gettext("%(name)s is hit for %(damage)s.", { name: stage.player(target).name, damage });
}

/**
 * @param {Stage} stage
 * @param {Hit} hit
 * @param {View} view
 */
function report(stage, hit, { played, health }) {
  const parts = { cause: cause(stage, hit, played), effect: effect(stage, hit) };
  if (hit.target === null) return gettext("%(cause)s. %(effect)s", parts);
  return gettext("%(cause)s. %(effect)s Health left: %(health)s.", {
    ...parts,
    health: health[hit.target],
  });
}

/**
 * @param {Stage} stage
 * @param {number} seat
 * @param {number} spare how many more misses forfeit the match
 */
function timeoutText(stage, seat, spare) {
  if (!spare) return ""; // The result will say that the match was forfeited.
  if (seat !== stage.seat) {
    return gettext("Time ran out, so %(name)s’s newest card was played.", {
      name: stage.player(seat).name,
    });
  }
  return ngettext(
    "Time ran out, so your newest card was played. %(count)s more miss in a row forfeits.",
    "Time ran out, so your newest card was played. %(count)s more misses in a row forfeit.",
    spare,
  );
}
