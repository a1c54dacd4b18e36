// What a page knows about one match: its players, its newest frame and its result.

import { gettext } from "./text.js";

/** @import { Clock, Frame, Game, Options, Player, RatingChange, Result, Summary } from "../types.js" */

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
    return { seat, name, colour: this.game.colours[seat % this.game.colours.length] };
  }

  /** @param {Player[]} players */
  addPlayers(players) {
    for (const { seat, name, colour } of players) this.players.set(seat, { seat, name, colour });
  }

  /** @param {Frame} frame */
  setFrame(frame) {
    this.frame = frame;
    this.frameAt = performance.now();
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
      this.frame = { ...this.frame, waiting_on: [], legal: [] };
    }
  }

  /**
   * Subtracts the time since the newest frame from the running clocks, so that they show the right
   * time while they are stopped.
   */
  stopClocks() {
    const { frame, deciding } = this;
    if (!frame || !("turn" in frame) || !frame.clocks) return;
    const used = performance.now() - this.frameAt;
    const clocks = frame.clocks.map((left, seat) => (deciding.includes(seat) ? left - used : left));
    this.setFrame({ ...frame, clocks });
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
