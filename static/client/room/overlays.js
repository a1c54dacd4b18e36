// Shows what appears over the board: toasts, the countdown and the state of the connection.

import { arrivalTime, FORBIDDEN, REPLACED } from "../shared/connection.js";
import { byId, setText } from "../shared/dom.js";
import { gettext, messageText } from "../shared/text.js";

/** @import { ErrorMessage } from "../types.js" */
/** @import { RoomState } from "./state.js" */
/** @import { Connection } from "../shared/connection.js" */
/** @import { Sounds } from "../shared/sounds.js" */

const TOAST_MS = 5000;
let toastTimer = 0;
let countdownTimer = 0;

/** @param {string} text */
export function toast(text) {
  const box = byId("toast");
  box.hidden = false;
  box.textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => {
    box.hidden = true;
  }, TOAST_MS);
}

/**
 * @param {number | null} milliseconds until the match starts; null hides the countdown
 * @param {Sounds} sounds
 */
export function countDown(milliseconds, sounds) {
  const digits = byId("countdown");
  clearTimeout(countdownTimer);
  digits.hidden = milliseconds === null;
  if (milliseconds === null) return setText(digits, "");
  const end = arrivalTime() + milliseconds;
  const count = () => {
    const left = end - performance.now();
    const number = String(Math.max(1, Math.ceil(left / 1000)));
    if (digits.textContent !== number) sounds.play("count");
    setText(digits, number);
    if (left > 1000) countdownTimer = setTimeout(count, left % 1000);
  };
  count();
}

/** @param {Pick<Connection<unknown>, "state" | "roundTrip">} connection */
export function showConnection({ state, roundTrip }) {
  const indicator = byId("connection");
  indicator.dataset.state = state;
  const labels = {
    connecting: gettext("Connecting…"),
    open: roundTrip === null ? gettext("Connected") : gettext("%(roundTrip)s ms", { roundTrip }),
    lost: gettext("Reconnecting…"),
    stopped: gettext("Disconnected"),
  };
  setText(indicator, labels[state]);
  indicator.title = state === "open" ? gettext("Round trip to the server") : "";

  byId("connection-lost").hidden = state !== "lost";
}

/**
 * Explains why the socket has closed for good, if it has.
 * @param {Pick<Connection<unknown>, "state" | "stoppedBy" | "closeError">} connection
 * @param {RoomState} state
 */
export function showCloseReason(connection, state) {
  const { stoppedBy, closeError } = connection;
  const overlay = byId("stopped");
  overlay.hidden = connection.state !== "stopped";
  if (overlay.hidden) return;
  byId("toast").hidden = true;
  overlay.classList.toggle("beside", state.match.result !== null && stoppedBy !== REPLACED);
  const [heading, advice] = explainClose(stoppedBy, closeError);
  setText(byId("stopped-heading"), heading);
  setText(byId("stopped-advice"), advice);
  byId("take-over").hidden = stoppedBy !== REPLACED;
  byId("log-in-again").hidden = closeError?.code !== "login_ended";
  byId("watch-instead").hidden = closeError?.code !== "room_locked";
  byId("stopped-hall").hidden = state.controls.hall || state.inEvent;
}

/**
 * @param {number} closeCode
 * @param {ErrorMessage | null} error what the server sent before it closed the socket
 */
function explainClose(closeCode, error) {
  const message = error ? messageText(error) : "";
  if (closeCode === REPLACED) {
    return [
      gettext("This room was opened in another tab"),
      gettext("You play from there now. Nothing was lost."),
    ];
  }
  switch (error?.code) {
    case "login_ended":
      return [
        gettext("Your login has ended"),
        gettext("You logged out, your password changed, or your account was closed."),
      ];
    case "removed":
      return [gettext("You can’t stay in this room"), message];
    case "room_locked":
      return [gettext("This room is locked"), message];
    case "called_off":
      return [
        gettext("The match was called off"),
        error.key === "called_off" ? gettext("Not everybody came to play.") : message,
      ];
    case "challenge_ended":
      return [message, gettext("No match was played, and it counts for nobody.")];
    case "room_closed":
      return [gettext("This room has closed"), message];
  }
  return closeCode === FORBIDDEN
    ? [gettext("You can’t stay in this room"), message]
    : [gettext("This room has closed"), gettext("Find another in the hall, or open your own.")];
}
