// The sentences above and below the big screen's scene.

import { gettext, listed, ngettext } from "../../shared/text.js";

/** @import { EventSummary } from "../types.js" */
/** @import { Scene } from "./types.js" */

/** @param {EventSummary} event */
export function presentMembers({ standings }) {
  return standings.filter(({ status }) => status !== "left");
}

/**
 * @param {EventSummary} event
 * @param {Scene} scene
 * @param {string} [game] the title of the latest round's game
 */
export function statusText(event, scene, game) {
  if (scene === "podium") return gettext("Final standings");
  if (scene === "gathering") {
    if (event.state === "finished") return gettext("The event ended before its first round");
    const { length } = presentMembers(event);
    if (!length) return gettext("Nobody has joined yet");
    return ngettext("%(count)s player", "%(count)s players", length);
  }
  const facts = { round: event.rounds.at(-1)?.round ?? 0, rounds: event.planned_rounds ?? 0 };
  if (scene === "standings") {
    return facts.rounds
      ? gettext("Standings after round %(round)s of %(rounds)s", facts)
      : gettext("Standings after round %(round)s", facts);
  }
  const round = facts.rounds
    ? gettext("Round %(round)s of %(rounds)s", facts)
    : gettext("Round %(round)s", facts);
  return game ? `${round} · ${game}` : round;
}

/**
 * @param {EventSummary} event
 * @param {Scene} scene
 */
export function notesText(event, scene) {
  return [...notes(event, scene)].join(" · ");
}

/**
 * @param {EventSummary} event
 * @param {Scene} scene
 */
function* notes(event, scene) {
  const { byes = [], rooms = [] } = event.rounds.at(-1) ?? {};
  if (scene === "gathering") {
    const newest = presentMembers(event).at(-1);
    if (event.locked) yield gettext("The event is locked");
    else if (newest) yield gettext("%(name)s joined last", { name: newest.name });
    return;
  }
  if (scene === "round" && rooms.length > 1) {
    const ended = rooms.filter(({ stage }) => stage === "ended").length;
    yield gettext("Matches finished: %(ended)s of %(all)s", { ended, all: rooms.length });
  }
  if (scene !== "podium" && byes.length) {
    yield ngettext("%(names)s has a bye", "%(names)s have byes", byes.length, {
      names: listed(byes),
    });
  }
  const corrected = event.rounds.filter((each) => each.rooms.some((room) => room.corrected));
  if (corrected.length) {
    yield ngettext(
      "The host corrected round %(rounds)s",
      "The host corrected rounds %(rounds)s",
      corrected.length,
      { rounds: listed(corrected.map(({ round }) => round)) },
    );
  }
  const brokenTie = event.standings.some(({ points, rank }, place, all) => {
    return points === all[place + 1]?.points && rank !== all[place + 1].rank;
  });
  if (scene !== "round" && brokenTie) yield gettext("Tiebreaks decide between equal points");
}
