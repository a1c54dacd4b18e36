// What a page knows of one match: who has played in it, its newest frame and its result.

import { gettext } from "./text.js";

/** @import { Clock, Frame, Game, Options, Player, Result, Summary } from "../types.js" */

export class Match {
  /** Whose side is shown. @type {number | null} */
  seat = null;
  /** @type {Map<number, Player>} */
  players = new Map();
  /** @type {Frame | null} */
  frame = null;
  /** The `performance.now()` at which the frame came. */
  frameAt = 0;
  /** @type {Summary} */
  summary = { scores: new Map() };
  /** @type {Result | null} */
  result = null;

  /**
   * @param {Game} game
   * @param {string | null} id null until its countdown is over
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
  meet(players) {
    for (const { seat, name, colour } of players) this.players.set(seat, { seat, name, colour });
  }

  /** @param {Frame} frame */
  advance(frame) {
    this.frame = frame;
    this.frameAt = performance.now();
  }

  /**
   * Stands on a position that came without a frame: the opening or the final one.
   * @param {unknown} view
   */
  pose(view) {
    const match = this.id ?? "";
    this.advance(
      this.game.ticked
        ? { type: "frame", tick: 0, view, acks: [] }
        : { type: "frame", match, turn: 0, view, waiting_on: [], clocks: null },
    );
  }

  /** @param {Result} result */
  end(result) {
    this.result = result;
    this.meet(result.standings.map(({ seat, name }) => ({ ...this.player(seat), name })));
    // The newest frame is not the last one, if the match ended while this page was cut off.
    if (result.view && JSON.stringify(result.view) !== JSON.stringify(this.frame?.view)) {
      this.pose(result.view);
    } else if (this.frame && "turn" in this.frame) {
      this.frame = { ...this.frame, waiting_on: [], legal: [] };
    }
  }

  /** Takes the time since the newest frame off the running clocks, so that they can stand still. */
  stopClocks() {
    const { frame, deciding } = this;
    if (!frame || !("turn" in frame) || !frame.clocks) return;
    const used = performance.now() - this.frameAt;
    const clocks = frame.clocks.map((left, seat) => (deciding.includes(seat) ? left - used : left));
    this.advance({ ...frame, clocks });
  }

  /** The seats whose decision is awaited. */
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
