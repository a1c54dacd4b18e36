// A hand of cards. Its owner sees buttons, and everybody else sees the cards' backs.

import { DOUBLE_TAP_MS, DoubleTapGuard } from "/static/client/double-tap.js";
import { element } from "/static/client/shared/dom.js";
import { latinKey } from "/static/client/shared/latin-key.js";
import { gettext, ngettext } from "/static/client/shared/text.js";
import { animateFrom, CARDS, card, place } from "./cards.js";

/** @import { Stage } from "/static/client/types.js" */
/** @import { Place } from "./cards.js" */
/** @import { Frame } from "./types.js" */

/**
 * @typedef {object} Held
 * @property {string} key identifies the same card from one frame to the next
 * @property {number | null} number
 * @property {boolean} chosen
 */

export class Hand {
  element = element("div", { class: "duel-hand" });
  #stage;
  #seat;
  /** @type {Map<string, HTMLElement>} in the order shown */
  #slots = new Map();
  #guard = new DoubleTapGuard();
  #pressedAt = -Infinity;

  /**
   * @param {Stage} stage
   * @param {number} seat
   * @param {AbortSignal} signal
   */
  constructor(stage, seat, signal) {
    this.#stage = stage;
    this.#seat = seat;
    // The listener is on the stage, so that keys also work when the page has focused the stage.
    stage.element.addEventListener("keydown", (event) => this.#handleKey(event), { signal });
  }

  /**
   * Finds where a card is before it is played. In a hidden hand, the first card is the one played.
   * @param {number} number
   */
  placeOf(number) {
    const slot = this.#slots.get(`play:${number}`) ?? this.element.firstElementChild;
    return place(slot?.firstElementChild ?? this.element);
  }

  /**
   * @param {Frame} frame
   * @param {Place | null} deck where new cards come from; null to show them in place
   */
  show(frame, deck) {
    const cards = this.#held(frame);
    const focused = this.element.contains(document.activeElement);
    const before = new Map([...this.element.querySelectorAll(".duel-card")].map(withPlace));
    this.#discardAllBut(cards);
    for (const held of cards) this.#hold(held, frame.legal ?? []);
    this.#label(cards);
    if (deck && this.#changedFrom(before)) this.#deal(before, deck);
    this.#keepTabStop(focused);
  }

  /**
   * @param {Frame} frame
   * @returns {Held[]}
   */
  #held({ view, secret }) {
    if (secret && this.#seat === this.#stage.seat) {
      const numbers = secret.chosen === null ? secret.hand : [secret.chosen, ...secret.hand];
      return numbers.map((number) => ({
        key: `play:${number}`,
        number,
        chosen: number === secret.chosen,
      }));
    }
    const chosen = view.face_down[this.#seat];
    const drawn = CARDS.length - view.decks[this.#seat];
    const length = view.hands[this.#seat] + Number(chosen);
    return Array.from({ length }, (_, index) => ({
      key: `drawn:${drawn - length + index}`,
      number: null,
      chosen: chosen && index === 0,
    }));
  }

  /** @param {Held[]} cards */
  #discardAllBut(cards) {
    for (const [key, slot] of this.#slots) {
      if (cards.some((held) => held.key === key)) continue;
      slot.remove();
      this.#slots.delete(key);
    }
  }

  /**
   * @param {Held} held
   * @param {string[]} legal
   */
  #hold({ key, number, chosen }, legal) {
    const slot = this.#slots.get(key) ?? this.#addSlot(key, number);
    slot.classList.toggle("chosen", chosen);
    slot.classList.remove("sent");
    if (number === null) return;
    const label = chosen
      ? gettext("Card %(number)s, chosen", { number })
      : gettext("Card %(number)s", { number });
    slot.setAttribute("aria-label", label);
    slot.setAttribute("aria-disabled", String(!legal.includes(key)));
  }

  /**
   * @param {string} key
   * @param {number | null} number
   */
  #addSlot(key, number) {
    /** @type {HTMLElement} */
    const slot = element(number === null ? "span" : "button", {}, card(this.#stage, number));
    if (number !== null) {
      slot.tabIndex = -1;
      slot.addEventListener("focus", () => this.#moveTabStop(slot));
      slot.addEventListener("click", (event) => this.#play(key, slot, event));
    }
    this.element.append(slot);
    this.#slots.set(key, slot);
    return slot;
  }

  /** @param {Held[]} cards */
  #label(cards) {
    const open = cards.some((held) => held.number !== null);
    const count = cards.filter((held) => !held.chosen).length;
    const backs =
      count < cards.length
        ? ngettext(
            "%(count)s card in hand, one chosen",
            "%(count)s cards in hand, one chosen",
            count,
          )
        : ngettext("%(count)s card in hand", "%(count)s cards in hand", count);
    this.element.setAttribute("role", open ? "toolbar" : "img");
    this.element.setAttribute("aria-label", open ? gettext("Your hand") : backs);
  }

  /** @param {Map<Element, Place>} before */
  #changedFrom(before) {
    const cards = [...this.element.querySelectorAll(".duel-card")];
    return cards.length !== before.size || cards.some((card) => !before.has(card));
  }

  /**
   * @param {Map<Element, Place>} before
   * @param {Place} deck
   */
  #deal(before, deck) {
    let dealt = 0;
    for (const card of this.element.querySelectorAll(".duel-card")) {
      const from = before.get(card);
      for (const animation of card.getAnimations()) animation.cancel();
      animateFrom(card, from ?? deck, from ? 0 : ++dealt * 120);
    }
  }

  /**
   * @param {string} action
   * @param {HTMLElement} slot
   * @param {PointerEvent} event
   */
  #play(action, slot, event) {
    if (!this.#stage.active || slot.ariaDisabled === "true" || !this.#guard.allows(event)) return;
    for (const other of this.#slots.values()) other.classList.toggle("sent", other === slot);
    this.#stage.act(action);
  }

  get #buttons() {
    return [...this.element.querySelectorAll("button")];
  }

  /** @param {HTMLElement} stop */
  #moveTabStop(stop) {
    for (const button of this.#buttons) button.tabIndex = button === stop ? 0 : -1;
  }

  /** @param {boolean} focused whether the hand had the focus before its cards changed */
  #keepTabStop(focused) {
    const stop = this.#buttons.find((button) => button.tabIndex === 0) ?? this.#buttons.at(0);
    if (stop) this.#moveTabStop(stop);
    if (focused) (stop ?? this.#stage.element).focus({ preventScroll: true });
  }

  /** @param {KeyboardEvent} event */
  #handleKey(event) {
    const buttons = this.#buttons;
    const at = buttons.indexOf(/** @type {HTMLButtonElement} */ (event.target));
    if (!buttons.length || (at < 0 && event.target !== this.#stage.element)) return;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "Enter" || event.key === " ") {
      // A held key or a double press would otherwise play the next card too.
      if (event.repeat || event.timeStamp - this.#pressedAt < DOUBLE_TAP_MS) event.preventDefault();
      else this.#pressedAt = event.timeStamp;
    }
    const digit = latinKey(event).match(/^\d$/)?.[0];
    // A number that is not in the hand takes the focus off the cards, so that Enter plays none.
    const next = digit
      ? (this.#slots.get(`play:${Number(digit) || 10}`) ?? this.#stage.element)
      : new Map([
          ["ArrowLeft", buttons.at(Math.max(at, 0) - 1)],
          ["ArrowRight", buttons.at((at + 1) % buttons.length)],
          ["Home", buttons.at(0)],
          ["End", buttons.at(-1)],
        ]).get(event.key);
    if (!next) return;
    event.preventDefault();
    this.#pressedAt = -Infinity;
    next.focus();
  }
}

/**
 * @param {Element} card
 * @returns {[Element, Place]}
 */
function withPlace(card) {
  return [card, place(card)];
}
