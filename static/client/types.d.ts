// The server's messages, and the contract between a page and a game's renderer.

export type Phase = "waiting" | "countdown" | "playing" | "paused" | "finished";
export type Reason =
  "finished" | "agreed" | "resigned" | "timeout" | "abandoned" | "stopped" | "aborted";
export type ProposalKind = "draw" | "takeback";
export type ProposalState = "open" | "declined" | "withdrawn" | "lapsed";
export type Options = Record<string, number | string>;

export interface Player {
  seat: number;
  name: string;
  colour: string;
  /** In a game with teams, the player's team, counted from 0. */
  team?: number | null;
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
  /** True while the seats are reserved for players who have not all arrived. */
  reserved: boolean;
  wait_left: number | null;
  /** While those players have a challenge to accept, this is who sent it. */
  challenger: string | null;
  /** This and `why_unrated` are about the match that is on, or else about the next. */
  rated: boolean;
  why_unrated:
    | "not_queue"
    | "guest"
    | "alone"
    | "drop_in"
    | "rematch"
    | "event"
    | "challenge"
    | "played_on"
    | null;
  clocks_stopped: boolean;
  /** While the room's event is paused, this is its host's message, which may be empty. */
  pause: string | null;
  chat: boolean;
  held: boolean;
  locked: boolean;
  /** The names of the first spectators who are logged in. */
  watchers: string[];
  /** It has the kinds of proposal that the match allows. */
  proposals: Partial<Record<ProposalKind, ProposalStatus>>;
  /** Only the first `room` message on a socket has it. */
  last_round?: LastRound;
}

export interface ProposalStatus {
  may_offer: number[];
  /** These two are about the latest proposal of its kind. */
  seat: number | null;
  state: ProposalState | null;
}

/** The drop-in round before the one that is on. */
export interface LastRound {
  result: Result;
  /** The colours by that round's seats. */
  colours: string[];
  /** The milliseconds since it ended. */
  ended_ago: number;
}

/** It stands for every action `NAME:VALUE` whose value fits. */
export interface Offer {
  name: string;
  /** If it is set, the value is text of up to so many characters. */
  limit?: number;
  /** If it is set, the value is one whole number from each range, with commas between them. */
  ranges?: [least: number, greatest: number, step: number][];
  optional?: boolean;
}

/** What a seat may do. A frame has these only for a seated player, and only with `sends_legal`. */
interface Allowed {
  legal?: string[];
  offers?: Offer[];
  /** The plain actions that the seat may take without being waited for. */
  optional?: string[];
}

export interface TurnFrame<View = unknown, Secret = unknown> extends Allowed {
  type: "frame";
  match: string;
  turn: number;
  view: View;
  waiting_on: number[];
  clocks: number[] | null;
  /** The milliseconds that are left of the phase, if it has a deadline. */
  deadline?: number;
  /** The `turn` that the seat's last action for an offer led to. */
  accepted?: number;
  /** After a takeback, `turn` is so far ahead of the replay's. It grows with each takeback. */
  undone?: number;
  /** In a replay whose review is open, this judges the move that was made from this position. */
  review?: ReviewedMove;
  secret?: Secret | null;
}

export interface TickFrame<View = unknown, Secret = unknown> extends Allowed {
  type: "frame";
  tick: number;
  view: View;
  /** For each seat, the number of its last input and the first tick that the input affected. */
  acks: [seat: number, seq: number, tick: number][];
  /** It is sent only to a seated player and, like `legal`, only if the game has `own_frames`. */
  secret?: Secret | null;
}

export type Frame = TurnFrame | TickFrame;

export interface Standing {
  seat: number;
  name: string;
  rank: number;
  score: number;
  team?: number | null;
}

export interface Result {
  type: "result";
  match: string;
  reason: Reason;
  standings: Standing[];
  /** Why the match was aborted, in English. */
  detail: string;
  /** The key under which the translation catalogue has `detail`. */
  detail_key?: string;
  view: unknown;
  /** Those who resigned, timed out or stayed away. */
  left: { seat: number; reason: Reason }[];
  rated: boolean;
  /** False for a drop-in round that nobody played, which has no page. */
  stored: boolean;
}

export type Sound = "move" | "turn" | "score" | "bonus" | "hit" | "count" | "win" | "lose";

/**
 * What a page gives a renderer. A renderer gets its frames in rising order; when the order breaks
 * or a move is taken back, the page mounts a new one on a new stage.
 */
export interface Stage {
  /**
   * An empty element, sized by the page. The renderer should fill it but not overflow. Its CSS
   * variables `--cqw`, `--cqh` and `--cqmin` are hundredths of its width, height and shorter side.
   */
  readonly element: HTMLElement;
  readonly options: Options;
  /** The seat whose side to show, or null for a spectator. */
  readonly seat: number | null;
  /**
   * Whether `act` would reach the match now. It is false for a spectator, in a replay, during the
   * countdown and while disconnected.
   */
  readonly active: boolean;
  /** Whether a whole room is looking at this screen from afar. Nobody plays on it. */
  readonly bigScreen: boolean;
  /** Looks up anyone who has had a seat in this match. */
  player(seat: number): Player;
  /** Sends an action, and returns its `seq` (0 in a turn game, or if it was not sent). */
  act(action: string): number;
  /** Adds a line to the event feed, which screen readers read out. */
  tell(text: string): void;
  play(sound: Sound): void;
}

