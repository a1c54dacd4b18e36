// One player's side of the table: name, wins, health, the cards played so far, hand and deck.

import { element } from "/static/client/shared/dom.js";
import { gettext, joined, ngettext } from "/static/client/shared/text.js";
import { CARDS, card, place, suit } from "./cards.js";
import { Hand } from "./hand.js";

/** @import { Stage } from "/static/client/types.js" */
/** @import { Frame, View } from "./types.js" */

const FULL_HEALTH = 15;

export class Side {
  #stage;
  #seat;
  #name = element("bdi");
  #wins = element("span", { class: "duel-wins", role: "img" });
  #points = element("b", { "aria-hidden": "true" });
  #health = element("div", {
    class: "duel-health",
    role: "meter",
    "aria-label": gettext("Health"),
    "aria-valuemin": "0",
    "aria-valuemax": String(FULL_HEALTH),
  });
  #played = element("div", { class: "duel-played", role: "img" });
  #deck = element("div", { class: "duel-deck", role: "img" });
  #deckSize = element("b");
  #topCard;

  /**
   * @param {Stage} stage
   * @param {number} seat
   * @param {boolean} near
   * @param {AbortSignal} signal
   */
  constructor(stage, seat, near, signal) {
    this.#stage = stage;
    this.#seat = seat;
    this.hand = new Hand(stage, seat, signal);
    this.#topCard = card(stage, null);
    this.#deck.append(this.#topCard, this.#deckSize);
    this.#played.append(
      ...CARDS.map((number) => element("span", { "data-suit": suit(stage, number) }, `${number}`)),
    );
    this.element = element(
      "div",
      { class: `duel-side ${near ? "near" : "far"}`, role: "group" },
      element(
        "div",
        { class: "duel-player" },
        element("div", { class: "duel-name" }, this.#name, this.#wins),
        this.#points,
        this.#health,
        this.#played,
      ),
      this.hand.element,
      this.#deck,
    );
  }

  /**
   * @param {Frame} frame
   * @param {View | null} before
   */
  show(frame, before) {
    const { view } = frame;
    const { name, colour } = this.#stage.player(this.#seat);
    this.#name.textContent = name;
    this.element.setAttribute("aria-label", name);
    this.element.style.setProperty("--seat", colour);
    this.element.classList.toggle("deciding", frame.waiting_on.includes(this.#seat));
    this.#showWins(view.series?.wins[this.#seat]);
    this.#showHealth(view.health[this.#seat]);
    this.#showPlayed(view.played[this.#seat]);
    this.#showDeck(view.decks[this.#seat]);
    // Somebody who arrives in the middle of a duel sees the cards in place, without the deal.
    this.hand.show(frame, before || !view.last ? place(this.#topCard) : null);
  }

  /** @param {number | undefined} wins undefined in a single duel */
  #showWins(wins) {
    if (wins === undefined) return this.#wins.remove();
    const needed = Number(this.#stage.options.wins);
    while (this.#wins.childElementCount < needed) this.#wins.append(element("span"));
    for (const [place, mark] of [...this.#wins.children].entries()) {
      mark.classList.toggle("won", place < wins);
    }
    this.#wins.title = gettext("Duels won: %(wins)s of %(needed)s", { wins, needed });
    this.#wins.setAttribute("aria-label", this.#wins.title);
  }

  /** @param {number} health */
  #showHealth(health) {
    this.#points.textContent = String(health);
    this.#health.setAttribute("aria-valuenow", String(health));
    this.#health.setAttribute(
      "aria-valuetext",
      gettext("%(health)s of %(full)s", { health, full: FULL_HEALTH }),
    );
    this.#health.style.setProperty("--share", String(health / FULL_HEALTH));
    this.#health.dataset.level = health > 10 ? "safe" : health > 5 ? "hurt" : "low";
  }

  /** @param {number[]} played */
  #showPlayed(played) {
    const label = played.length
      ? gettext("Cards played: %(cards)s", { cards: joined(played) })
      : gettext("No cards played");
    this.#played.setAttribute("aria-label", label);
    this.#played.title = label;
    for (const number of CARDS) {
      this.#played.children[number - 1].classList.toggle("gone", played.includes(number));
    }
  }

  /** @param {number} size */
  #showDeck(size) {
    this.#deckSize.textContent = String(size);
    this.#deck.classList.toggle("spent", size === 0);
    this.#deck.style.setProperty("--size", String(size));
    this.#deck.setAttribute(
      "aria-label",
      ngettext("%(count)s card in the deck", "%(count)s cards in the deck", size),
    );
  }
}
