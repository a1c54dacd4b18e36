// Draws a card table, with the player's own seat at the bottom and their partner opposite.

import { element, renderer } from "/static/client/kit.js";
import { cardElement, cardName } from "./cards.js";

/** @import { KitStage, Shapes, TurnFrame } from "/static/client/types.js" */

/**
 * @typedef {object} View
 * @property {number[]} scores
 * @property {number[]} bags by team
 * @property {number} hands_played
 * @property {(number | null)[]} bids
 * @property {number[]} tricks
 * @property {[seat: number, card: string][]} trick
 * @property {number} turn
 */

const SIDES = ["south", "west", "north", "east"]; // Play goes clockwise.
const SEATS = [0, 1, 2, 3];

/** @type {Shapes} */
export const stageShapes = { narrow: (width, height) => width < Math.min(40, 1.25 * height) };

export const mount = renderer((frame, stage) => {
  const { view, secret, legal = [] } = /** @type {TurnFrame<View, { hand: string[] }>} */ (frame);
  const first = (stage.seat ?? 0) % 2;
  const table = element(
    "div",
    { class: "table", "data-measure": "" },
    teamScore(view, stage, first),
    teamScore(view, stage, 1 - first),
    ...SEATS.map((seat) => player(view, stage, seat)),
    trick(view, stage),
    legal.includes("bid:0") ? bidding(legal) : "",
  );
  const cards = (secret?.hand ?? []).map((card) =>
    cardElement("button", card, { "data-action": card }),
  );
  const choosing = legal.length && !view.bids.includes(null);
  const hand = { class: choosing ? "hand choosing" : "hand", role: "group", "aria-label": "Hand" };
  return element("div", { class: "spades" }, table, secret ? element("div", hand, ...cards) : "");
});

/**
 * @param {KitStage} stage
 * @param {number} seat
 */
function sideOf(stage, seat) {
  return SIDES[(seat - (stage.seat ?? 0) + 4) % 4];
}

/**
 * @param {View} view
 * @param {KitStage} stage
 * @param {number} team
 */
function teamScore({ scores, bags, bids, tricks }, stage, team) {
  const own = team === (stage.seat ?? 0) % 2;
  const name = stage.seat === null ? `Team ${"AB"[team]}` : own ? "We" : "They";
  const bid = (bids[team] ?? 0) + (bids[team + 2] ?? 0);
  return element(
    "p",
    { class: own ? "tally ours" : "tally theirs" },
    element("b", {}, `${name} ${scores[team]}`),
    element("span", {}, `Tricks ${tricks[team] + tricks[team + 2]}/${bid}`),
    element("span", {}, `Bags ${bags[team]}`),
  );
}

/**
 * @param {View} view
 * @param {KitStage} stage
 * @param {number} seat
 */
function player(view, stage, seat) {
  const bid = view.bids[seat];
  const taken = view.tricks.reduce((sum, tricks) => sum + tricks);
  // A full trick has already been counted as taken.
  const played = view.trick.length < 4 && view.trick.some(([by]) => by === seat);
  const backs = Array.from({ length: 13 - taken - Number(played) }, () => element("i"));
  const { name, colour } = stage.player(seat);
  const won = view.tricks[seat];
  const progress = bid === null ? "No bid" : bid ? `${won} of ${bid}` : `Nil, took ${won}`;
  const next = view.turn === seat && !isOver(view, stage) ? "next" : "";
  return element(
    "div",
    { class: `seat ${sideOf(stage, seat)} ${next}`, style: `--colour: ${colour}` },
    seat === stage.seat ? "" : element("span", { class: "backs" }, ...backs),
    element("bdi", {}, name),
    element("b", {}, progress),
  );
}

/**
 * @param {View} view
 * @param {KitStage} stage
 */
function trick(view, stage) {
  const full = view.trick.length === 4;
  const cards = view.trick.map(([seat, card]) =>
    cardElement("div", card, {
      class: `card ${sideOf(stage, seat)} ${full && seat === view.turn ? "winner" : ""}`,
      role: "img",
      "aria-label": `${stage.player(seat).name}: ${cardName(card)}`,
    }),
  );
  const hand = `Hand ${view.hands_played + 1} of ${stage.options.hands}`;
  const note = isOver(view, stage) ? "Game over" : view.bids.includes(null) ? hand : "";
  const won = full ? `${stage.player(view.turn).name} takes the trick.` : "";
  return element(
    "div",
    { class: "trick", role: "group", "aria-label": "Trick", "aria-live": "polite" },
    element("p", {}, note),
    ...cards,
    element("span", { class: "spoken" }, won),
  );
}

/** @param {string[]} bids */
function bidding(bids) {
  const buttons = bids.map((action, tricks) =>
    element("button", { class: "button", "data-action": action }, tricks || "Nil"),
  );
  const question = element("p", { id: "bid-question" }, "How many tricks will you take?");
  const group = { class: "bidding", role: "group", "aria-labelledby": "bid-question" };
  return element("div", group, question, ...buttons);
}

/**
 * @param {View} view
 * @param {KitStage} stage
 */
function isOver(view, stage) {
  return view.hands_played === stage.options.hands;
}
