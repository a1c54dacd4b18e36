// Says why a room's socket has closed for good.

import { FORBIDDEN, REPLACED } from "../shared/connection.js";
import { byId, setText } from "../shared/dom.js";
import { gettext } from "../shared/text.js";

/** @import { Connection } from "../shared/connection.js" */
/** @import { Visit } from "./state.js" */

/**
 * @param {Pick<Connection<unknown>, "state" | "stoppedBy" | "farewell">} connection
 * @param {Visit} visit
 */
export function showFarewell({ state, stoppedBy, farewell }, visit) {
  const curtain = byId("stopped");
  curtain.hidden = state !== "stopped";
  if (curtain.hidden) return;
  byId("toast").hidden = true;
  curtain.classList.toggle("beside", visit.match.result !== null && stoppedBy !== REPLACED);
  const [heading, advice] = explain(stoppedBy, farewell?.code, farewell?.message);
  setText(byId("stopped-heading"), heading);
  setText(byId("stopped-advice"), advice);
  byId("take-over").hidden = stoppedBy !== REPLACED;
  byId("log-in-again").hidden = farewell?.code !== "login_ended";
  byId("stopped-hall").hidden = visit.controls.hall;
}

/**
 * @param {number} closeCode
 * @param {string} [cause] the code of the error that came before the close
 * @param {string} [message] and its words
 */
function explain(closeCode, cause, message = "") {
  if (closeCode === REPLACED) {
    return [
      gettext("This room was opened in another tab"),
      gettext("You play from there now. Nothing was lost."),
    ];
  }
  switch (cause) {
    case "login_ended":
      return [
        gettext("Your login has ended"),
        gettext("You logged out, your password changed, or your account was closed."),
      ];
    case "removed":
      return [gettext("You can’t stay in this room"), message];
    case "called_off":
      return [gettext("The match was called off"), gettext("Not everybody came to play.")];
    case "room_closed":
      return [gettext("This room has closed"), message];
  }
  return closeCode === FORBIDDEN
    ? [gettext("You can’t stay in this room"), message]
    : [gettext("This room has closed"), gettext("Find another in the hall, or open your own.")];
}
