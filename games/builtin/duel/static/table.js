// The table of one duel: a side for each player, and between them the cards last played.

import { element } from "/static/client/shared/dom.js";
import { Centre } from "./centre.js";
import { prompt, warning } from "./sentences.js";
import { pauseText } from "./series.js";
import { Side } from "./side.js";

/** @import { Stage } from "/static/client/types.js" */
/** @import { Frame, View } from "./types.js" */

export class Table {
  #stage;
  #sides;
  #centre;
  #status = element("p", { class: "duel-prompt", dir: document.dir });
  #element;
  #mounted = new AbortController();
  /** @type {View | null} */
  #shown = null;

  /** @param {Stage} stage */
  constructor(stage) {
    const near = stage.seat ?? 0;
    const sides = [0, 1].map((seat) => new Side(stage, seat, seat === near, this.#mounted.signal));
    this.#stage = stage;
    this.#sides = sides;
    this.#centre = new Centre(stage, near);
    const parts = [
      sides[1 - near].element,
      this.#centre.element,
      this.#status,
      sides[near].element,
    ];
    this.#element = element("div", { class: "duel" }, ...parts);
    stage.element.append(this.#element);
  }

  /** @param {Frame} frame */
  show(frame) {
    const [stage, sides, status] = [this.#stage, this.#sides, this.#status];
    // The centre is updated first, because a played card is animated from its place in the hand.
    this.#centre.show(frame.view, this.#shown, (seat, card) => sides[seat].hand.placeOf(card));
    for (const side of sides) side.show(frame, this.#shown);
    const [pause, missed] = [pauseText(stage, frame), warning(stage, frame)];
    status.textContent = pause || prompt(stage, frame);
    if (missed) status.append(" ", element("strong", {}, missed));
    status.classList.toggle("yours", Boolean(frame.legal?.length));
    this.#element.classList.toggle("between", Boolean(pause));
    this.#shown = frame.view;
  }

  remove() {
    const focused = this.#element.contains(document.activeElement);
    this.#mounted.abort();
    this.#element.remove();
    if (focused) this.#stage.element.focus({ preventScroll: true });
  }
}
