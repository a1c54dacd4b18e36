// The types of what the duel's rules put in a frame. Lists are indexed by seat.

import type { TurnFrame } from "/static/client/types.js";

export interface Hit {
  target: number | null;
  damage: number;
  turned: boolean;
}

export interface View {
  health: number[];
  hands: number[];
  decks: number[];
  face_down: boolean[];
  played: number[][];
  missed: number[];
  last: Hit | null;
}

export interface Secret {
  hand: number[];
  chosen: number | null;
}

export type Frame = TurnFrame<View, Secret>;
