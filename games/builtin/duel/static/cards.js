// Builds cards, and animates them across the table.

import { element } from "/static/client/shared/dom.js";

/** @import { Stage } from "/static/client/types.js" */

/**
 * @typedef {object} Place Where a card is on the screen.
 * @property {DOMRect} box
 * @property {boolean} faceDown
 */

export const CARDS = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10];

/** @param {Stage} stage */
export const isClash = (stage) => stage.options.rules === "clash";

/**
 * Picks a card's emblem. In a clash, the low cards (shields) turn the high ones (flames) back.
 * @param {Stage} stage
 * @param {number} number
 */
export function suit(stage, number) {
  if (number >= 8) return "flame";
  return number <= 3 && isClash(stage) ? "shield" : "sword";
}

/**
 * @param {Stage} stage
 * @param {number | null} number null for a card that shows only its back
 */
export function card(stage, number) {
  const made = element("span", { class: "duel-card", "aria-hidden": "true" });
  if (number !== null) {
    const face = { class: "duel-face", "data-suit": suit(stage, number) };
    made.append(element("span", face, String(number)));
  }
  return made;
}

/**
 * @param {Element} card
 * @returns {Place}
 */
export function place(card) {
  return { box: card.getBoundingClientRect(), faceDown: !card.firstChild };
}

/**
 * Animates a card from `from` to the place where it already is in the page.
 * @param {Element} card
 * @param {Place} from
 * @param {number} [delay] in milliseconds
 */
export function animateFrom(card, from, delay = 0) {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  const to = place(card);
  const x = from.box.x + from.box.width / 2 - to.box.x - to.box.width / 2;
  const y = from.box.y + from.box.height / 2 - to.box.y - to.box.height / 2;
  const scale = from.box.height / to.box.height;
  const turn = from.faceDown === to.faceDown ? 0 : 180;
  const own = new DOMMatrix(getComputedStyle(card).transform); // A card that was hit is smaller.
  const start = `translate(${x}px, ${y}px) scale(${scale}) rotateY(${turn}deg)`;
  const end = "translate(0, 0) scale(1) rotateY(0deg)";
  card.animate(
    { transform: [`${start} ${own}`, `${end} ${own}`] },
    { duration: 420, delay, easing: "cubic-bezier(0.3, 0, 0.2, 1)", fill: "backwards" },
  );
}
