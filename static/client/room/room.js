// The room page's script. It connects the socket to the board, the panels and the controls.

import { Connection, REPLACED } from "../shared/connection.js";
import { byId, dialog, element, pageData, setUpDialogs } from "../shared/dom.js";
import { GameView, undoneTurns } from "../shared/game-view.js";
import { Sounds } from "../shared/sounds.js";
import { gettext, messageText } from "../shared/text.js";
import { Chat } from "./chat.js";
import { ChatInput } from "./chat-input.js";
import { EventMatch } from "./event-match.js";
import { Feed } from "./feed.js";
import { HeldControls } from "./held-controls.js";
import { setUpInvitations } from "./invite.js";
import { setUpLayout } from "./layout.js";
import { countDown, showCloseReason, showConnection, toast } from "./overlays.js";
import { OwnerControls } from "./owner-controls.js";
import { controls, fetchLastSecret, fetchRatingChange, showFrame, showRoom } from "./panels.js";
import { setUpProjector } from "./projector.js";
import { Proposals } from "./proposals.js";
import { ownerChanges, podium, resultHeading, resultReason, roomChanges } from "./sentences.js";
import { RoomState } from "./state.js";
import { TeamChoice } from "./team-choice.js";

/** @import { ErrorMessage, Frame, LastRound, Result, Room, RoomMessage, RoomSetup } from "../types.js" */

const STANDINGS_MS = 15_000;
// An input that was on its way as the match ended or paused, or as its player left, is refused with
// one of these keys. The page already shows what happened.
const TOO_LATE = [
  "no_match",
  "match_over",
  "left_match",
  "only_watching",
  "no_match_to_resign",
  "no_proposal",
  "proposal_too_late",
  "paused",
];

/** @type {RoomSetup} */
const setup = pageData("setup");
const state = new RoomState(setup);
const feed = new Feed(byId("feed"));
const sounds = new Sounds(byId("mute"));
const resignation = dialog("resignation");
const held = new HeldControls();
const owner = new OwnerControls(state, request);
const proposals = new Proposals(state, send);
const teamChoice = setup.teamChoice ? new TeamChoice(state, owner, request) : null;
const chat = new Chat(state, owner);
const chatInput = setup.watching ? null : new ChatInput(state, send, setup.chatLimit);
const eventMatch = setup.event && new EventMatch(state, setup.event.returnTo);
const gameView = new GameView(byId("stage"), await import(setup.game.renderer), {
  get active() {
    return state.active;
  },
  act,
  tell: (text) => feed.add(text),
  play: (sound) => sounds.play(sound),
});
/** @type {Connection<RoomMessage>} */
const connection = new Connection(setup.socket, receive, connectionChanged);

let seq = 0;
let standingsTimer = 0;
// True until the page has had a seat, or has learnt that it cannot have one.
let seekingSeat = setup.wantsSeat;
/** The navigation to carry out once the seat is given up. @type {(() => void) | null} */
let afterLeaving = null;

setUpLayout();
setUpDialogs();
setUpInvitations();
if (setup.watching) {
  setUpProjector(state, () => {
    gameView.setBigScreen(state.projecting);
    draw();
    show();
  });
}
for (const link of ["again", "hall", "challenge"].flatMap((name) => [...controls(name)])) {
  link.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return; // The link opens in another tab.
    event.preventDefault();
    leave(() => location.replace(link.getAttribute("href") ?? ""));
  });
}
byId("computer").addEventListener("submit", (event) => {
  event.preventDefault();
  leave(() => /** @type {HTMLFormElement} */ (event.target).submit());
});
for (const type of ["sit", "stand", "ready", "start"]) {
  for (const button of controls(type)) {
    button.addEventListener("click", () => request({ type }));
  }
}
for (const button of controls("resign")) {
  button.addEventListener("click", () =>
    setup.movesFor ? request({ type: "resign" }) : resignation.showModal(),
  );
}
byId("resign").addEventListener("click", () => request({ type: "resign" }));
byId("take-over").addEventListener("click", () => {
  connection.open();
  byId("stage").focus();
});
// A page that was left through `leave` has stopped its socket, so it reloads if the Back button
// returns to it.
addEventListener("pageshow", (event) => event.persisted && afterLeaving && location.reload());
connection.open();

/** @param {object} message */
function send(message) {
  return connection.send(message);
}

