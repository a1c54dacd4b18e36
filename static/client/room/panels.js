// Shows a visit in everything around the board.

import { byId, element, setText } from "../shared/dom.js";
import { Scoreboard } from "../shared/scoreboard.js";
import { gettext, ngettext } from "../shared/text.js";
import { showTimeLeft } from "../shared/time.js";
import { scoreboardLines } from "./scoreboard-entries.js";
import { cause, situation, verdict } from "./sentences.js";

/** @import { RatingChange } from "../types.js" */
/** @import { Visit } from "./state.js" */

const scoreboard = new Scoreboard(byId("scoreboard"));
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
  const starting = visit.own && visit.room.phase === "countdown";
  const call = ownTurn ? gettext("Your turn") : starting ? gettext("Get ready") : "";
  const title = call ? `● ${call} · ${plainTitle}` : plainTitle;
  if (document.title !== title) document.title = title;
  showTimeLeft(visit.running ? match.summary.secondsLeft : undefined);
}

/**
 * @param {Visit} visit
 * @param {string} matchPage the address of the page of the visit's match
 */
export function showRoom(visit, matchPage) {
  byId("room").dataset.phase = visit.room.phase;
  byId("room").classList.toggle("ended", visit.ended);
  setText(byId("spectators"), String(visit.room.spectators));
  byId("outage").hidden = !visit.outage;
  setText(byId("outage"), visit.outage);
  showWaiting(visit);
  showResult(visit, matchPage);
  showControls(visit);
  showPlay(visit);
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

/** @param {Visit} visit */
function showWaiting({ room }) {
  byId("waiting").hidden = room.phase !== "waiting" || room.capacity === 0; // no `room` yet
  byId("waiting").classList.toggle("reserved", room.reserved);
  const free = room.capacity - room.seats.length;
  byId("vacancies").hidden = free <= 0 || room.reserved;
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