/** The places between which an action moves, and what tells it from others between the same two. */
export interface Move {
  from: string;
  to: string;
  choice?: string;
}

/** The stage that the kit gives to `build`. */
export interface KitStage extends Stage {
  /** The renderer's own state. It starts empty, and lasts as long as the stage. */
  // biome-ignore lint/suspicious/noExplicitAny: each renderer keeps values of its own types
  readonly local: Record<string, any>;
  /** Builds the newest frame again. The kit calls it after each event handler. */
  redraw(): void;
  /** The place that the player has chosen to move from. */
  readonly selected: string | null;
  /** The moves among which the player has to choose, after choosing two places. */
  readonly choices: (Move & { action: string })[];
}

/** What a match's review makes of one move. */
export interface ReviewedMove {
  seat: number;
  action: string;
  /** It is the same as `action` if nothing was better. */
  best: string;
  loss: number;
  /** How far the seat was ahead after the move. */
  value: number;
  turn: number;
  /** The index of the replay's frame that shows the position before the move. */
  frame: number;
}

/** What the page shows beside the board. */
export interface Summary {
  scores: Map<number, number>;
  secondsLeft?: number;
}

export interface Renderer<F = Frame> {
  /**
   * Any frame may be the first, frames may be missed, and the same one may come twice.
   * A replay's frames also have `ending`, the match's last view, and may have `review`.
   */
  draw(frame: F): Summary;
  /** Is told why the server refused a request. If it returns true, the page does not show that. */
  refused?(reason: string): boolean;
  /** Stops every timer and listener. The page empties the element. */
  destroy(): void;
}

/** What a game's renderer exports. */
/** Tests of an element's width and height in rem. Its `data-shape` names those that it passes. */
export type Shapes = Record<string, (width: number, height: number) => boolean>;

export interface GameModule {
  mount(stage: Stage): Renderer;
  stageShapes?: Shapes;
}

// The remaining types are used by Playhall's own pages, not by renderers.

/** A sentence from the server. Pages show it through `messageText` in shared/text.js. */
interface Translatable {
  /** The sentence in English. */
  message: string;
  /** The key under which the translation catalogue has the sentence. */
  key?: string;
  /** The values for the translated sentence's placeholders. */
  facts?: Record<string, string | number>;
}

export interface ErrorMessage extends Translatable {
  type: "error";
  code: string;
}

export interface Outage extends Translatable {
  type: "outage";
}

export interface Notice {
  type: "notice";
  text: string;
}

export interface ChatMessage {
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

export type QueueMessage = Waiting | { type: "matched"; url: string } | Notice | ErrorMessage;

/** Returns whether the message was sent. */
export type Send = (message: object) => boolean;

export interface RatingChange {
  seat: number;
  before: number;
  after: number;
}

export type RoomMessage =
  | { type: "welcome"; protocol: number; name: string | null }
  | Outage
  | ErrorMessage
  | Notice
  | ChatMessage
  | Room
  | Frame
  | Result;

export interface RoomListing {
  code: string;
  game: string;
  phase: Phase;
  players: number;
  spectators: number;
  capacity: number;
  owner: string | null;
  options: Options;
  locked: boolean;
}

export interface Hall {
  type: "hall";
  online: number;
  rooms: RoomListing[];
  /** The URL of the next page of rooms. */
  next?: string;
}

/** A game, as the server describes it to a page. */
export interface Game {
  /** The translated names and choices of the game's options. */
  words: Record<string, string>;
  title: string;
  fewest: number;
  /** The number of teams. With 0 everybody plays alone, and with 1 all play together. */
  teams: number;
  /** Each seat's colour, used until the server sends the player's own. */
  colours: string[];
  /** Whether a seat can have a `secret`. */
  secrets: boolean;
  ticked: boolean;
  /** Ticks per second, or null in a turn game. */
  tickRate: number | null;
  dropIn: boolean;
  /** Whether its matches can be reviewed. */
  reviews: boolean;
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
  /** Whether people choose their teams here, which they cannot if the seats were given out. */
  teamChoice: boolean;
  /** If one person moves for all sides here, these are the seats. They sit in one at a time. */
  movesFor: number[] | null;
  /** How long a first move may take before the match is called off, if there is a limit. */
  firstMoveMs: number | null;
  chatLimit: number;
  /** In an event's room, `returnTo` is where a player of the match goes after it. */
  event: { returnTo: string | null } | null;
  /** The URL that a player is sent to if the match is called off, unless they stay. */
  afterCallOff: string | null;
  /** The URL of a match's page, with `ID` in place of the match's ID. */
  matchPage: string;
}

export interface Clock {
  left: number;
  /**
   * The value of `performance.now()` when `left` milliseconds remained, or null if the clock is
   * stopped.
   */
  since: number | null;
}

/** What the scoreboard shows for one player. */
export interface ScoreboardEntry extends Player {
  own: boolean;
  /** The player's team, if it has rivals. */
  shownTeam?: number;
  note?: string;
  /** True if the player has left or has lost the connection. */
  absent?: boolean;
  /** True if the player resigned, timed out or stayed away. */
  forfeited?: boolean;
  deciding?: boolean;
  removable?: boolean;
  rank?: number;
  score?: number;
  clock?: Clock;
}