/**
 * Sends what a click asked for. The room answers each such request with `room` or `error`.
 * @param {object} message
 */
function request(message) {
  const sent = send(message);
  if (sent) held.hold();
  return sent;
}

/**
 * Gives up the seat before navigating, so that the others do not wait a minute for a rematch.
 * @param {() => void} next
 */
function leave(next) {
  if (state.ownSeat && state.reachable && request({ type: "stand" })) afterLeaving = next;
  else next();
}

/** @param {string} action */
function act(action) {
  const { frame } = state.match;
  if (!state.active || !frame) return 0;
  if ("tick" in frame) return connection.send({ type: "act", action, seq: seq + 1 }) ? ++seq : 0;
  connection.send({ type: "act", action, turn: frame.turn, match: frame.match });
  state.noteAction(action, frame);
  return 0;
}

/** @param {RoomMessage} message */
function receive(message) {
  if (message.type === "room" || message.type === "error") held.release();
  switch (message.type) {
    case "welcome":
      state.name = message.name;
      break;
    case "room":
      roomChanged(message);
      break;
    case "frame":
      frameReceived(message);
      break;
    case "result":
      matchEnded(message);
      break;
    case "chat":
      chat.receive(message);
      chatInput?.receive(message);
      break;
    case "outage":
      state.applyOutage(messageText(message));
      countDown(null, sounds);
      draw();
      show();
      break;
    case "error":
      refused(message);
      break;
  }
}

/** @param {ErrorMessage} error */
function refused(error) {
  if (chatInput?.showError(error)) return;
  seekingSeat = false;
  state.noteRefusal();
  const shown = gameView.refused(messageText(error)) || TOO_LATE.includes(error.key ?? "");
  if (!shown && !owner.showError(error)) toast(messageText(error));
  draw(); // Drawing again resets a renderer that is waiting for the answer to a move.
}

function connectionChanged() {
  showConnection(connection);
  if (connection.state === "open") return;
  const why = connection.closeError?.code;
  if (afterLeaving) return afterLeaving();
  // A player who never moved may have walked away, and would only hold up the next rival too.
  const idle = connection.closeError?.key === "no_first_move";
  if (why === "called_off" && state.ownSeat && !idle && setup.afterCallOff) {
    return location.replace(setup.afterCallOff);
  }
  // The reserved room closed while this page was loading or disconnected. A reload lets the server
  // decide whether this player goes back to the queue.
  if (why === "no_such_room" && state.room.reserved && !setup.watching) return location.reload();

  seq = 0;
  held.release();
  chatInput?.giveBackUnanswered();
  if (connection.state === "stopped") state.end();
  else state.ended = false;
  state.synced = false;
  state.outage = "";
  countDown(null, sounds);
  draw();
  show();
}

/** @param {Room} room */
function roomChanged(room) {
  const { room: before, synced, match, active } = state;
  const { seat } = match;
  state.applyRoom(room);
  // Stop now, so that a room with only bots left cannot show this page its closing message.
  if (afterLeaving && !state.ownSeat) return connection.stop();
  if (synced) announceChanges(before);
  else if (seekingSeat) sitOrWatch();
  if (state.ownSeat) seekingSeat = false;
  if (room.last_round) recallLastRound(room.last_round);

  if (match !== state.match || seat !== match.seat || active !== state.active || room.preview) {
    draw();
  }
  countDown(room.starts_in, sounds);
  show();
  const isNewBoard = room.phase !== before.phase || !synced || seat !== match.seat;
  if (state.ownSeat && state.running && isNewBoard) focusBoard();
}

/** @param {Room} before */
function announceChanges(before) {
  for (const change of roomChanges(before, state.room, setup.game.dropIn)) feed.add(change);
  for (const { sentence, asks } of proposals.changes(before)) {
    feed.add(sentence);
    if (asks) sounds.play("count");
  }
  // These are also shown over the board, because a result or the projector view hides the feed.
  const changes = [...ownerChanges(before, state)];
  for (const change of changes) feed.add(change);
  if (changes.length) toast(changes.join(" "));
}

/** Closes dialogs and focuses the board, because the player's clock is about to run. */
function focusBoard() {
  if (!setup.game.dropIn) for (const name of ["invitation", "seating"]) dialog(name).close();
  if (document.activeElement === document.body) byId("stage").focus();
}

