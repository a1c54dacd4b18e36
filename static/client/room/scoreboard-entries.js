// Who is on a room's scoreboard, and what it says of them.

import { gettext } from "../shared/text.js";

/** @import { Line, TakenSeat } from "../types.js" */
/** @import { Visit } from "./state.js" */

/**
 * @param {Visit} visit
 * @returns {Line[]}
 */
export function scoreboardLines(visit) {
  if (visit.match.result) return afterMatch(visit);
  return visit.running ? duringMatch(visit) : [];
}

/**
 * @param {Visit} visit
 * @returns {Line[]}
 */
export function waitingLines({ room, own, running }) {
  return room.seats.map((seat) => ({
    ...seat,
    own: seat === own,
    ...(room.reserved ? arrival(seat) : attendance({ ...seat, ready: seat.ready && !running })),
  }));
}

/** @param {Visit} visit */
function duringMatch({ room, match, game, live }) {
  const players = game.dropIn ? room.seats : [...match.players.values()];
  const lines = players.map((player) => {
    const taken = room.seats.find(({ seat }) => seat === player.seat);
    return {
      ...player,
      ...attendance(taken && { ...taken, ready: false }),
      ...(taken && !taken.playing && live && { note: gettext("out"), absent: true }),
      own: player.seat === match.seat,
      score: match.summary.scores.get(player.seat),
      deciding: match.deciding.includes(player.seat),
      clock: match.clock(player.seat, live),
    };
  });
  const lead = (/** @type {Line} */ line) => (game.ticked ? (line.score ?? 0) : 0);
  return lines.sort((a, b) => lead(b) - lead(a) || a.seat - b.seat);
}

/** @param {Visit} visit */
function afterMatch(visit) {
  const { room, match } = visit;
  const standings = match.result?.standings ?? [];
  const played = standings.map((standing) => ({
    ...match.player(standing.seat),
    ...standing,
    ...attendance(room.seats.find(({ name }) => name === standing.name)),
    own: standing.seat === match.seat,
  }));
  const others = waitingLines(visit).filter(({ name }) => !played.some((p) => p.name === name));
  return [...played, ...others];
}

/** @param {TakenSeat} seat */
function arrival({ connected }) {
  return connected ? { note: gettext("here") } : { note: gettext("on the way"), absent: true };
}

/** @param {TakenSeat | undefined} seat */
function attendance(seat) {
  if (!seat) return { note: gettext("left"), absent: true };
  if (!seat.connected) return { note: gettext("offline"), absent: true };
  return seat.ready ? { note: gettext("ready") } : {};
}
