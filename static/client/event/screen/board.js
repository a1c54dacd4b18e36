// A card on the big screen that watches one room at a time: its board, its players and its result.

import { scoreboardEntries, seatEntries } from "../../room/scoreboard-entries.js";
import { RoomState } from "../../room/state.js";
import { Connection, FORBIDDEN } from "../../shared/connection.js";
import { classWhileHas, element, setText } from "../../shared/dom.js";
import { GameView } from "../../shared/game-view.js";
import { measure } from "../../shared/measure.js";
import { Scoreboard } from "../../shared/scoreboard.js";
import { gettext, isolated, listed, messageText, ngettext, pgettext } from "../../shared/text.js";
import { minutesAndSeconds, secondsOn } from "../../shared/time.js";
import { pointsText } from "../points.js";
import { isCooperative, sidesOf, UNDECIDED } from "../sides.js";
import { placings } from "./results.js";

/** @import { Game, RoomMessage, ScoreboardEntry } from "../../types.js" */
/** @import { EventRoom } from "../types.js" */

const ONLY_WATCHING = { active: false, act: () => 0, tell() {}, play() {} };
const WATCHED_ROOM = {
  watching: true,
  reserved: true,
  teamChoice: false,
  movesFor: null,
  firstMoveMs: null,
  event: { returnTo: null },
};
const MOST_AWAITED_NAMES = 2;
const MOST_WINNERS_NAMED = 3;