function sitOrWatch() {
  if (state.controls.sit) {
    connection.send({ type: "sit" });
    return;
  }
  seekingSeat = false;
  if (state.ownSeat || state.name === null || state.room.reserved || eventMatch) return;
  toast(
    state.full
      ? gettext("This room is full, so you are watching.")
      : gettext("A match is on, so you are watching until it ends."),
  );
}

/** @param {Frame} frame */
function frameReceived(frame) {
  const { ownTurn } = state;
  const before = state.match.frame;
  if (!state.applyFrame(frame)) return;
  draw();
  if (before && undoneTurns(frame) > undoneTurns(before)) {
    feed.add(gettext("The move was taken back."));
    if (state.active) focusBoard(); // The new renderer has replaced whatever had the focus.
  }
  showFrame(state);
  if (state.ownTurn && !ownTurn) sounds.play("turn");
}

/** @param {Result} result */
function matchEnded(result) {
  const { match } = state;
  const sawPlay = match.frame !== null;
  const isNew = state.applyResult(result);
  loadRating();
  if (!isNew) return;
  loadSecret();
  if (setup.game.dropIn && sawPlay) keepStandings(STANDINGS_MS);
  draw();
  show();
  if (!sawPlay) return;

  const { won } = resultHeading(result, match.seat);
  const lost = result.standings.some(({ seat, rank }) => seat === match.seat && rank > 1);
  if (match.seat !== null) sounds.play(won ? "win" : lost ? "lose" : "turn");
  announceResult(result, match.seat);
}

/**
 * Shows a drop-in round that ended before this page was loaded, or while it was disconnected.
 * @param {LastRound} round
 */
function recallLastRound(round) {
  const match = state.applyLastRound(round);
  // Somebody who has only just come to play needs the present scores more.
  if (!match || (match.seat === null && setup.wantsSeat)) return;
  announceResult(round.result, match.seat);
  if (round.ended_ago < STANDINGS_MS) keepStandings(STANDINGS_MS - round.ended_ago);
}

/**
 * @param {Result} result
 * @param {number | null} seat
 */
function announceResult(result, seat) {
  const { heading } = resultHeading(result, seat);
  // The link opens in another tab, so that the player keeps the seat. It goes in the feed because
  // the result panel is cleared when the next match starts.
  const link = element(
    "a",
    { href: matchPage(result.match), target: "_blank" },
    gettext("Standings"),
  );
  const details = (setup.game.dropIn && podium(result, seat)) || resultReason(result, false);
  feed.add(element("b", {}, heading), " ", details, " ", result.stored ? link : "");
}

/**
 * A drop-in game's next round starts at once, but the scoreboard stays with the last a while.
 * @param {number} ms
 */
function keepStandings(ms) {
  state.showingLastRound = true;
  clearTimeout(standingsTimer);
  standingsTimer = setTimeout(() => {
    state.showingLastRound = false;
    show();
  }, ms);
}

async function loadRating() {
  const { match } = state;
  if (!match.result?.rated || match.seat === null) return;
  match.ratingChange ??= await fetchRatingChange(match.result.match, match.seat);
  show();
}

/** A result has only the public view, so a page that missed the last frame asks the replay. */
async function loadSecret() {
  const { match } = state;
  const { frame, result, seat } = match;
  if (!setup.game.secrets || setup.game.dropIn || !frame || !result || seat === null) return;
  if (frame.secret !== undefined) return;
  match.frame = { ...frame, secret: await fetchLastSecret(result.match, seat) };
  draw();
}

function draw() {
  const { match } = state;
  if (match.frame) match.summary = gameView.draw(match, match.frame);
  else if (!state.running) gameView.clear();
}

function show() {
  const focused = document.activeElement;
  showRoom(state, matchPage);
  owner.show();
  proposals.show();
  teamChoice?.show();
  chat.showMutes();
  showCloseReason(connection, state);
  eventMatch?.show(connection.stoppedBy === REPLACED);
  // If the focused button has just disappeared, a keyboard user would be sent to the top of the
  // page.
  if (focused && (!focused.isConnected || focused.closest("[hidden]"))) byId("stage").focus();
  // If the dialog stayed open after the match, confirming it would resign the next one.
  if (!state.controls.resign) resignation.close();
  if (!state.isOwner) for (const name of ["seating", "removal"]) dialog(name).close();
  if (state.ended) dialog("invitation").close();
}

/** @param {string} match */
function matchPage(match) {
  return setup.matchPage.replace("ID", match);
}
