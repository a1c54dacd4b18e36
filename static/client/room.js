// The room page: joins the socket to the board, the panels and the controls.

import { Board } from "./board.js";
import { Connection } from "./connection.js";
import { byId, element, pageData } from "./dom.js";
import { Feed } from "./feed.js";
import { offerInvitations } from "./invite.js";
import { countDown, showConnection, toast } from "./notices.js";
import { controls, showPlay, showRoom } from "./panels.js";
import { Sounds } from "./sounds.js";
import { gettext } from "./text.js";
import { Visit } from "./visit.js";
import { cause, roomNews, verdict } from "./wording.js";

/** @import { Frame, Result, Room, RoomMessage, RoomSetup } from "./types.js" */

/** @type {RoomSetup} */
const setup = pageData("setup");
const visit = new Visit(setup);
const feed = new Feed(byId("feed"));
const sounds = new Sounds(byId("mute"));
const resignation = /** @type {HTMLDialogElement} */ (byId("resignation"));
const board = new Board(byId("stage"), await import(setup.game.renderer), {
  get active() {
    return visit.active;
  },
  act,
  tell: (text) => feed.tell(text),
  play: (sound) => sounds.play(sound),
});
/** @type {Connection<RoomMessage>} */
const connection = new Connection(setup.socket, receive, connectionChanged);

let seq = 0;
let arriving = !setup.watching; // until the page has had a seat, or has been told there is none

offerInvitations();
for (const type of ["sit", "stand", "ready"]) {
  for (const button of controls(type)) {
    button.addEventListener("click", () => connection.send({ type }));
  }
}
for (const button of controls("resign")) {
  button.addEventListener("click", () => resignation.showModal());
}
byId("resign").addEventListener("click", () => connection.send({ type: "resign" }));
byId("take-over").addEventListener("click", () => {
  connection.open();
  byId("stage").focus();
});
connection.open();

/** @param {string} action */
function act(action) {
  const { frame } = visit.match;
  if (!visit.active || !frame) return 0;
  if ("tick" in frame) return connection.send({ type: "act", action, seq: seq + 1 }) ? ++seq : 0;
  connection.send({ type: "act", action, turn: frame.turn, match: frame.match });
  return 0;
}

/** @param {RoomMessage} message */
function receive(message) {
  switch (message.type) {
    case "welcome":
      visit.name = message.name;
      break;
    case "room":
      roomChanged(message);
      break;
    case "frame":
      frameCame(message);
      break;
    case "result":
      matchEnded(message);
      break;
    case "error":
      arriving = false;
      toast(message.message);
      draw(); // a renderer may be waiting for the answer to a move
      break;
  }
}

function connectionChanged() {
  showConnection(connection);
  if (connection.state === "open") return;
  seq = 0;
  if (!visit.current) return;
  visit.current = false;
  countDown(null, sounds);
  draw();
  show();
}

/** @param {Room} room */
function roomChanged(room) {
  const { room: before, current, match, active } = visit;
  const { seat } = match;
  visit.takeRoom(room);
  if (current) for (const news of roomNews(before, room, setup.game.dropIn)) feed.tell(news);
  else if (arriving) arrive();
  if (visit.own) arriving = false;

  if (match !== visit.match || seat !== match.seat || active !== visit.active || room.preview) {
    draw();
  }
  countDown(room.starts_in, sounds);
  show();
}

function arrive() {
  if (visit.controls.sit) {
    connection.send({ type: "sit" });
    return;
  }
  arriving = false;
  if (visit.own || visit.name === null) return;
  toast(
    visit.full
      ? gettext("This room is full, so you are watching.")
      : gettext("A match is on, so you are watching until it ends."),
  );
}

/** @param {Frame} frame */
function frameCame(frame) {
  const { ownTurn } = visit;
  if (!visit.takeFrame(frame)) return;
  draw();
  showPlay(visit);
  if (visit.ownTurn && !ownTurn) sounds.play("turn");
}

/** @param {Result} result */
function matchEnded(result) {
  const { match } = visit;
  const witnessed = match.frame !== null;
  if (!visit.takeResult(result)) return;
  draw();
  show();
  if (!witnessed) return;

  const { heading, won } = verdict(result, match.seat);
  const lost = result.standings.some(({ seat, rank }) => seat === match.seat && rank > 1);
  if (match.seat !== null) sounds.play(won ? "win" : lost ? "lose" : "turn");
  if (setup.game.dropIn) {
    // The next round starts at once, so the result has no panel to stay in.
    toast(heading);
    const link = element("a", { href: matchPage(), target: "_blank" }, gettext("Standings"));
    feed.tell(element("b", {}, heading), " ", link);
  } else feed.tell(element("b", {}, heading), " ", cause(result));
}

function draw() {
  const { match } = visit;
  if (match.frame) match.summary = board.draw(match, match.frame);
  else if (!visit.running) board.clear();
}

function show() {
  showRoom(visit, matchPage());
  // Left open, the question would come to be about the next match.
  if (!visit.controls.resign) resignation.close();
}

function matchPage() {
  return setup.matchPage.replace("ID", visit.match.id ?? "");
}
