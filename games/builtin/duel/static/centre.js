// The middle of the table, which shows each player's last card and its effect.

import { element } from "/static/client/shared/dom.js";
import { measure } from "/static/client/shared/measure.js";
import { gettext, isolated } from "/static/client/shared/text.js";
import { animateFrom, card, isClash } from "./cards.js";
import { lastPlayText } from "./sentences.js";

/** @import { Stage } from "/static/client/types.js" */
/** @import { Place } from "./cards.js" */
/** @import { View } from "./types.js" */

export class Centre {
  #stage;
  #piles = [0, 1].map(() => element("div", { class: "duel-pile", role: "img" }));
  #cause = element("b");
  #effect = element("span");

  /**
   * @param {Stage} stage
   * @param {number} near
   */
  constructor(stage, near) {
    this.#stage = stage;
    this.element = element(
      "div",
      { class: "duel-centre" },
      this.#piles[near],
      element("p", { class: "duel-last-play", dir: document.dir }, this.#cause, " ", this.#effect),
      this.#piles[1 - near],
    );
    if (isClash(stage)) this.element.append(ruleReminder());
    measure(this.element, { low: (_, height) => height < 7 });
  }

  /**
   * @param {View} view
   * @param {View | null} before
   * @param {(seat: number, card: number) => Place} inHand
   */
  show(view, before, inHand) {
    [this.#cause.textContent, this.#effect.textContent] = lastPlayText(this.#stage, view);
    this.#piles.forEach((pile, seat) => {
      const number = view.played[seat].at(-1);
      this.#label(pile, seat, number);
      if (view.last && isClash(this.#stage)) pile.dataset.damage = isolated(`−${view.last.damage}`);
      pile.classList.toggle("struck", view.last?.target === seat);
      pile.classList.toggle("striking", view.last?.target === 1 - seat);
      if (number === undefined || number === before?.played[seat].at(-1)) return;
      const played = card(this.#stage, number);
      pile.replaceChildren(played);
      if (before) animateFrom(played, inHand(seat, number));
    });
  }

  /**
   * @param {HTMLElement} pile
   * @param {number} seat
   * @param {number | undefined} number
   */
  #label(pile, seat, number) {
    const { name, colour } = this.#stage.player(seat);
    pile.style.setProperty("--seat", colour);
    pile.dataset.owner = seat === this.#stage.seat ? gettext("You") : name;
    pile.setAttribute(
      "aria-label",
      number === undefined
        ? gettext("%(name)s has played no card", { name })
        : gettext("%(name)s last played %(number)s", { name, number }),
    );
  }
}

function ruleReminder() {
  const label = gettext("A 1, 2 or 3 turns an 8, 9 or 10 back on its owner.");
  return element("p", { class: "duel-reminder" }, label);
}
