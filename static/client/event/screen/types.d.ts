// What the parts of the big screen share.

import type { Game } from "../../types.js";

export type Scene = "gathering" | "round" | "standings" | "podium";

export interface StyledGame extends Game {
  /** The URLs of the style sheets that the game's renderer needs. */
  styles: string[];
}

export interface ScreenSetup {
  socket: string;
  games: Record<string, StyledGame | undefined>;
  /** How many rounds had started when the page was made. */
  round: number;
}

export interface Page<Item> {
  items: Item[];
  /** Says which page this is. It is empty if there is only one. */
  label: string;
}
