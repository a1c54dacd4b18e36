// What appears over the board: passing remarks, the countdown and trouble with the connection.

import { byId, setText } from "../shared/dom.js";
import { gettext } from "../shared/text.js";

/** @import { Connection } from "../shared/connection.js" */
/** @import { Sounds } from "../shared/sounds.js" */

const TOAST_MS = 5000;
let toastTimer = 0;
let countdownTimer = 0;

/** @param {string} text */
export function toast(text) {
  const remark = byId("toast");
  remark.hidden = false;
  remark.textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => {
    remark.hidden = true;
  }, TOAST_MS);
}

/**
 * @param {number | null} milliseconds from now; null takes the countdown away
 * @param {Sounds} sounds
 */
export function countDown(milliseconds, sounds) {
  const digits = byId("countdown");
  clearTimeout(countdownTimer);
  digits.hidden = milliseconds === null;
  if (milliseconds === null) return setText(digits, "");
  const end = performance.now() + milliseconds;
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
  const signal = byId("connection");
  signal.dataset.state = state;
  const words = {
    connecting: gettext("Connecting…"),
    open: roundTrip === null ? gettext("Connected") : gettext("%(roundTrip)s ms", { roundTrip }),
    lost: gettext("Reconnecting…"),
    stopped: gettext("Disconnected"),
  };
  setText(signal, words[state]);
  signal.title = state === "open" ? gettext("Round trip to the server") : "";

  byId("interruption").hidden = state !== "lost";
}
