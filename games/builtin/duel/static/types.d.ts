// The types of what the duel's rules put in a frame. Lists are indexed by seat.

import type { TurnFrame } from "/static/client/types.js";

export interface Hit {
  target: number | null;
  damage: number;
  turned: boolean;
}

export interface Series {
  /** The number of the duel on the table, counted from 1. */
  duel: number;
  wins: number[];
  /** The winner of each ended duel, or null for a draw. */
  winners: (number | null)[];
}

export interface View {
  health: number[];
  hands: number[];
  decks: number[];
  face_down: boolean[];
  played: number[][];
  missed: number[];
  last: Hit | null;
  series?: Series;
}

export interface Secret {
  hand: number[];
  chosen: number | null;
}

export type Frame = TurnFrame<View, Secret>;
