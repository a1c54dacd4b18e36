// Draws the card duel: a side for each player, and between them the cards last played.

import { element } from "/static/client/shared/dom.js";
import { Centre } from "./centre.js";
import { feedLines, prompt, warning } from "./sentences.js";
import { Side } from "./side.js";

/** @import { Renderer, Stage } from "/static/client/types.js" */
/** @import { Frame, View } from "./types.js" */

/**
 * @param {Stage} stage
 * @returns {Renderer<Frame>}
 */
export function mount(stage) {
  const mounted = new AbortController();
  const near = stage.seat ?? 0;
  const sides = [0, 1].map((seat) => new Side(stage, seat, seat === near, mounted.signal));
  const centre = new Centre(stage, near);
  const status = element("p", { class: "duel-prompt" });
  const parts = [sides[1 - near].element, centre.element, status, sides[near].element];
  stage.element.append(element("div", { class: "duel" }, ...parts));
  /** @type {View | null} */
  let shown = null;

  return {
    draw(frame) {
      const { view } = frame;
      // The centre is updated first, because a played card is animated from its place in the hand.
      centre.show(view, shown, (seat, card) => sides[seat].hand.placeOf(card));
      for (const side of sides) side.show(frame, shown);
      const missed = warning(stage, frame);
      status.textContent = prompt(stage, frame);
      if (missed) status.append(" ", element("strong", {}, missed));
      status.classList.toggle("yours", Boolean(frame.legal?.length));
      if (shown) announce(stage, view, shown);
      shown = view;
      return { scores: new Map(view.health.entries()) };
    },
    destroy: () => mounted.abort(),
  };
}

/**
 * @param {Stage} stage
 * @param {View} view
 * @param {View} before
 */
function announce(stage, view, before) {
  const lines = feedLines(stage, view, before);
  for (const line of lines) stage.tell(line);
  const hurt = view.health.findIndex((health, seat) => health < before.health[seat]);
  if (hurt >= 0) stage.play(stage.seat === null || hurt === stage.seat ? "hit" : "score");
  else if (lines.length) stage.play("move");
}
