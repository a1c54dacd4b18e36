// Shows the room's state in the panels and buttons around the board.

import { byId, element, setText } from "../shared/dom.js";
import { Scoreboard } from "../shared/scoreboard.js";
import { gettext, ngettext } from "../shared/text.js";
import { showTimeLeft } from "../shared/time.js";
import { scoreboardEntries } from "./scoreboard-entries.js";
import { resultHeading, resultReason, statusText } from "./sentences.js";

/** @import { RatingChange } from "../types.js" */
/** @import { RoomState } from "./state.js" */

const scoreboard = new Scoreboard(byId("scoreboard"));
const plainTitle = document.title;

/** @param {string} name */
export function controls(name) {
  return /** @type {NodeListOf<HTMLElement>} */ (
    document.querySelectorAll(`[data-control="${name}"]`)
  );
}

/**
 * Updates the parts that a frame can change: the scoreboard, status, title and time left.
 * @param {RoomState} state
 */
export function showFrame(state) {
  const { ownTurn, match } = state;
  scoreboard.show(scoreboardEntries(state));
  setText(byId("status"), statusText(state));
  byId("status").classList.toggle("own-turn", ownTurn);
  const starting = state.ownSeat && state.room.phase === "countdown";
  const prefix = ownTurn ? gettext("Your turn") : starting ? gettext("Get ready") : "";
  const title = prefix ? `● ${prefix} · ${plainTitle}` : plainTitle;
  if (document.title !== title) document.title = title;
  showTimeLeft(state.running ? match.summary.secondsLeft : undefined);
}

/**
 * @param {RoomState} state
 * @param {string} matchPage the URL of the current match's page
 */
export function showRoom(state, matchPage) {
  byId("room").dataset.phase = state.room.phase;
  byId("room").classList.toggle("ended", state.ended);
  setText(byId("spectators"), String(state.room.spectators));
  byId("outage").hidden = !state.outage;
  setText(byId("outage"), state.outage);
  showWaiting(state);
  showResult(state, matchPage);
  showControls(state);
  showFrame(state);
}

/** @param {RatingChange | null} change */
export function showRating(change) {
  const line = byId("rating");
  line.hidden = !change;
  if (!change) return;
  const gain = change.after - change.before;
  const signed = `${gain < 0 ? "−" : "+"}${Math.abs(gain)}`;
  line.replaceChildren(
    gettext("Your rating: %(rating)s", { rating: change.after }),
    " ",
    element("b", { class: gain < 0 ? "loss" : "gain", dir: "ltr" }, signed),
  );
}

/** @param {RoomState} state */
function showWaiting({ room }) {
  // The capacity is 0 until the first `room` message arrives.
  byId("waiting").hidden = room.phase !== "waiting" || room.capacity === 0;
  byId("waiting").classList.toggle("reserved", room.reserved);
  const free = room.capacity - room.seats.length;
  byId("free-seats").hidden = free <= 0 || room.reserved;
  setText(byId("free-seats"), ngettext("%(count)s free seat", "%(count)s free seats", free));
}

/**
 * @param {RoomState} state
 * @param {string} matchPage
 */
function showResult({ room, match }, matchPage) {
  const panel = byId("result");
  panel.hidden = !match.result || room.phase !== "finished";
  if (!match.result) return;
  const { heading, won } = resultHeading(match.result, match.seat);
  panel.classList.toggle("won", won);
  setText(byId("result-heading"), heading);
  setText(byId("result-reason"), resultReason(match.result));
  byId("result-link").setAttribute("href", matchPage);
}

/** @param {RoomState} state */
function showControls(state) {
  for (const [name, applies] of Object.entries(state.controls)) {
    for (const control of controls(name)) control.hidden = !applies;
  }
  const ready = Boolean(state.ownSeat?.ready);
  const again = state.room.phase === "finished" && state.room.seats.length >= state.game.fewest;
  const [offer, done] = again
    ? [gettext("Rematch"), gettext("Rematch offered")]
    : [gettext("Ready"), gettext("You are ready")];
  for (const button of controls("ready")) {
    button.setAttribute("aria-disabled", String(ready));
    setText(button, ready ? done : offer);
  }
}

/**
 * Fetches how a match changed a seat's rating. Returns null if the match is not rated or the server
 * cannot be reached, and the result is then shown without it.
 * @param {string} match
 * @param {number} seat
 */
export async function fetchRatingChange(match, seat) {
  const response = await fetch(`/api/matches/${match}`).catch(() => null);
  if (!response?.ok) return null;
  /** @type {{ ratings: RatingChange[] }} */
  const { ratings } = await response.json();
  return ratings.find((change) => change.seat === seat) ?? null;
}
