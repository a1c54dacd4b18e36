// The room page's state: what the server has said about the room, and what follows from that.

import { arrivalTime } from "../shared/connection.js";
import { Match } from "../shared/match.js";
import { areEvenTeams } from "../shared/teams.js";

/** @import { Frame, LastRound, Result, Room, RoomSetup, TurnFrame } from "../types.js" */

export class RoomState {
  /** The user's name, or null if nobody is logged in. @type {string | null} */
  name = null;
  /** Whether `room` came from the socket that is open now. */
  synced = false;
  /** The text of the server's `outage` message, for as long as the room is not answering. */
  outage = "";
  /** Whether the socket has closed for good. */
  ended = false;
  projecting = false;
  /** When the wait for a reserved match's players ends, by `performance.now`. @type {number | null} */
  waitEndsAt = null;
  /** The last match that ended while this page was open. @type {Match | null} */
  lastMatch = null;
  /** Whether a drop-in round has just ended, and its standings are still being shown. */
  showingLastRound = false;
  /** Whether the user has yet to move in this match, as far as this page knows. */
  #yetToMove = false;
  /** The turn at which this page sent the first move, until it is answered. @type {number | null} */
  #moveSentAt = null;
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
    wait_left: null,
    challenger: null,
    rated: false,
    why_unrated: null,
    clocks_stopped: false,
    pause: null,
    chat: true,
    held: false,
    locked: false,
    watchers: [],
    proposals: {},
  };

  /** @param {Omit<RoomSetup, "socket" | "wantsSeat" | "chatLimit" | "afterCallOff" | "matchPage">} setup */
  constructor({ game, watching, reserved, teamChoice, movesFor, firstMoveMs, event }) {
    this.inEvent = event !== null;
    this.room.reserved = reserved;
    this.game = game;
    this.watching = watching;
    this.teamChoice = teamChoice;
    this.movesFor = movesFor;
    this.firstMoveMs = firstMoveMs;
    this.match = new Match(game, null, {});
  }

  /** @param {Room} room */
  applyRoom(room) {
    const wasCountingDown = this.synced && this.room.preview !== null;
    const wasTicking = this.ticking;
    this.room = room;
    this.waitEndsAt = room.wait_left === null ? null : arrivalTime() + room.wait_left;
    this.synced = true;
    this.outage = "";
    // A match gets its ID only when the countdown ends. Keeping the same `Match` keeps its
    // renderer, which knows the keys that the player is already holding.
    if (wasCountingDown && this.running) this.match.id = room.match;
    else if (room.match === null || room.match !== this.match.id) {
      // The room returns to its last match if a countdown is called off.
      const last = this.lastMatch?.id === room.match ? this.lastMatch : null;
      this.match = last ?? new Match(this.game, room.match, room.options);
    }
    const { match } = this;
    // The seats of a waiting room have been renumbered since its last match.
    if (match.result || room.phase === "waiting") return;
    if (wasTicking && !this.ticking) match.stopClocks();
    else if (!wasTicking && match.frame) match.setFrame(match.frame);
    if (this.movesFor) this.#followMover(this.movesFor);
    match.addPlayers(room.seats);
    match.seat = this.ownSeat?.seat ?? null;
    if (room.preview) match.setView(room.preview);
  }

  /**
   * The room lists only the seat for which its one person is moving now.
   * @param {number[]} seats
   */
  #followMover(seats) {
    const { match, ownSeat } = this;
    for (const { name } of this.room.seats) {
      match.addPlayers(seats.map((seat) => ({ ...match.player(seat), name })));
    }
    // The next seat's renderer starts from the last frame, so that it shows the move being made.
    // It cannot if that frame has another seat's secret.
    if (match.frame?.secret && match.seat !== ownSeat?.seat) match.frame = null;
  }

  /**
   * @param {Frame} frame
   * @returns whether the frame belongs to the current match
   */
  applyFrame(frame) {
    if (this.match.result || ("match" in frame && frame.match !== this.match.id)) return false;
    if ("turn" in frame) this.#noteFirstMove(frame);
    this.match.setFrame(frame);
    return true;
  }

  /**
   * A frame does not say who has moved, and `turn` also counts optional actions and deadlines. The
   * user has moved if this page has sent a move, or if a wait that had no deadline is over.
   * @param {TurnFrame} frame
   */
  #noteFirstMove({ turn, waiting_on }) {
    const { frame: before, deciding, deadline, seat, players } = this.match;
    if (!before) {
      this.#yetToMove = turn < players.size;
      this.#moveSentAt = null;
    } else if (this.#moveSentAt !== null && turn > this.#moveSentAt) {
      this.#yetToMove = false;
      this.#moveSentAt = null;
    } else if (seat !== null && deciding.includes(seat) && deadline === undefined) {
      this.#yetToMove &&= waiting_on.includes(seat);
    }
  }

  /**
   * Notes that the user has sent an action in a turn-based game.
   * @param {string} action
   * @param {TurnFrame} frame the frame that it answers
   */
  noteAction(action, { turn, legal, optional, offers }) {
    const offer = offers?.find(({ name }) => action.startsWith(`${name}:`));
    const isOptional = !legal?.includes(action) && (optional?.includes(action) || offer?.optional);
    if (this.#yetToMove && this.ownTurn && !isOptional) this.#moveSentAt = turn;
  }

  /** Notes that the server has refused a request. If that was the first move, it is still due. */
  noteRefusal() {
    this.#moveSentAt = null;
  }

  /**
   * @param {Result} result
   * @returns whether the result is for the current match, and was not known before
   */
  applyResult(result) {
    const { match } = this;
    if (result.match !== match.id || match.result) return false;
    this.#recallColours(result);
    match.end(result);
    match.seat ??= this.#seatPlayed(result);
    this.lastMatch = match;
    return true;
  }

  /**
   * @param {LastRound} round
   * @returns the round's match, unless the page already knew how it ended
   */
  applyLastRound({ result, colours }) {
    if (this.lastMatch?.id === result.match) return null;
    const match = new Match(this.game, result.match, this.room.options);
    match.addPlayers(result.standings.map((each) => ({ ...each, colour: colours[each.seat] })));
    match.end(result);
    match.seat = this.#seatPlayed(result);
    this.lastMatch = match;
    return match;
  }

  /**
   * The user may have lost the seat since the match, or have been given another.
   * @param {Result} result
   */
  #seatPlayed({ standings }) {
    if (this.watching) return null;
    return standings.find(({ name }) => name === this.name)?.seat ?? null;
  }

  /**
   * A result names no colours. In a game whose colours follow the players and not the seats, a page
   * that missed the match takes them from those who still sit in the room.
   * @param {Result} result
   */
  #recallColours({ standings }) {
    const { match, room, game } = this;
    if (room.seats.every(({ seat, colour }) => colour === game.colours[seat])) return;
    const spare = game.colours.filter((colour) => !room.seats.some((s) => s.colour === colour));
    for (const { seat, name } of standings.filter((each) => !match.players.has(each.seat))) {
      const colour = room.seats.find((each) => each.name === name)?.colour ?? spare.shift();
      if (colour) match.addPlayers([{ seat, name, colour }]);
    }
  }

  /** @param {string} message */
  applyOutage(message) {
    if (this.ticking) this.match.stopClocks();
    this.outage = message;
  }

  /**
   * Marks the socket as closed for good. A closing room sends no `room` message after its last
   * result, so the phase is updated here.
   */
  end() {
    if (this.ticking) this.match.stopClocks();
    this.ended = true;
    if (this.match.result) this.room = { ...this.room, phase: "finished" };
  }

  /** Whether a message sent now would reach the room. */
  get reachable() {
    return this.synced && !this.outage;
  }

  get isOwner() {
    return this.synced && !this.watching && this.name !== null && this.name === this.room.owner;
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

  /** The match whose result is on the screen, if there is one. */
  get endedMatch() {
    if (this.match.result) return this.match;
    return this.showingLastRound ? this.lastMatch : null;
  }

  /** Whether the page shows the waiting panel. A result keeps the board until the next match. */
  get waiting() {
    // The capacity is 0 until the first `room` message arrives.
    return this.room.phase === "waiting" && this.room.capacity > 0 && !this.match.result;
  }

  /** The people in the match. */
  get people() {
    return this.room.seats.filter((seat) => seat.playing && !seat.bot);
  }

  /** Whether the clocks run. They stand still while every person in the match is cut off. */
  get ticking() {
    return this.live && !this.room.clocks_stopped;
  }

  /** Whether the match is on, and neither paused nor out of reach. */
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

  /** Whether the match will be called off unless the user moves soon. */
  get firstMoveDue() {
    const timed = this.firstMoveMs !== null && this.match.deadline === undefined;
    return timed && this.ownTurn && this.#yetToMove;
  }

  /** The seats whose players would have to stand up if the owner started the match now. */
  get unready() {
    const { ownSeat, game } = this;
    const staying = this.room.seats.filter((seat) => seat.ready || game.dropIn || seat === ownSeat);
    return this.room.seats.filter((seat) => !seat.connected || !staying.includes(seat));
  }

  /** Whether enough people sit for a match, which cannot start until somebody changes teams. */
  get uneven() {
    const { room, game } = this;
    const enough = room.seats.length >= game.fewest;
    return this.teamChoice && !this.running && enough && !areEvenTeams(room.seats, game.teams);
  }

  /**
   * The seat that the user would take to join a team: a free one, or else a bot's.
   * @param {number} team
   */
  seatIn(team) {
    const { room, game, ownSeat } = this;
    const mayChoose = ownSeat ? this.reachable && !this.running : this.controls.sit;
    if (!this.teamChoice || !mayChoose || ownSeat?.team === team) return undefined;
    const seats = [...Array(room.capacity).keys()].filter((seat) => seat % game.teams === team);
    const free = seats.find((seat) => !room.seats.some((taken) => taken.seat === seat));
    return free ?? room.seats.find((taken) => taken.bot && taken.team === team)?.seat;
  }

  get full() {
    return this.room.seats.length >= this.room.capacity;
  }

  /** No person's name holds a bracket, as those of bots and deleted accounts do. */
  get #hadPersonAsRival() {
    const standings = this.match.result?.standings ?? [];
    return standings.some(({ name }) => name !== this.name && !name.includes("("));
  }

  /** Which buttons to show, by the value of their `data-control` attribute. */
  get controls() {
    const { ownSeat, running, reachable, room, match } = this;
    const { dropIn } = this.game;
    const vacancy = reachable && !this.full && !room.reserved && (dropIn || !running);
    const maySit = !this.watching && this.name !== null;
    const seated = reachable && ownSeat !== undefined;
    const committed = seated && ownSeat.playing && !dropIn;
    const played = !running && match.result !== null && match.seat !== null;
    if (this.inEvent) {
      // The event gives out the seats, and there is no rematch.
      const none = { sit: false, enter: false, ready: false, stand: false, again: false };
      const over = match.result !== null || this.ended;
      return { ...none, hall: false, resign: committed, event: over, invite: false, manage: false };
    }
    const { unready } = this;
    const challenged = reachable && maySit && !running && room.challenger !== null;
    const isChallenger = room.challenger === this.name;
    const ready = room.seats.filter((seat) => !unready.includes(seat));
    const even = !this.teamChoice || areEvenTeams(ready, this.game.teams);
    const enough = even && ready.length >= this.game.fewest && ready.some((seat) => !seat.bot);
    return {
      sit: vacancy && !ownSeat && maySit,
      enter: vacancy && !ownSeat && !maySit && !room.locked,
      ready: seated && !running && !dropIn && !room.reserved,
      stand: seated && !committed && !challenged && room.phase !== "countdown",
      accept: challenged && seated && !ownSeat.ready,
      decline: challenged && seated && !isChallenger,
      withdraw: challenged && isChallenger,
      challenge: played && !dropIn && this.#hadPersonAsRival,
      resign: committed,
      again: played,
      hall: played,
      // A room made by the queue has no owner to add bots, so a lone player is offered a new room
      // with the computer instead.
      computer: seated && dropIn && room.owner === null && room.seats.length === 1,
      start: this.isOwner && reachable && !running && enough && (room.held || unready.length > 0),
      invite: !this.ended,
      manage: this.isOwner,
      addBot: this.isOwner && vacancy && room.seats.some((seat) => !seat.bot),
    };
  }
}
