// One visitor's stay in a room: what the server has told them, and what follows from it.

import { Match } from "../shared/match.js";

/** @import { Frame, Result, Room, RoomSetup } from "../types.js" */

export class Visit {
  /** Null for a stranger. @type {string | null} */
  name = null;
  /** Whether `room` came from the socket that is open now. */
  current = false;
  /** The server's words, for as long as the room does not answer. */
  outage = "";
  /** Whether the socket has closed for good. */
  ended = false;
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
    reserved: false,
  };

  /** @param {RoomSetup} setup */
  constructor({ game, watching, reserved }) {
    this.room.reserved = reserved;
    this.game = game;
    this.watching = watching;
    this.match = new Match(game, null, {});
  }

  /** @param {Room} room */
  takeRoom(room) {
    const wasCountingDown = this.current && this.room.preview !== null;
    this.room = room;
    this.current = true;
    this.outage = "";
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

  /** @param {string} message */
  takeOutage(message) {
    if (this.live) this.match.stopClocks();
    this.outage = message;
  }

  /** A room that closes sends its last result with no `room` after it. */
  end() {
    if (this.live) this.match.stopClocks();
    this.ended = true;
    if (this.match.result) this.room = { ...this.room, phase: "finished" };
  }

  /** Whether what the visitor asks for reaches the room. */
  get heard() {
    return this.current && !this.outage;
  }

  get owns() {
    return this.current && this.name !== null && this.name === this.room.owner;
  }

  /** @param {string} name of a person or a bot */
  mayRemove(name) {
    const inMatch = this.room.seats.some((seat) => seat.name === name && seat.playing);
    return this.owns && name !== this.name && (this.game.dropIn || !inMatch);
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
    return this.room.phase === "playing" && !this.match.result && !this.outage && !this.ended;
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
    const { own, running, heard, room, match } = this;
    const { dropIn } = this.game;
    const vacancy = heard && !this.full && !room.reserved && (dropIn || !running);
    const maySit = !this.watching && this.name !== null;
    const seated = heard && own !== undefined;
    const committed = seated && own.playing && !dropIn;
    const played = room.phase === "finished" && match.result !== null && match.seat !== null;
    return {
      sit: vacancy && !own && maySit,
      enter: vacancy && !own && !maySit,
      ready: seated && !running && !dropIn && !room.reserved,
      stand: seated && !committed && room.phase !== "countdown",
      resign: committed,
      again: played,
      hall: played,
      // The queue's room has no owner to add bots, and one player alone has little to do.
      computer: seated && dropIn && room.owner === null && room.seats.length === 1,
      manage: this.owns,
      addBot: this.owns && vacancy && room.seats.some((seat) => !seat.bot),
    };
  }
}
