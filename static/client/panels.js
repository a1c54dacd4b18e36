// Shows a visit in everything around the board.

import { byId, setText } from "./dom.js";
import { scoreboardLines, waitingLines } from "./lines.js";
import { LOW_SECONDS, minutesAndSeconds, Scoreboard } from "./scoreboard.js";
import { gettext, ngettext } from "./text.js";
import { cause, situation, verdict } from "./wording.js";

/** @import { Visit } from "./visit.js" */

const scoreboard = new Scoreboard(byId("scoreboard"));
const seats = new Scoreboard(byId("seats"));
const plainTitle = document.title;

/** @param {string} name */
export function controls(name) {
  return /** @type {NodeListOf<HTMLElement>} */ (
    document.querySelectorAll(`[data-control="${name}"]`)
  );
}

/**
 * The parts that a frame can change.
 * @param {Visit} visit
 */
export function showPlay(visit) {
  const { ownTurn, match } = visit;
  scoreboard.show(scoreboardLines(visit));
  setText(byId("status"), situation(visit));
  byId("status").classList.toggle("own-turn", ownTurn);
  const title = ownTurn ? `● ${gettext("Your turn")} · ${plainTitle}` : plainTitle;
  if (document.title !== title) document.title = title;

  const seconds = visit.running ? match.summary.secondsLeft : undefined;
  const timer = byId("time-left");
  timer.hidden = seconds === undefined;
  if (seconds === undefined) return;
  setText(timer, minutesAndSeconds(seconds));
  timer.classList.toggle("low", seconds <= LOW_SECONDS);
}

/**
 * @param {Visit} visit
 * @param {string} matchPage the address of the page of the visit's match
 */
export function showRoom(visit, matchPage) {
  const focused = document.activeElement;
  byId("room").dataset.phase = visit.room.phase;
  setText(byId("spectators"), String(visit.room.spectators));
  showWaiting(visit);
  showResult(visit, matchPage);
  showControls(visit);
  showPlay(visit);
  // A keyboard's user would be sent back to the top of the page by a button that vanished.
  if (focused?.closest("[hidden]")) byId("stage").focus();
}

/** @param {Visit} visit */
function showWaiting(visit) {
  const { room } = visit;
  byId("waiting").hidden = room.phase !== "waiting";
  seats.show(room.phase === "waiting" ? waitingLines(visit) : []);
  const free = room.capacity - room.seats.length;
  byId("vacancies").hidden = free <= 0;
  setText(byId("vacancies"), ngettext("%(count)s free seat", "%(count)s free seats", free));
}

/**
 * @param {Visit} visit
 * @param {string} matchPage
 */
function showResult({ room, match }, matchPage) {
  const panel = byId("result");
  panel.hidden = !match.result || room.phase !== "finished";
  if (!match.result) return;
  const { heading, won } = verdict(match.result, match.seat);
  panel.classList.toggle("won", won);
  setText(byId("result-heading"), heading);
  setText(byId("result-reason"), cause(match.result));
  byId("result-link").setAttribute("href", matchPage);
}

/** @param {Visit} visit */
function showControls(visit) {
  for (const [name, applies] of Object.entries(visit.controls)) {
    for (const control of controls(name)) control.hidden = !applies;
  }
  const ready = Boolean(visit.own?.ready);
  const again = visit.room.phase === "finished" && visit.room.seats.length >= visit.game.fewest;
  const [offer, done] = again
    ? [gettext("Rematch"), gettext("Rematch offered")]
    : [gettext("Ready"), gettext("You are ready")];
  for (const button of controls("ready")) {
    button.setAttribute("aria-disabled", String(ready));
    setText(button, ready ? done : offer);
  }
}
