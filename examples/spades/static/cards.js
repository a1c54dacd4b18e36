// Draws playing cards. The suits are shapes, because many phones draw ♠ and ♥ as emoji.

import { element } from "/static/client/kit.js";

/** @type {Record<string, { name: string, path: string }>} */
const SUITS = {
  S: {
    name: "spades",
    path: "M10 0C7 5 1 8 1 12.5a4.2 4.2 0 0 0 8 1.8Q9 18 6.5 20h7Q11 18 11 14.3a4.2 4.2 0 0 0 8-1.8C19 8 13 5 10 0z",
  },
  H: {
    name: "hearts",
    path: "M10 19C7 14 1 11 1 6a4.6 4.6 0 0 1 9-1 4.6 4.6 0 0 1 9 1c0 5-6 8-9 13z",
  },
  C: {
    name: "clubs",
    path: "M7 8a4.4 4.4 0 1 1 6 0 4.4 4.4 0 1 1-2 6q0 4 2.5 6h-7Q9 18 9 14a4.4 4.4 0 1 1-2-6z",
  },
  D: { name: "diamonds", path: "M10 0q3.5 5.5 8 10-4.5 4.5-8 10-3.5-5.5-8-10 4.5-4.5 8-10z" },
};
/** @type {Record<string, string | undefined>} */
const RANK_NAMES = { T: "10", J: "Jack", Q: "Queen", K: "King", A: "Ace" };

/** @param {string} card a suit and a rank, such as "SA" */
export function cardName([suit, rank]) {
  return `${RANK_NAMES[rank] ?? rank} of ${SUITS[suit].name}`;
}

/**
 * @param {"button" | "div"} tag
 * @param {string} card
 * @param {Record<string, string>} attributes
 */
export function cardElement(tag, card, attributes) {
  const [suit, rank] = card;
  const shape = () =>
    element(
      "svg",
      { viewBox: "0 0 20 20", "aria-hidden": "true" },
      element("path", { d: SUITS[suit].path }),
    );
  return element(
    tag,
    {
      class: "card",
      "data-suit": suit,
      "data-key": card,
      "aria-label": cardName(card),
      ...attributes,
    },
    element("b", {}, rank === "T" ? "10" : rank),
    shape(),
    shape(),
  );
}
