// The queue page's script. It waits for a match and then goes to its room.

import { Connection, REPLACED } from "../shared/connection.js";
import { byId, classWhileFilled, loadedFromHistory, setText } from "../shared/dom.js";
import { gettext, messageText, ngettext } from "../shared/text.js";
import { minutesAndSeconds } from "../shared/time.js";

/** @import { QueueMessage, Waiting } from "../types.js" */

const TIMER_STEP_MS = 250;

const panel = byId("queue");
const cancel = byId("cancel");
const rejoin = byId("rejoin");
/** @type {Connection<QueueMessage>} */
const connection = new Connection(panel.dataset.socket ?? "", receive, show);
/** @type {Waiting | null} */
let waiting = null;
let joinedAt = 0;

rejoin.addEventListener("click", () => {
  join();
  cancel.focus();
});
for (const button of byId("offer").querySelectorAll("button")) {
  button.addEventListener("click", () => connection.send({ type: "add_bot", level: button.value }));
}
classWhileFilled(byId("notices"));
setInterval(showTimeWaited, TIMER_STEP_MS);

// Arriving by the Back or Forward button does not join the queue, as the user did not ask to play.
addEventListener("pagehide", () => connection.stop());
if (loadedFromHistory()) connection.stop();
else join();

function join() {
  joinedAt = performance.now();
  showTimeWaited();
  connection.open();
}

/** @param {QueueMessage} message */
function receive(message) {
  switch (message.type) {
    case "waiting":
      waiting = message;
      byId("refusal").hidden = true;
      show();
      break;
    case "matched":
      location.replace(message.url);
      break;
    case "error":
      byId("refusal").hidden = false;
      setText(byId("refusal"), messageText(message));
      break;
  }
}

function show() {
  const { state, stoppedBy } = connection;
  if (state !== "open") waiting = null;
  const [heading, advice] = statusText();
  setText(byId("queue-heading"), heading);
  setText(byId("queue-advice"), advice);
  byId("full").hidden = !waiting?.full;
  byId("offer").hidden = !waiting?.offer_bot || waiting.full;

  const hasMatch = connection.closeError?.code === "match_is_on";
  const stopped = state === "stopped";
  byId("waited").hidden = stopped;
  rejoin.hidden = !stopped || !([0, REPLACED].includes(stoppedBy) || hasMatch);
  setText(rejoin, stoppedBy === REPLACED ? gettext("Wait here") : gettext("Join the queue"));
  setText(cancel, stopped ? gettext("Back to the hall") : gettext("Cancel"));
}

function statusText() {
  const { state, stoppedBy, closeError } = connection;
  if (state === "lost") return [gettext("Reconnecting…"), gettext("The connection was lost.")];
  if (stoppedBy === REPLACED) {
    return [gettext("You are waiting in another tab"), gettext("Your match will open there.")];
  }
  if (state === "stopped") {
    return [gettext("You are not in the queue"), closeError ? messageText(closeError) : ""];
  }
  if (!waiting) return [gettext("Joining the queue…"), ""];
  const others =
    waiting.players > 1
      ? ngettext("%(count)s person is waiting.", "%(count)s people are waiting.", waiting.players)
      : gettext("Only you are waiting so far.");
  return [gettext("Looking for a match…"), others];
}

function showTimeWaited() {
  setText(byId("waited"), minutesAndSeconds(Math.floor((performance.now() - joinedAt) / 1000)));
}
