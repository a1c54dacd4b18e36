// The messages of an event's socket. docs/events-api.md describes each field.

import type { ErrorMessage } from "../types.js";

export type Status = "active" | "absent" | "left" | "removed";
type Options = Record<string, string | number>;

export interface EventStanding {
  rank: number;
  name: string;
  points: number;
  tiebreaks: { buchholz: number; sonneborn_berger: number };
  status: Status;
  guest: boolean;
}

export interface EventRoom {
  room: number;
  socket: string | null;
  players: string[];
  teams: (number | null)[] | null;
  stage: "waiting" | "playing" | "ended";
  match: string | null;
  reason: string | null;
  ranks: (number | null)[] | null;
  points: number[] | null;
  no_shows: string[];
  corrected: boolean;
  points_before: number[] | null;
}

export interface EventRound {
  round: number;
  game: string;
  options: Options;
  byes: string[];
  rooms: EventRoom[];
}

export interface EventSummary {
  type: "event";
  code: string;
  title: string;
  format: "party" | "swiss" | "round_robin";
  host: string | null;
  state: "gathering" | "playing" | "paused" | "between" | "finished";
  standings: EventStanding[];
  rounds: EventRound[];
  draft: {
    game: string;
    options: Options;
    byes: string[];
    rooms: string[][];
    stale: boolean;
  } | null;
  game: string | null;
  options: Options;
  planned_rounds: number | null;
  double: boolean;
  rated: boolean;
  listed: boolean;
  group: string | null;
  cohosts: string[];
  locked: boolean;
  chat: boolean;
  wait: number;
  pause: string | null;
}

export interface You {
  type: "you";
  name: string | null;
  status: Status | null;
  hosts: boolean;
}

export interface Presence {
  type: "presence";
  online: string[];
  removed: string[];
}

export type EventMessage =
  | EventSummary
  | You
  | Presence
  | { type: "matched"; code: string; socket: string; url: string }
  | ErrorMessage;
