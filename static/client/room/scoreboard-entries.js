// Works out who is listed on a room's scoreboard, and what it says about each of them.

import { gettext } from "../shared/text.js";

/** @import { ScoreboardEntry, TakenSeat } from "../types.js" */
/** @import { RoomState } from "./state.js" */

/**
 * @param {RoomState} state
 * @returns {ScoreboardEntry[]}
 */
export function scoreboardEntries(state) {
  if (state.match.result) return afterMatch(state);
  return state.running ? duringMatch(state) : [];
}

/**
 * @param {RoomState} state
 * @returns {ScoreboardEntry[]}
 */
export function seatEntries({ room, ownSeat, running }) {
  return room.seats.map((seat) => ({
    ...seat,
    own: seat === ownSeat,
    ...(room.reserved
      ? arrivalNote(seat)
      : presenceNote({ ...seat, ready: seat.ready && !running })),
  }));
}

/** @param {RoomState} state */
function duringMatch({ room, match, game, live }) {
  const players = game.dropIn ? room.seats : [...match.players.values()];
  const entries = players.map((player) => {
    const taken = room.seats.find(({ seat }) => seat === player.seat);
    return {
      ...player,
      ...presenceNote(taken && { ...taken, ready: false }),
      ...(taken && !taken.playing && live && { note: gettext("out"), absent: true }),
      own: player.seat === match.seat,
      score: match.summary.scores.get(player.seat),
      deciding: match.deciding.includes(player.seat),
      clock: match.clock(player.seat, live),
    };
  });
  const lead = (/** @type {ScoreboardEntry} */ entry) => (game.ticked ? (entry.score ?? 0) : 0);
  return entries.sort((a, b) => lead(b) - lead(a) || a.seat - b.seat);
}

/** @param {RoomState} state */
function afterMatch(state) {
  const { room, match } = state;
  const standings = match.result?.standings ?? [];
  const played = standings.map((standing) => ({
    ...match.player(standing.seat),
    ...standing,
    ...presenceNote(room.seats.find(({ name }) => name === standing.name)),
    own: standing.seat === match.seat,
  }));
  const others = seatEntries(state).filter(({ name }) => !played.some((p) => p.name === name));
  return [...played, ...others];
}

/** @param {TakenSeat} seat */
function arrivalNote({ connected }) {
  return connected ? { note: gettext("here") } : { note: gettext("on the way"), absent: true };
}

/** @param {TakenSeat | undefined} seat */
function presenceNote(seat) {
  if (!seat) return { note: gettext("left"), absent: true };
  if (!seat.connected) return { note: gettext("offline"), absent: true };
  return seat.ready ? { note: gettext("ready") } : {};
}
