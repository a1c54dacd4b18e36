// Draws the card duel. Each duel of a series gets a new table.

import { feedLines } from "./sentences.js";
import { seriesLines } from "./series.js";
import { Table } from "./table.js";

/** @import { Renderer, Shapes, Stage } from "/static/client/types.js" */
/** @import { Frame, View } from "./types.js" */

// A new hand takes no input for this long, as a tap may have been meant for the old hand.
const DEAL_MS = 900;

/** @type {Shapes} */
export const stageShapes = {
  wide: (width, height) => width > 0.95 * height,
  narrow: (width, height) => width <= 0.95 * height,
};

/**
 * @param {Stage} stage
 * @returns {Renderer<Frame>}
 */
export function mount(stage) {
  let table = new Table(stage);
  let dealTimer = 0;
  /** @type {Frame | null} */
  let shown = null;

  /** @param {Frame} frame */
  function draw(frame) {
    const { view } = frame;
    if (shown && !isSameDuel(view, shown.view)) dealAgain(Boolean(frame.legal));
    table.show(dealTimer ? { ...frame, legal: [], waiting_on: [] } : frame);
    if (shown) announce(stage, frame, shown.view);
    shown = frame;
    return { scores: new Map((view.series?.wins ?? view.health).entries()) };
  }

  /** @param {boolean} playing false for a spectator and in a replay */
  function dealAgain(playing) {
    destroy();
    table = new Table(stage);
    if (!playing) return;
    dealTimer = setTimeout(() => {
      dealTimer = 0;
      if (shown) table.show(shown);
    }, DEAL_MS);
  }

  function destroy() {
    clearTimeout(dealTimer);
    dealTimer = 0;
    table.remove();
  }

  return { draw, destroy };
}

/**
 * @param {View} one
 * @param {View} other
 */
function isSameDuel(one, other) {
  return one.series?.duel === other.series?.duel;
}

/**
 * @param {Stage} stage
 * @param {Frame} frame
 * @param {View} before
 */
function announce(stage, frame, before) {
  const { view } = frame;
  const sameDuel = isSameDuel(view, before);
  const lines = sameDuel ? feedLines(stage, view, before) : [];
  lines.push(...seriesLines(stage, frame, before));
  for (const line of lines) stage.tell(line);
  const hurt = view.health.findIndex((health, seat) => sameDuel && health < before.health[seat]);
  if (hurt >= 0) stage.play(stage.seat === null || hurt === stage.seat ? "hit" : "score");
  else if (lines.length) stage.play("move");
}
