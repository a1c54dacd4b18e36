// The types of what Reversi's rules put in a frame.

import type { Replayed } from "/static/client/replay/types.js";
import type { TurnFrame } from "/static/client/types.js";

export interface View {
  board: string;
  to_move: number | null;
  transcript: string;
  flipped: string[];
  passed: number | null;
  passes: number[];
}

export type Frame = TurnFrame<View, null> & Replayed<View>;
