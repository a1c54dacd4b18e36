// The server's messages, and the contract between a page and a game's renderer.

export type Phase = "waiting" | "countdown" | "playing" | "paused" | "finished";
export type Reason = "finished" | "resigned" | "timeout" | "abandoned" | "aborted";
export type Options = Record<string, number | string>;

export interface Player {
  seat: number;
  name: string;
  colour: string;
}

export interface TakenSeat extends Player {
  ready: boolean;
  connected: boolean;
  bot: boolean;
  playing: boolean;
}

export interface Room {
  type: "room";
  phase: Phase;
  match: string | null;
  owner: string | null;
  options: Options;
  starts_in: number | null;
  seats: TakenSeat[];
  spectators: number;
  capacity: number;
  preview: unknown;
  /** The queue has given out the seats, and not everybody has arrived. */
  reserved: boolean;
}

export interface TurnFrame<View = unknown, Secret = unknown> {
  type: "frame";
  match: string;
  turn: number;
  view: View;
  waiting_on: number[];
  clocks: number[] | null;
  legal?: string[];
  secret?: Secret | null;
}

export interface TickFrame<View = unknown, Secret = unknown> {
  type: "frame";
  tick: number;
  view: View;
  /** Each seat's last input, and the first tick that it steered. */
  acks: [seat: number, seq: number, tick: number][];
  /** These two come only to a seat, and only in a game with own frames. */
  legal?: string[];
  secret?: Secret | null;
}

export type Frame = TurnFrame | TickFrame;

export interface Standing {
  seat: number;
  name: string;
  rank: number;
  score: number;
}

export interface Result {
  type: "result";
  match: string;
  reason: Reason;
  standings: Standing[];
  detail: string;
  view: unknown;
}

export type Sound = "move" | "turn" | "score" | "bonus" | "hit" | "count" | "win" | "lose";

/** What a page lends a renderer. One stage lasts for one stretch of frames in rising order. */
export interface Stage {
  /** Empty, and sized by the page. It is a CSS size container, to be filled and not overflowed. */
  readonly element: HTMLElement;
  readonly options: Options;
  /** Whose side to show; null for a spectator. */
  readonly seat: number | null;
  /** Whether `act` reaches the match now: false when watching, replaying, counting down or cut off. */
  readonly active: boolean;
  /** Anyone who has had a seat in this match. */
  player(seat: number): Player;
  /** Sends an action, and returns its `seq` (0 in a turn game, or if it was not sent). */
  act(action: string): number;
  /** Adds a line to the event feed, which screen readers read out. */
  tell(text: string): void;
  play(sound: Sound): void;
}

/** What the page shows beside the board. */
export interface Summary {
  scores: Map<number, number>;
  secondsLeft?: number;
}

export interface Renderer<F = Frame> {
  /**
   * Any frame may be the first, frames may be missed, and the same one may come twice.
   * A replay's frames also have `ending`, the match's last view.
   */
  draw(frame: F): Summary;
  /** Stops every timer and listener. The page empties the element. */
  destroy(): void;
}

/** What a game's renderer exports. */
export interface GameModule {
  mount(stage: Stage): Renderer;
}

// The rest is for the pages alone.

export interface Refusal {
  type: "error";
  code: string;
  message: string;
}

export interface Notice {
  type: "notice";
  text: string;
}

export interface Said {
  type: "chat";
  name: string;
  text: string;
  aside: boolean;
}

export interface Waiting {
  type: "waiting";
  players: number;
  full: boolean;
  offer_bot: boolean;
}

export type QueueMessage = Waiting | { type: "matched"; url: string } | Notice | Refusal;

/** Returns whether the message was sent. */
export type Send = (message: object) => boolean;

export interface RatingChange {
  seat: number;
  before: number;
  after: number;
}

export type RoomMessage =
  | { type: "welcome"; protocol: number; name: string | null }
  | { type: "outage"; message: string }
  | Refusal
  | Notice
  | Said
  | Room
  | Frame
  | Result;

export interface Listing {
  code: string;
  game: string;
  phase: Phase;
  players: number;
  spectators: number;
  capacity: number;
  owner: string | null;
  options: Options;
}

export interface Hall {
  type: "hall";
  online: number;
  rooms: Listing[];
  /** The address of the next page of rooms. */
  next?: string;
}

/** A game, as the server describes it to a page. */
export interface Game {
  /** Its options' names and choices, translated. */
  words: Record<string, string>;
  title: string;
  fewest: number;
  /** By seat, where the server has not said otherwise. */
  colours: string[];
  ticked: boolean;
  /** Ticks a second; null in a turn game. */
  tickRate: number | null;
  dropIn: boolean;
  picture: string;
  renderer: string;
}

export interface RoomSetup {
  game: Game;
  socket: string;
  watching: boolean;
  /** Whether to sit down on arriving. */
  wantsSeat: boolean;
  reserved: boolean;
  chatLimit: number;
  /** Where those go whose match is called off. */
  afterCallOff: string;
  /** The address of a match's page, with `ID` in place of the match. */
  matchPage: string;
}

export interface Clock {
  left: number;
  /** The `performance.now()` at which `left` milliseconds were left; null while it stands still. */
  since: number | null;
}

/** A line of the scoreboard. */
export interface Line extends Player {
  own: boolean;
  note?: string;
  /** Has left, or has lost the connection. */
  absent?: boolean;
  deciding?: boolean;
  removable?: boolean;
  rank?: number;
  score?: number;
  clock?: Clock;
}
