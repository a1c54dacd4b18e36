// Who plays together in a room of an event.

/** @import { EventRoom } from "./types.js" */

/** This rank, in a cooperative game, is neither a win nor a loss. */
export const UNDECIDED = 0;

/** @param {EventRoom} room */
export function isCooperative({ teams }) {
  return Boolean(teams?.every((team) => team === 0));
}

/**
 * Returns the seats of each team or, in a game without teams, each seat by itself. Somebody who
 * missed a match of teams is in none of them.
 * @param {EventRoom} room
 */
export function sidesOf({ players, teams, match, no_shows: noShows }) {
  const seats = [...players.keys()];
  if (!teams) return seats.map((seat) => [seat]);
  const came = seats.filter(
    (seat) => teams[seat] !== null && !(match && noShows.includes(players[seat])),
  );
  const numbers = new Set(came.map((seat) => teams[seat]));
  return [...numbers].map((team) => came.filter((seat) => teams[seat] === team));
}
