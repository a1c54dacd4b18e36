// What a page knows about one match: its players, its newest frame and its result.

import { arrivalTime } from "./connection.js";
import { gettext } from "./text.js";

/** @import { Clock, Frame, Game, Options, Player, RatingChange, Result, Summary } from "../types.js" */

// A clock that showed for a shorter pause, as after each trick, would only flicker.
const BRIEF_PAUSE_MS = 3000;

export class Match {
  /** The seat whose side is shown, or null for a spectator. @type {number | null} */
  seat = null;
  /** @type {Map<number, Player>} */
  players = new Map();
  /** @type {Frame | null} */
  frame = null;
  /** The value of `performance.now()` when the frame arrived. */
  frameAt = 0;
  /** @type {Summary} */
  summary = { scores: new Map() };
  /** @type {Result | null} */
  result = null;
  /** What the result did to the reader's rating. @type {RatingChange | null} */
  ratingChange = null;
  /** Whether the present phase's deadline is shown. */
  #showsDeadline = false;

  /**
   * @param {Game} game
   * @param {string | null} id null until the match's countdown is over
   * @param {Options} options
   */
  constructor(game, id, options) {
    this.game = game;
    this.id = id;
    this.options = options;
  }

  /**
   * @param {number} seat
   * @returns {Player}
   */
  player(seat) {
    const known = this.players.get(seat);
    if (known) return known;
    const name = gettext("Player %(number)s", { number: seat + 1 });
    return {
      seat,
      name,
      colour: this.game.colours[seat % this.game.colours.length],
      ...this.#team(seat),
    };
  }

  /** @param {Player[]} players */
  addPlayers(players) {
    for (const { seat, name, colour } of players) {
      this.players.set(seat, { seat, name, colour, ...this.#team(seat) });
    }
  }

  /** @param {number} seat */
  #team(seat) {
    return this.game.teams ? { team: seat % this.game.teams } : {};
  }

  /** @param {Frame} frame */
  setFrame(frame) {
    this.frame = frame;
    this.frameAt = arrivalTime();
    const { deadline } = this;
    this.#showsDeadline =
      deadline !== undefined &&
      (this.#showsDeadline || this.deciding.length > 0 || deadline >= BRIEF_PAUSE_MS);
  }

  /**
   * Makes a frame for a view that came without one: the opening or the final position.
   * @param {unknown} view
   */
  setView(view) {
    const match = this.id ?? "";
    this.setFrame(
      this.game.ticked
        ? { type: "frame", tick: 0, view, acks: [] }
        : { type: "frame", match, turn: 0, view, waiting_on: [], clocks: null },
    );
  }

  /** @param {Result} result */
  end(result) {
    this.result = result;
    this.addPlayers(result.standings.map(({ seat, name }) => ({ ...this.player(seat), name })));
    // If the match ended while this page was disconnected, only the result has the final view.
    if (result.view && JSON.stringify(result.view) !== JSON.stringify(this.frame?.view)) {
      this.setView(result.view);
    } else if (this.frame && "turn" in this.frame) {
      const nothing = { legal: [], offers: [], optional: [], deadline: undefined };
      this.frame = { ...this.frame, waiting_on: [], ...nothing };
    }
  }

  /**
   * Subtracts the time since the newest frame from the running clocks and the deadline, so that
   * they show the right time while they are stopped.
   */
  stopClocks() {
    const { frame, deciding, deadline } = this;
    if (!frame || !("turn" in frame)) return;
    const used = performance.now() - this.frameAt;
    const clocks = frame.clocks?.map((left, seat) =>
      deciding.includes(seat) ? left - used : left,
    );
    this.setFrame({ ...frame, clocks: clocks ?? null, deadline: deadline && deadline - used });
  }

  /** The milliseconds that the phase had left at the newest frame, if it has a deadline. */
  get deadline() {
    return this.frame && "turn" in this.frame ? this.frame.deadline : undefined;
  }

  /**
   * The time that is left of the phase, or else the time that the renderer reports.
   * @param {boolean} live whether time is passing in the match
   * @returns {Clock | undefined}
   */
  timeLeft(live) {
    const { deadline, summary } = this;
    if (deadline !== undefined && this.#showsDeadline) {
      return { left: deadline, since: live ? this.frameAt : null };
    }
    const seconds = summary.secondsLeft;
    return seconds === undefined ? undefined : { left: 1000 * seconds, since: null };
  }

  /** The seats that must move now. */
  get deciding() {
    return this.frame && "turn" in this.frame ? this.frame.waiting_on : [];
  }

  /**
   * @param {number} seat
   * @param {boolean} live whether time is passing in the match
   * @returns {Clock | undefined}
   */
  clock(seat, live) {
    const left = this.frame && "turn" in this.frame ? this.frame.clocks?.[seat] : undefined;
    if (left === undefined) return undefined;
    return { left, since: live && this.deciding.includes(seat) ? this.frameAt : null };
  }
}
