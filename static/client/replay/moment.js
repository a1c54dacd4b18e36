// A moment of a replay as the end of an address, such as `#frame=120&seat=1`.

/** @import { Moment, Replay } from "./types.js" */

/**
 * What makes no sense is left out, which leaves the last frame as a spectator saw it.
 * @param {string} hash
 * @param {Replay} replay
 * @returns {Moment}
 */
export function readMoment(hash, { frames, players, secrets }) {
  const fields = new URLSearchParams(hash.slice(1).toLowerCase());
  const [frame, seat] = ["frame", "seat"].map((name) => whole(fields.get(name) ?? ""));
  return {
    index: Math.min(frame ?? Infinity, frames.length - 1),
    seat: secrets && players.some((player) => player.seat === seat) ? seat : null,
  };
}

/** @param {Moment} moment */
export function writeMoment({ index, seat }) {
  return seat === null ? `#frame=${index}` : `#frame=${index}&seat=${seat}`;
}

/**
 * A link that ended a sentence may have brought the full stop along.
 * @param {string} text
 */
function whole(text) {
  const number = Number.parseInt(text, 10);
  return number >= 0 ? number : null;
}