export class Board {
  #id;
  #button = element("button");
  #status = element("span");
  #picture = element("img", { alt: "" });
  // The button covers the stage, and `inert` keeps the Tab key out of it.
  #stage = element("div", { class: "screen-stage", inert: "" });
  #caption = element("p", { class: "screen-caption" });
  #frame = element("div", { class: "screen-frame" }, this.#stage, this.#picture, this.#caption);
  #list = element("ol", { class: "scoreboard" });
  #scoreboard = new Scoreboard(this.#list);
  element = element(
    "article",
    { class: "screen-board" },
    element("h2", {}, this.#button, this.#status),
    this.#frame,
    this.#list,
  );
  /** @type {EventRoom | null} */
  #room = null;
  /** @type {RoomState | null} */
  #state = null;
  /** @type {Connection<RoomMessage> | null} */
  #connection = null;
  /** @type {GameView | null} */
  #view = null;
  #timeLeftTimer = 0;

  /**
   * @param {number} id differs from that of every other board
   * @param {(room: number) => void} clicked
   */
  constructor(id, clicked) {
    this.#id = id;
    measure(this.#frame);
    classWhileHas(this.element, "whole-screen", "[data-whole-screen]");
    this.#button.addEventListener("click", () => clicked(this.number));
  }

  /** The number of the room that is shown, or 0 if the board is free. */
  get number() {
    return this.#room?.room ?? 0;
  }

  /**
   * @param {EventRoom} room
   * @param {Game | undefined} game undefined if it is no longer installed
   * @param {boolean} large
   */
  show(room, game, large) {
    if (!this.#room) {
      this.#picture.hidden = !game;
      if (game) this.#picture.src = game.picture;
      if (game && room.socket) this.#watch(room.socket, game);
    }
    this.#room = room;
    setText(this.#button, gettext("Room %(room)s", { room: room.room }));
    this.#button.ariaPressed = String(large);
    this.#showPlayers();
  }

  close() {
    const [connection, view] = [this.#connection, this.#view];
    this.#room = this.#state = this.#connection = this.#view = null;
    connection?.stop();
    view?.clear();
  }

  /**
   * @param {string} socket
   * @param {Game} game
   */
  async #watch(socket, game) {
    const state = new RoomState({ game, ...WATCHED_ROOM });
    this.#state = state;
    this.#connection = new Connection(
      `${socket}?watch`,
      (message) => this.#receive(state, message),
      () => this.#connectionChanged(),
    );
    this.#connection.open();
    // Each board imports a copy of its own, as a renderer may keep its state in its module.
    const renderer = await import(`${game.renderer}#${this.#id}`).catch(async (error) => {
      // If the site has been upgraded since this page was loaded, its files have new addresses.
      const { status } = await fetch(game.renderer, { cache: "no-store" });
      if (status === 404) location.reload();
      throw error;
    });
    if (state !== this.#state) return;
    this.#view = new GameView(this.#stage, renderer, ONLY_WATCHING, { bigScreen: true });
    this.#draw(state);
  }

  /**
   * @param {RoomState} state
   * @param {RoomMessage} message
   */
  #receive(state, message) {
    if (message.type === "room") state.applyRoom(message);
    else if (message.type === "frame") state.applyFrame(message);
    else if (message.type === "outage") state.applyOutage(messageText(message));
    else if (message.type !== "result") return;
    // An event's room has only one match, so nothing more will come.
    else if (state.applyResult(message)) this.#connection?.stop();
    this.#draw(state);
  }

  #connectionChanged() {
    const [connection, state] = [this.#connection, this.#state];
    if (!connection || !state || connection.state === "open") return;
    const loggedOut = connection.closeError?.code === "login_ended";
    if (connection.stoppedBy === FORBIDDEN && loggedOut) return connection.open();
    // The clocks stand still for as long as the room cannot be heard.
    state.applyOutage(gettext("Not connected"));
    this.#showPlayers();
  }

  /** @param {RoomState} state */
  #draw({ match }) {
    try {
      if (match.frame && this.#view) match.summary = this.#view.draw(match, match.frame);
    } finally {
      this.#showPlayers();
    }
  }

  #showPlayers() {
    const [room, state] = [this.#room, this.#state];
    if (!room) return;
    const ended = room.stage === "ended";
    this.element.dataset.stage = room.stage;
    this.#scoreboard.show(ended ? finalEntries(room, state) : liveEntries(room, state));
    setText(this.#caption, ended ? outcomeText(room) : waitingText(state));
    this.#showTimeLeft();
  }

  #showTimeLeft() {
    const [room, state] = [this.#room, this.#state];
    clearTimeout(this.#timeLeftTimer);
    const clock = room?.stage === "playing" ? state?.match.timeLeft(state.ticking) : undefined;
    const seconds = clock ? secondsOn(clock) : 0;
    const timeLeft = clock ? minutesAndSeconds(seconds) : "";
    setText(this.#status, room?.corrected ? gettext("Corrected") : timeLeft);
    if (clock?.since && seconds > 0) {
      this.#timeLeftTimer = setTimeout(() => this.#showTimeLeft(), 1000 * (seconds % 1));
    }
  }
}

/**
 * @param {EventRoom} room
 * @param {RoomState | null} state
 * @returns {ScoreboardEntry[]}
 */
function liveEntries({ players }, state) {
  const entries = state && (state.running ? scoreboardEntries(state) : seatEntries(state));
  if (entries?.length) return entries;
  return players.map((name, seat) => ({ name, seat, colour: "transparent", own: false }));
}

/**
 * The event's points are shown beside the match's scores, as the host may have corrected them.
 * @param {EventRoom} room
 * @param {RoomState | null} state
 * @returns {ScoreboardEntry[]}
 */
function finalEntries(room, state) {
  const match = state?.match;
  return placings(room).map(({ name, seat, rank, forfeited, points }) => {
    const played = match?.result?.standings.find((each) => each.name === name);
    const note = forfeited ? gettext("forfeited") : isolated(`+${pointsText(points)}`);
    const colour = (played && match?.player(played.seat).colour) ?? "transparent";
    return { name, seat, rank, note, colour, score: played?.score, own: false, forfeited };
  });
}

/** @param {RoomState | null} state */
function waitingText(state) {
  if (state?.room.phase === "countdown") return gettext("Get ready…");
  if (state?.room.phase === "paused") return gettext("Paused until the players are back");
  if (!state?.waiting) return "";
  const awaited = state.room.seats.filter((seat) => !seat.connected).map(({ name }) => name);
  if (!awaited.length) return "";
  return awaited.length > MOST_AWAITED_NAMES
    ? ngettext("Waiting for %(count)s player", "Waiting for %(count)s players", awaited.length)
    : gettext("Waiting for %(names)s", { names: listed(awaited) });
}

/** @param {EventRoom} room */
function outcomeText(room) {
  const placed = placings(room);
  const winners = placed.filter(({ points }) => points && points === placed[0].points);
  if (isCooperative(room)) {
    if (room.ranks?.includes(UNDECIDED)) return gettext("Undecided");
    return winners.length ? gettext("Won together") : gettext("The game won");
  }
  if (!winners.length) return gettext("Nobody won");
  if (winners.length === placed.length) return gettext("It’s a draw");
  const isOneSide = sidesOf(room).some((side) => winners.every(({ seat }) => side.includes(seat)));
  if (isOneSide && winners.length <= MOST_WINNERS_NAMED) {
    const names = listed(winners.map(({ name }) => name));
    return winners.length > 1
      ? pgettext("a team", "%(names)s won", { names })
      : gettext("%(name)s won", { name: names });
  }
  return ngettext("%(count)s player won", "%(count)s players share the win", winners.length);
}
