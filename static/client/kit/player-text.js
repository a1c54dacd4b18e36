// Shows what players have written, unless the reader has muted them.

import { mutedPeople, setMuted } from "../shared/mutes.js";
import { gettext } from "../shared/text.js";
import { element } from "./elements.js";

/** @import { Stage } from "../types.js" */

/**
 * Makes an element for a player's text, which wraps and has its own direction.
 * @param {Stage} stage
 * @param {string} text
 * @param {number | null} author a seat, or null for text that is to be shown whoever wrote it
 */
export function playerText(stage, text, author) {
  return author !== null && isMuted(stage, author)
    ? element("span", { class: "player-text is-muted" }, gettext("(muted)"))
    : element("bdi", { class: "player-text" }, text);
}

/**
 * @param {Stage} stage
 * @param {number} seat
 */
export function isMuted(stage, seat) {
  return seat !== stage.seat && mutedPeople().has(stage.player(seat).name);
}

/**
 * Mutes or unmutes a player for this reader, in the chat too.
 * @param {Stage} stage
 * @param {number} seat
 */
export function toggleMute(stage, seat) {
  setMuted(stage.player(seat).name, !isMuted(stage, seat));
}
