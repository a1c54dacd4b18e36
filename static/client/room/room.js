// The room page: joins the socket to the board, the panels and the controls.

import { showNotice } from "../shared/banner.js";
import { Connection } from "../shared/connection.js";
import { dialog, offerDialogs } from "../shared/dialogs.js";
import { byId, element, pageData } from "../shared/dom.js";
import { Board } from "../shared/game-view.js";
import { Sounds } from "../shared/sounds.js";
import { gettext } from "../shared/text.js";
import { Chat } from "./chat.js";
import { Composer } from "./chat-input.js";
import { showFarewell } from "./farewell.js";
import { Feed } from "./feed.js";
import { offerInvitations } from "./invite.js";
import { countDown, showConnection, toast } from "./overlays.js";
import { Owner } from "./owner-controls.js";
import { controls, showPlay, showRating, showRoom } from "./panels.js";
import { offerProjector } from "./projector.js";
import { ratingChange } from "./rating.js";
import { cause, roomNews, verdict } from "./sentences.js";
import { Visit } from "./state.js";

/** @import { Frame, Result, Room, RoomMessage, RoomSetup } from "../types.js" */

/** @type {RoomSetup} */
const setup = pageData("setup");
const visit = new Visit(setup);
const feed = new Feed(byId("feed"));
const sounds = new Sounds(byId("mute"));
const resignation = dialog("resignation");
const owner = new Owner(visit, send);
const chat = new Chat(visit, owner);
const composer = setup.watching ? null : new Composer(visit, send, setup.chatLimit);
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
let arriving = setup.wantsSeat; // until the page has had a seat, or has been told there is none
/** Where to go once the seat is given up. @type {(() => void) | null} */
let goOn = null;

offerDialogs();
offerInvitations();
if (setup.watching) offerProjector();
for (const link of [...controls("again"), ...controls("hall")]) {
  link.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return; // it opens in another tab
    event.preventDefault();
    leave(() => location.replace(link.getAttribute("href") ?? ""));
  });
}
byId("computer").addEventListener("submit", (event) => {
  event.preventDefault();
  leave(() => /** @type {HTMLFormElement} */ (event.target).submit());
});
for (const type of ["sit", "stand", "ready"]) {
  for (const button of controls(type)) {
    button.addEventListener("click", () => send({ type }));
  }
}
for (const button of controls("resign")) {
  button.addEventListener("click", () => resignation.showModal());
}
byId("resign").addEventListener("click", () => send({ type: "resign" }));
byId("take-over").addEventListener("click", () => {
  connection.open();
  byId("stage").focus();
});
// A page that was left by a button has stopped its socket, so the Back button starts it afresh.
addEventListener("pageshow", (event) => event.persisted && goOn && location.reload());
connection.open();

/** @param {object} message */
function send(message) {
  return connection.send(message);
}

/**
 * Gives the seat up first, or the others would wait a minute for a rematch.
 * @param {() => void} next
 */
function leave(next) {
  if (visit.own && visit.heard && send({ type: "stand" })) goOn = next;
  else next();
}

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
    case "chat":
      chat.hear(message);
      composer?.hear(message);
      break;
    case "notice":
      showNotice(message.text);
      break;
    case "outage":
      visit.takeOutage(message.message);
      countDown(null, sounds);
      draw();
      show();
      break;
    case "error":
      if (composer?.refused(message) || owner.refused(message)) break;
      arriving = false;
      toast(message.message);
      draw(); // a renderer may be waiting for the answer to a move
      break;
  }
}

function connectionChanged() {
  showConnection(connection);
  if (connection.state === "open") return;
  const why = connection.farewell?.code;
  if (goOn) return goOn();
  if (why === "called_off" && visit.own) return location.replace(setup.afterCallOff);
  // It closed while this page was loading or cut off. The server knows who goes back to the queue.
  if (why === "no_such_room" && visit.room.reserved && !setup.watching) return location.reload();

  seq = 0;
  composer?.cutOff();
  showNotice("");
  if (connection.state === "stopped") visit.end();
  else visit.ended = false;
  visit.current = false;
  visit.outage = "";
  countDown(null, sounds);
  draw();
  show();
}

/** @param {Room} room */
function roomChanged(room) {
  const { room: before, current, match, active } = visit;
  const { seat } = match;
  visit.takeRoom(room);
  if (goOn && !visit.own) return connection.stop(); // before a room of bots says that it closes
  if (match !== visit.match) showRating(null);
  if (current) for (const news of roomNews(before, room, setup.game.dropIn)) feed.tell(news);
  else if (arriving) arrive();
  if (visit.own) arriving = false;

  if (match !== visit.match || seat !== match.seat || active !== visit.active || room.preview) {
    draw();
  }
  countDown(room.starts_in, sounds);
  show();
  if (visit.own && visit.running && (room.phase !== before.phase || !current)) bringToTheBoard();
}

/** A match is starting or going on, and its clock will not wait. */
function bringToTheBoard() {
  if (!setup.game.dropIn) for (const name of ["invitation", "seating"]) dialog(name).close();
  if (document.activeElement === document.body) byId("stage").focus();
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
  if (visit.room.owner === null && !setup.game.dropIn) rate(); // only the queue's matches count
  if (!witnessed) return;

  const { heading, won } = verdict(result, match.seat);
  const lost = result.standings.some(({ seat, rank }) => seat === match.seat && rank > 1);
  if (match.seat !== null) sounds.play(won ? "win" : lost ? "lose" : "turn");
  if (setup.game.dropIn) {
    // The next round starts at once, so the result has no panel to stay in.
    toast(heading);
  }
  // In another tab, which keeps the seat. In the feed, as a newcomer's arrival clears the panel.
  const link = element("a", { href: matchPage(), target: "_blank" }, gettext("Standings"));
  const why = setup.game.dropIn ? [] : [cause(result), " "];
  feed.tell(element("b", {}, heading), " ", ...why, link);
}

async function rate() {
  const { match } = visit;
  if (match.id === null || match.seat === null) return;
  const change = await ratingChange(match.id, match.seat);
  if (match === visit.match) showRating(change);
}

function draw() {
  const { match } = visit;
  if (match.frame) match.summary = board.draw(match, match.frame);
  else if (!visit.running) board.clear();
}

function show() {
  const focused = document.activeElement;
  showRoom(visit, matchPage());
  owner.showSeats();
  showFarewell(connection, visit);
  // A keyboard's user would be sent back to the top of the page by a button that vanished.
  if (focused && (!focused.isConnected || focused.closest("[hidden]"))) byId("stage").focus();
  // Left open, the question would come to be about the next match.
  if (!visit.controls.resign) resignation.close();
  if (!visit.owns) dialog("seating").close();
}

function matchPage() {
  return setup.matchPage.replace("ID", visit.match.id ?? "");
}
