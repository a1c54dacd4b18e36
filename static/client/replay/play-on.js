// Opens the dialog with which to play on from the frame that a replay shows.

import { byId, dialog, element, setText, setUpDialogs } from "../shared/dom.js";
import { gettext, shownName } from "../shared/text.js";
import { swatch } from "./review-graph.js";

/** @import { Frame, Player, TurnFrame } from "../types.js" */
/** @import { Playback } from "./playback.js" */
/** @import { Replay } from "./types.js" */

/**
 * @param {Replay} replay
 * @param {Playback} playback
 * @param {(error: unknown) => void} failed called if a frame cannot be fetched
 */
export async function setUpPlayOn({ frames, players }, playback, failed) {
  const button = document.getElementById("play-on-button");
  if (!button || (await frames.findBackFrom(playback.last, isPlayable)) < 0) return;
  setUpDialogs();
  button.removeAttribute("disabled");
  button.addEventListener("click", () =>
    fillDialog().catch((error) => {
      dialog("play-on").close();
      failed(error);
    }),
  );

  async function fillDialog() {
    playback.pause();
    // The form cannot be sent with the turn from an earlier time while the frame is being fetched.
    const field = /** @type {HTMLInputElement} */ (byId("play-on-turn"));
    field.value = "";
    // A replay opens on its last frame, from which play cannot go on.
    const index = await frames.findBackFrom(playback.index, isPlayable);
    const { turn, waiting_on } = /** @type {TurnFrame} */ (await frames.fetch(index));
    playback.seek(index);
    byId("play-on-secrets").hidden = !frames.hasSecrets;
    // The Back button then returns to this position, from which to try another line.
    const address = new URLSearchParams(location.hash.slice(1));
    address.set("frame", String(index));
    history.replaceState(null, "", `#${address}`);

    const title = turn
      ? gettext("Play on after move %(number)s", { number: turn })
      : gettext("Play on from the start");
    setText(byId("play-on-title"), title);
    field.value = String(turn);
    const chosen = waiting_on[0] ?? players[0].seat;
    byId("play-on-sides").replaceChildren(...players.map((each) => side(each, chosen)));
    /** @type {HTMLElement} */ (dialog("play-on").querySelector(":checked")).focus();
  }
}

/** @param {Frame} frame */
function isPlayable(frame) {
  return "turn" in frame && (frame.waiting_on.length > 0 || frame.deadline !== undefined);
}

/**
 * @param {Player} player
 * @param {number} chosen
 */
function side(player, chosen) {
  const { seat, name } = player;
  const choice = element("input", { type: "radio", name: "seat", value: String(seat) });
  choice.checked = seat === chosen;
  return element(
    "label",
    { class: "button radio-card" },
    choice,
    swatch(player),
    element("bdi", {}, shownName(name)),
  );
}
