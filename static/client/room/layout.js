// Tells the room's style sheets what they choose a layout by: the board's size, the phase, the
// number of players and the buttons that are shown.

import { byId, classWhileFilled, classWhileHas } from "../shared/dom.js";
import { measure } from "../shared/measure.js";
import { markRowCount } from "../shared/scoreboard.js";

/** @import { RoomState } from "./state.js" */

export function setUpLayout() {
  measure(byId("board"), {
    "small-board": (width, height) => width < 34 || height < 32,
    "low-board": (_, height) => height < 25,
    "tall-board": (width, height) => width <= height,
  });
  for (const row of document.querySelectorAll(".controls, .next-steps, #stopped .buttons")) {
    classWhileFilled(row);
  }
  classWhileHas(byId("result"), "has-links", "a + a:not([hidden])");
}

/** @param {RoomState} state */
export function showLayout(state) {
  const room = byId("room");
  // A result has the same layout wherever it is shown.
  const phase = state.endedMatch ? "finished" : state.room.phase;
  room.dataset.phase = phase;
  room.classList.toggle("locked", state.room.locked);
  room.classList.toggle("ended", state.ended);
  room.classList.toggle("offers-hall", state.controls.hall);
  document.body.classList.toggle(
    "room-running",
    ["countdown", "playing", "paused"].includes(phase),
  );
  document.body.classList.toggle("room-playing", phase === "playing");
}

/** @param {number} rows the scoreboard's */
export function showRowCount(rows) {
  markRowCount(byId("room"), rows);
  // The projector view has up to three columns. A drop-in round's standings also list those who
  // left, so they can be very long.
  const columns = rows < 17 ? 1 : rows < 45 ? 2 : 3;
  byId("scoreboard").style.setProperty("--lines-of-scores", String(Math.ceil(rows / columns) || 1));
}
