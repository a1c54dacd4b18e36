// Works out who is listed on a room's scoreboard, and what it says about each of them.

import { teamLetter, withTeam } from "../shared/teams.js";
import { gettext, pgettext } from "../shared/text.js";

/** @import { Reason, ScoreboardEntry, TakenSeat } from "../types.js" */
/** @import { Match } from "../shared/match.js" */
/** @import { RoomState } from "./state.js" */

/**
 * @param {RoomState} state
 * @returns {ScoreboardEntry[]}
 */
export function scoreboardEntries(state) {
  if (state.endedMatch) return afterMatch(state, state.endedMatch);
  if (state.running) return duringMatch(state);
  return state.projecting ? seatEntries(state) : [];
}

/**
 * @param {RoomState} state
 * @returns {ScoreboardEntry[]}
 */
export function seatEntries({ room, game, ownSeat, running }) {
  return room.seats.map((seat) => ({
    ...withTeam(seat, game),
    own: seat === ownSeat,
    ...(room.reserved ? arrivalNote(seat, room.challenger !== null) : presenceNote(seat, running)),
  }));
}

/** @param {RoomState} state */
function duringMatch({ room, match, game, live, ticking, movesFor }) {
  const players = game.dropIn ? room.seats : [...match.players.values()];
  const entries = players.map((player) => {
    const taken = room.seats.find(({ seat }) => movesFor || seat === player.seat);
    return {
      ...withTeam(player, game),
      ...presenceNote(taken, true),
      ...(taken &&
        !taken.playing &&
        live && { note: pgettext("state of a player", "out"), absent: true }),
      own: player.seat === match.seat,
      score: match.summary.scores.get(player.seat),
      deciding: match.deciding.includes(player.seat),
      clock: match.clock(player.seat, ticking),
    };
  });
  const lead = (/** @type {ScoreboardEntry} */ entry) => (game.ticked ? (entry.score ?? 0) : 0);
  return entries.sort((a, b) => lead(b) - lead(a) || a.seat - b.seat);
}

/**
 * The result's seats are not the room's, so players are found by name.
 * @param {RoomState} state
 * @param {Match} match
 */
function afterMatch(state, match) {
  const { standings = [], left = [] } = match.result ?? {};
  const played = standings.map((standing) => {
    const taken = state.room.seats.find(({ name }) => name === standing.name);
    const presence = presenceNote(taken, state.running);
    if (typeof taken?.team === "number" && taken.team !== standing.team) {
      const moved = gettext("now in %(letter)s", { letter: teamLetter(taken.team) });
      presence.note = [moved, presence.note].filter(Boolean).join(" · ");
    }
    const reason = !state.game.dropIn && left.find(({ seat }) => seat === standing.seat)?.reason;
    return {
      ...match.player(standing.seat),
      ...withTeam(standing, state.game),
      ...(state.game.teams === 1 && { rank: undefined }),
      ...presence,
      ...(reason && {
        note: [departureNote(reason), presence.note].filter(Boolean).join(" · "),
        forfeited: true,
      }),
      own: standing.seat === match.seat,
    };
  });
  const others = seatEntries(state).filter(({ name }) => !played.some((p) => p.name === name));
  return [...played, ...others];
}

/** @param {Reason} reason */
function departureNote(reason) {
  if (reason === "resigned") return gettext("resigned");
  return reason === "timeout" ? gettext("out of time") : gettext("forfeited");
}

/**
 * @param {TakenSeat} seat
 * @param {boolean} isChallenge
 */
function arrivalNote({ connected, ready }, isChallenge) {
  if (isChallenge && !ready) return { note: gettext("invited"), absent: !connected };
  return connected
    ? { note: pgettext("state of a player", "here") }
    : { note: gettext("on the way"), absent: true };
}

/**
 * @param {TakenSeat | undefined} seat
 * @param {boolean} running whether a match is on
 * @returns {{ note?: string, absent?: boolean }}
 */
function presenceNote(seat, running) {
  if (!seat) return { note: pgettext("state of a player", "left"), absent: true };
  if (!seat.connected) return { note: gettext("offline"), absent: true };
  // A bot is always ready, and on a phone the word would crowd its score.
  return seat.ready && !running && !seat.bot ? { note: gettext("ready") } : {};
}
