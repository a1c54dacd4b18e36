// One visitor's stay in a room: what the server has told them, and what follows from it.

import { Match } from "./match.js";

/** @import { Frame, Result, Room, RoomSetup } from "./types.js" */

export class Visit {
  /** Null for a stranger. @type {string | null} */
  name = null;
  /** Whether `room` came from the socket that is open now. */
  current = false;
  /** @type {Room} */
  room = {
    type: "room",
    phase: "waiting",
    match: null,
    owner: null,
    options: {},
    starts_in: null,
    seats: [],
    spectators: 0,
    capacity: 0,
    preview: null,
  };

  /** @param {RoomSetup} setup */
  constructor({ game, watching }) {
    this.game = game;
    this.watching = watching;
    this.match = new Match(game, null, {});
  }

  /** @param {Room} room */
  takeRoom(room) {
    const wasCountingDown = this.current && this.room.preview !== null;
    this.room = room;
    this.current = true;
    // A match gets its ID as it starts. Keeping its renderer keeps the keys that are held by then.
    if (wasCountingDown && this.running) this.match.id = room.match;
    else if (room.match === null || room.match !== this.match.id) {
      this.match = new Match(this.game, room.match, room.options);
    }
    if (this.match.result) return;
    this.match.meet(room.seats);
    this.match.seat = this.own?.seat ?? null;
    if (room.preview) this.match.pose(room.preview);
  }

  /**
   * @param {Frame} frame
   * @returns whether it belongs to the match that is on
   */
  takeFrame(frame) {
    if (this.match.result || ("match" in frame && frame.match !== this.match.id)) return false;
    this.match.advance(frame);
    return true;
  }

  /**
   * @param {Result} result
   * @returns whether it is news
   */
  takeResult(result) {
    const { match } = this;
    if (result.match !== match.id || match.result) return false;
    match.end(result);
    return true;
  }

  /** The visitor's own seat. A page that watches has none, even if the same person plays elsewhere. */
  get own() {
    if (this.watching) return undefined;
    return this.room.seats.find((seat) => !seat.bot && seat.name === this.name);
  }

  get running() {
    return this.room.phase !== "waiting" && this.room.phase !== "finished";
  }

  /** Whether time is passing in the match. */
  get live() {
    return this.room.phase === "playing" && !this.match.result;
  }

  get active() {
    return this.current && this.live && Boolean(this.own?.playing);
  }

  get ownTurn() {
    return this.active && this.match.deciding.some((seat) => seat === this.match.seat);
  }

  get full() {
    return this.room.seats.length >= this.room.capacity;
  }

  /** Which of the page's controls apply. */
  get controls() {
    const { own, running, current } = this;
    const { dropIn } = this.game;
    const vacancy = current && !own && !this.full && (dropIn || !running);
    const maySit = !this.watching && this.name !== null;
    const seated = current && own !== undefined;
    const committed = seated && own.playing && !dropIn;
    return {
      sit: vacancy && maySit,
      enter: vacancy && !maySit,
      ready: seated && !running && !dropIn,
      stand: seated && !committed && this.room.phase !== "countdown",
      resign: committed,
    };
  }
}
