// Shows the room's state in the panels and buttons around the board.

import { byId, element, setText } from "../shared/dom.js";
import { Scoreboard } from "../shared/scoreboard.js";
import { gettext, ngettext } from "../shared/text.js";
import { minutesAndSeconds, showTimeLeft } from "../shared/time.js";
import { showLayout, showRowCount } from "./layout.js";
import { scoreboardEntries } from "./scoreboard-entries.js";
import { resultHeading, resultReason, statusText, termsText, warningText } from "./sentences.js";

/** @import { Part } from "../replay/types.js" */
/** @import { RatingChange } from "../types.js" */
/** @import { RoomState } from "./state.js" */

const scoreboard = new Scoreboard(byId("scoreboard"));
const plainTitle = document.title;
let waitTimer = 0;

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
  const entries = scoreboardEntries(state);
  scoreboard.show(entries);
  showRowCount(entries.length);
  setText(byId("status"), statusText(state));
  byId("status").classList.toggle("own-turn", ownTurn);
  const warning = warningText(state);
  byId("warning").hidden = !warning;
  setText(byId("warning"), warning);
  const starting = state.ownSeat && state.room.phase === "countdown";
  const prefix = ownTurn ? gettext("Your turn") : starting ? gettext("Get ready") : "";
  const title = prefix ? `● ${prefix} · ${plainTitle}` : plainTitle;
  if (document.title !== title) document.title = title;
  showTimeLeft(state.running ? match.timeLeft(state.ticking) : undefined);
}

/**
 * @param {RoomState} state
 * @param {(match: string) => string} matchPage gives the URL of a match's page
 */
export function showRoom(state, matchPage) {
  showLayout(state);
  setText(byId("spectators"), String(state.room.spectators));
  byId("outage").hidden = !state.outage;
  setText(byId("outage"), state.outage);
  setText(byId("terms"), termsText(state));
  showWaiting(state);
  showWaitLeft(state);
  showResult(state, matchPage);
  showControls(state);
  showFrame(state);
}

/**
 * @param {RatingChange | null} change
 * @param {boolean} unrated whether to say that the match did not count
 */
function showRating(change, unrated) {
  const line = byId("rating");
  line.hidden = !change && !unrated;
  if (!change) return setText(line, gettext("This match was not rated."));
  const gain = change.after - change.before;
  const signed = `${gain < 0 ? "−" : "+"}${Math.abs(gain)}`;
  line.replaceChildren(
    gettext("Your rating: %(rating)s", { rating: change.after }),
    " ",
    element("b", { class: gain < 0 ? "loss" : "gain", dir: "ltr" }, signed),
  );
}

/** @param {RoomState} state */
function showWaiting({ room, waiting }) {
  byId("waiting").hidden = !waiting;
  byId("waiting").classList.toggle("reserved", room.reserved);
  const free = room.capacity - room.seats.length;
  byId("free-seats").hidden = free <= 0 || room.reserved;
  setText(byId("free-seats"), ngettext("%(count)s free seat", "%(count)s free seats", free));
}

/**
 * Counts down the time that an event's latecomers have, or that a challenge stays open.
 * @param {RoomState} state
 */
function showWaitLeft(state) {
  const { waitEndsAt, reachable, inEvent, room } = state;
  const line = byId("wait-left");
  clearTimeout(waitTimer);
  line.hidden = waitEndsAt === null || !reachable || !(inEvent || room.challenger !== null);
  if (line.hidden || waitEndsAt === null) return;
  const left = waitEndsAt - performance.now();
  const time = minutesAndSeconds(left / 1000);
  const sentence = inEvent
    ? gettext("Whoever has not come in %(time)s forfeits.", { time })
    : gettext("The challenge expires in %(time)s.", { time });
  setText(line, sentence);
  if (left > 0) waitTimer = setTimeout(() => showWaitLeft(state), left % 1000);
}

/**
 * @param {RoomState} state
 * @param {(match: string) => string} matchPage
 */
function showResult({ room, game, endedMatch: match }, matchPage) {
  const panel = byId("result");
  panel.hidden = !match;
  if (!match?.result) return;
  const { result } = match;
  const { heading, won } = resultHeading(result, match.seat);
  panel.classList.toggle("won", won);
  setText(byId("result-heading"), heading);
  setText(byId("result-reason"), resultReason(result, game.dropIn));
  byId("result-link").hidden = !result.stored;
  byId("result-link").setAttribute("href", matchPage(result.match));
  byId("review-link").hidden = !game.reviews || result.reason === "aborted";
  byId("review-link").setAttribute("href", `${matchPage(result.match)}?review`);
  for (const link of controls("challenge")) {
    /** @type {HTMLAnchorElement} */ (link).search = `match=${result.match}`;
  }
  // Only in a room whose first match was to be rated could anybody expect a new rating.
  const expected = room.why_unrated === "rematch" && result.reason !== "aborted";
  showRating(match.ratingChange, expected && !result.rated);
}

/** @param {RoomState} state */
function showControls(state) {
  const { room } = state;
  for (const [name, applies] of Object.entries(state.controls)) {
    for (const control of controls(name)) control.hidden = !applies;
  }
  const ready = Boolean(state.ownSeat?.ready);
  const again = room.phase === "finished" && room.seats.length >= state.game.fewest;
  const [offer, done] = again
    ? [
        state.movesFor ? gettext("Try another line") : gettext("Rematch"),
        gettext("Rematch offered"),
      ]
    : [gettext("Ready"), gettext("You are ready")];
  for (const button of controls("ready")) {
    button.setAttribute("aria-disabled", String(ready));
    const [label, unrated] = /** @type {Iterable<HTMLElement>} */ (button.querySelectorAll("*"));
    setText(label, ready ? done : offer);
    unrated.hidden = !again || ready || room.rated;
  }
  const start = state.unready.length ? gettext("Start without the unready") : gettext("Start now");
  for (const button of controls("start")) setText(button, start);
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

/**
 * Fetches a seat's secret at the end of a match. Returns null if the replay cannot be had.
 * @param {string} match
 * @param {number} seat
 */
export async function fetchLastSecret(match, seat) {
  const response = await fetch(`/api/matches/${match}/replay/last`).catch(() => null);
  if (!response?.ok) return null;
  /** @type {Part} */
  const { secrets } = await response.json();
  return secrets?.at(-1)?.[seat] ?? null;
}
