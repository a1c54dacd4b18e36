// The big screen's script. It follows the event, and decides which scene is shown.

import { Connection, FORBIDDEN } from "../../shared/connection.js";
import { byId, pageData, setText } from "../../shared/dom.js";
import { latinKey } from "../../shared/latin-key.js";
import { gettext } from "../../shared/text.js";
import { setUpFullScreen, toggleFullScreen } from "./full-screen.js";
import { showNames, showPodium } from "./names.js";
import { Pager } from "./pager.js";
import { showResults } from "./results.js";
import { notesText, statusText } from "./sentences.js";
import { RESULT_MS, Wall } from "./wall.js";

/** @import { EventMessage, EventSummary } from "../types.js" */
/** @import { Scene, ScreenSetup } from "./types.js" */

/** @type {ScreenSetup} */
const setup = pageData("setup");
const pager = new Pager(show);
const wall = new Wall(byId("boards"), pager, show);
/** @type {Connection<EventMessage>} */
const connection = new Connection(setup.socket, receive, connectionChanged);

/** @type {EventSummary | null} */
let event = null;
/** @type {Scene | null} */
let scene = null;
/** This runs while the boards of a round that has ended are still shown. */
let lastBoardTimer = 0;

setUpFullScreen(byId("full-screen"));
addEventListener("keydown", pressed);
connection.open();

/** @param {EventMessage} message */
function receive(message) {
  if (message.type !== "event") return;
  event = message;
  const round = event.rounds.at(-1);
  // The server has been restarted with a game that this page does not know.
  if (round && !setup.games[round.game] && round.round > setup.round) return location.reload();
  if (scene === "round" && sceneOf(event) !== "round") {
    lastBoardTimer ||= setTimeout(changeScene, RESULT_MS);
    show();
  } else changeScene();
}

function connectionChanged() {
  // After a logout in this browser, the screen goes on as a stranger's.
  if (connection.stoppedBy === FORBIDDEN) return connection.open();
  const troubles = {
    connecting: "",
    open: "",
    lost: gettext("Connection lost. Reconnecting…"),
    stopped: gettext("This event has been deleted."),
  };
  setText(byId("trouble"), troubles[connection.state]);
}

/**
 * A pause is not a scene, as it covers whichever one is shown.
 * @param {EventSummary} event
 * @returns {Scene}
 */
function sceneOf({ rounds, state }) {
  if (rounds.at(-1)?.rooms.some(({ stage }) => stage !== "ended")) return "round";
  if (!rounds.length) return "gathering";
  return state === "finished" ? "podium" : "standings";
}

function changeScene() {
  clearTimeout(lastBoardTimer);
  lastBoardTimer = 0;
  const next = event && sceneOf(event);
  if (next !== scene) pager.restart();
  scene = next;
  show();
}

function show() {
  if (!event || !scene) return;
  const round = event.rounds.at(-1);
  const game = round && setup.games[round.game];
  const mayJoin = !event.locked && event.state !== "finished";
  byId("scene").dataset.scene = scene;
  byId("join").hidden = !mayJoin || scene !== "gathering";
  byId("latecomers").hidden = !mayJoin || scene === "gathering";
  byId("pause").hidden = event.pause === null;
  setText(byId("pause-message"), event.pause ?? "");
  setText(byId("title"), event.title);
  setText(byId("status"), statusText(event, scene, game?.title));
  setText(byId("notes"), notesText(event, scene));

  const boards = wall.show(scene === "round" ? round : undefined, game);
  const onPodium = showPodium(scene === "podium" ? event.standings : [], pager);
  const names = showNames(event, scene, onPodium, pager);
  showResults(event, scene, boards.items, pager);
  setText(byId("page"), scene === "round" ? boards.label : names.label);
}

/** @param {KeyboardEvent} press */
function pressed(press) {
  if (press.ctrlKey || press.metaKey || press.altKey) return;
  const forwards = document.dir === "rtl" ? -1 : 1;
  const step = (/** @type {number} */ by) => (scene === "round" ? wall.step(by) : pager.turn(by));
  /** @type {Record<string, (() => void) | undefined>} */
  const actions = {
    ArrowRight: () => step(forwards),
    ArrowLeft: () => step(-forwards),
    PageDown: () => pager.turn(1),
    PageUp: () => pager.turn(-1),
    Escape: () => wall.choose(null),
    f: toggleFullScreen,
  };
  const action = actions[latinKey(press)];
  if (!action) return;
  press.preventDefault();
  action();
}
