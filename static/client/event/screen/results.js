// The strip of results at the foot of the big screen.

import { byId, element } from "../../shared/dom.js";
import { gettext, shownName } from "../../shared/text.js";
import { pointsText } from "../points.js";
import { replaceChanged } from "./names.js";

/** @import { EventRoom, EventSummary } from "../types.js" */
/** @import { Pager } from "./pager.js" */
/** @import { Scene } from "./types.js" */

const CARDS = 5;
const LINES = 2;

/**
 * Between rounds, it shows every correction and then the latest round. During a round, it shows the
 * rooms that have ended and are not among the boards.
 * @param {EventSummary} event
 * @param {Scene} scene
 * @param {EventRoom[]} onBoards
 * @param {Pager} pager
 */
export function showResults({ rounds }, scene, onBoards, pager) {
  const latest = rounds.at(-1)?.round;
  const all = rounds.flatMap(({ round, rooms }) => rooms.map((room) => ({ round, room })));
  const shown = all.filter(({ round, room }) =>
    scene === "round"
      ? round === latest && room.stage === "ended" && !onBoards.includes(room)
      : scene === "standings" && (round === latest || room.corrected),
  );
  shown.sort((a, b) => Number(b.room.corrected) - Number(a.room.corrected) || b.round - a.round);
  replaceChanged(byId("results"), pager.pageOf(shown, CARDS).items.map(card));
}

/**
 * Lists the players of a room that has ended, best first.
 * @param {EventRoom} room
 */
export function placings({ players, ranks, points, points_before }) {
  const placed = players.map((name, seat) => ({
    name,
    seat,
    rank: ranks?.[seat] || undefined,
    forfeited: ranks?.[seat] === null,
    points: points?.[seat] ?? 0,
    before: points_before?.[seat],
  }));
  return placed.sort((a, b) => b.points - a.points);
}

/** @param {{ round: number, room: EventRoom }} result */
function card({ round, room }) {
  const facts = { round, room: room.room, lines: LINES, players: room.players.length };
  let heading = gettext("Room %(room)s", facts);
  if (room.corrected) heading = gettext("Corrected: round %(round)s, room %(room)s", facts);
  else if (facts.players > LINES) {
    heading = gettext("Room %(room)s: best %(lines)s of %(players)s", facts);
  }
  const lines = placings(room)
    .slice(0, LINES)
    .map(({ name, forfeited, points, before = points }) =>
      element(
        "p",
        {},
        element("bdi", {}, shownName(name)),
        forfeited ? element("small", {}, gettext("forfeited")) : "",
        before === points ? "" : element("del", {}, pointsText(before)),
        element("b", {}, pointsText(points)),
      ),
    );
  const attributes = { class: room.corrected ? "screen-corrected" : "" };
  return element("li", attributes, element("small", {}, heading), ...lines);
}
