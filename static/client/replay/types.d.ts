// The types of a replay, as the API and the match page send it to the browser.

import type { Frame, Game, Options, Player } from "../types.js";
import type { Frames } from "./frames.js";

export interface Replay {
  match: string;
  options: Options;
  players: Player[];
  frames: Frames;
}

/** A run of a replay's frames. */
export interface Part {
  /** The index in the replay of its first frame. */
  start: number;
  frames: Frame[];
  /** Each seat's secret, indexed by frame and then by seat. */
  secrets: (unknown[] | null)[] | null;
}

export interface ReplaySetup {
  game: Game;
  replay: Omit<Replay, "frames">;
  /** Where each part is, and how many frames it has. */
  parts: { url: string; frames: number }[];
  /** The seat that the viewer had in this match. */
  ownSeat: number | null;
  /** By seat, a word or two on why a player did not see the match out. */
  departures: Record<number, string>;
}

/** What a replay adds to each frame that it gives a renderer. */
export interface Replayed<View = unknown> {
  /** The view of the match's last frame. */
  ending?: View;
}

/** A frame of a replay, and the seat whose side is shown. */
export interface Position {
  index: number;
  seat: number | null;
}
