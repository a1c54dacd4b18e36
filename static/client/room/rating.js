// What a match did to a player's rating.

/** @import { RatingChange } from "../types.js" */

/**
 * Null for a match that is not rated, and if the server is out of reach: the result stands alone.
 * @param {string} match
 * @param {number} seat
 */
export async function ratingChange(match, seat) {
  const response = await fetch(`/api/matches/${match}`).catch(() => null);
  if (!response?.ok) return null;
  /** @type {{ ratings: RatingChange[] }} */
  const { ratings } = await response.json();
  return ratings.find((change) => change.seat === seat) ?? null;
}
