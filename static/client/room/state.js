// The room page's state: what the server has said about the room, and what follows from that.

import { Match } from "../shared/match.js";

/** @import { Frame, Result, Room, RoomSetup } from "../types.js" */

export class RoomState {
  /** The user's name, or null if nobody is logged in. @type {string | null} */
  name = null;
  /** Whether `room` came from the socket that is open now. */
  synced = false;
  /** The text of the server's `outage` message, for as long as the room is not answering. */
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
  applyRoom(room) {
    const wasCountingDown = this.synced && this.room.preview !== null;
    this.room = room;
    this.synced = true;
    this.outage = "";
    // A match gets its ID only when the countdown ends. Keeping the same `Match` keeps its
    // renderer, which knows the keys that the player is already holding.
    if (wasCountingDown && this.running) this.match.id = room.match;
    else if (room.match === null || room.match !== this.match.id) {
      this.match = new Match(this.game, room.match, room.options);
    }
    if (this.match.result) return;
    this.match.addPlayers(room.seats);
    this.match.seat = this.ownSeat?.seat ?? null;
    if (room.preview) this.match.setView(room.preview);
  }

  /**
   * @param {Frame} frame
   * @returns whether the frame belongs to the current match
   */
  applyFrame(frame) {
    if (this.match.result || ("match" in frame && frame.match !== this.match.id)) return false;
    this.match.setFrame(frame);
    return true;
  }

  /**
   * @param {Result} result
   * @returns whether the result is for the current match, and was not known before
   */
  applyResult(result) {
    const { match } = this;
    if (result.match !== match.id || match.result) return false;
    match.end(result);
    return true;
  }

  /** @param {string} message */
  applyOutage(message) {
    if (this.live) this.match.stopClocks();
    this.outage = message;
  }

  /**
   * Marks the socket as closed for good. A closing room sends no `room` message after its last
   * result, so the phase is updated here.
   */
  end() {
    if (this.live) this.match.stopClocks();
    this.ended = true;
    if (this.match.result) this.room = { ...this.room, phase: "finished" };
  }

  /** Whether a message sent now would reach the room. */
  get reachable() {
    return this.synced && !this.outage;
  }

  get isOwner() {
    return this.synced && this.name !== null && this.name === this.room.owner;
  }

  /** @param {string} name the name of a person or a bot */
  mayRemove(name) {
    const inMatch = this.room.seats.some((seat) => seat.name === name && seat.playing);
    return this.isOwner && name !== this.name && (this.game.dropIn || !inMatch);
  }

  /** The user's seat. A watch page has none, even if the same user is playing in another tab. */
  get ownSeat() {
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

  /** Whether the user can act in the match now. */
  get active() {
    return this.synced && this.live && Boolean(this.ownSeat?.playing);
  }

  get ownTurn() {
    return this.active && this.match.deciding.some((seat) => seat === this.match.seat);
  }

  get full() {
    return this.room.seats.length >= this.room.capacity;
  }

  /** Which buttons to show, by the value of their `data-control` attribute. */
  get controls() {
    const { ownSeat, running, reachable, room, match } = this;
    const { dropIn } = this.game;
    const vacancy = reachable && !this.full && !room.reserved && (dropIn || !running);
    const maySit = !this.watching && this.name !== null;
    const seated = reachable && ownSeat !== undefined;
    const committed = seated && ownSeat.playing && !dropIn;
    const played = room.phase === "finished" && match.result !== null && match.seat !== null;
    return {
      sit: vacancy && !ownSeat && maySit,
      enter: vacancy && !ownSeat && !maySit,
      ready: seated && !running && !dropIn && !room.reserved,
      stand: seated && !committed && room.phase !== "countdown",
      resign: committed,
      again: played,
      hall: played,
      // A room made by the queue has no owner to add bots, so a lone player is offered a new room
      // with the computer instead.
      computer: seated && dropIn && room.owner === null && room.seats.length === 1,
      manage: this.isOwner,
      addBot: this.isOwner && vacancy && room.seats.some((seat) => !seat.bot),
    };
  }
}
