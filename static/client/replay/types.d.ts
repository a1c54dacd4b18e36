// A replay, as the API and the match page hand it to the browser.

import type { Frame, Game, Options, Player } from "../types.js";

export interface Replay {
  format: number;
  match: string;
  options: Options;
  players: Player[];
  frames: Frame[];
  /** By frame, and then by seat. */
  secrets: (unknown[] | null)[] | null;
}

export interface ReplaySetup {
  game: Game;
  replay: string;
}

/** What a replay adds to each frame that it gives a renderer. */
export interface Replayed<View = unknown> {
  /** The view of the match's last frame. */
  ending?: View;
}

/** A place in a replay, and whose side is shown there. */
export interface Moment {
  index: number;
  seat: number | null;
}
