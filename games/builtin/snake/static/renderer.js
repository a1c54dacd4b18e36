// Snake's renderer. It moves the snakes smoothly from their cells in one frame to those in the
// next.

import { Field, gettext, paintName, Timeline } from "/static/client/realtime.js";
import { announce } from "./announcements.js";
import { interpolate, rewind } from "./interpolation.js";
import { paintFood, paintSnake, paintWaiting } from "./sprites.js";
import { Steering } from "./steering.js";
import { COLUMNS, JOINED, LEFT, RAN_INTO, ROWS, SOUTH, unpack, wrap } from "./view.js";

/** @import { Renderer, Stage, TickFrame } from "/static/client/types.js" */
/** @import { GameEvent, State, View } from "./view.js" */

const TICK_RATE = 10;
// One tick is needed for interpolation, and a little for jitter. More would make turns feel late.
const DELAY_TICKS = 1.25;
const LEAD_IN = Math.ceil(DELAY_TICKS);
const APPLE_POINTS_COLOUR = "#ffd166";

/**
 * @param {Stage} stage
 * @returns {Renderer<TickFrame<View>>}
 */
export function mount(stage) {
  const layout = {
    name: "snake",
    width: COLUMNS,
    height: ROWS,
    description: gettext("The grid, with its snakes"),
    keyHint: gettext("Set off with the arrow keys, WASD or a click"),
    touchHint: gettext("Swipe anywhere to set off"),
  };
  const field = new Field(stage, layout, paint);
  const steering = new Steering(field);
  /** @type {Timeline<State>} */
  const timeline = new Timeline(TICK_RATE, DELAY_TICKS);
  let lastEvent = 0;
  /** The scores in the last frame, by seat. @type {Map<number, number>} */
  let scores = new Map();

  /** @param {TickFrame<View>} frame */
  function draw(frame) {
    const state = unpack(frame.view);
    const own = state.snakes.get(stage.seat ?? -1);
    const newEvents = state.events.filter(({ id }) => id > lastEvent);
    lastEvent = newEvents.at(-1)?.id ?? lastEvent;
    // The first frame's events are skipped, because the previous renderer may have announced them.
    if (timeline.newest) {
      announce(stage, newEvents);
      newEvents.forEach(showCrash);
      showPoints(state, newEvents);
    } else if (frame.tick === 0) leadIn(state);
    timeline.add(frame.tick + LEAD_IN, state);
    steering.follow(own);
    field.hintShown = own?.heading === 0 && stage.active;
    field.surface.classList.toggle("low", (own?.cells[0].y ?? 0) > ROWS / 2);
    field.requestPaint();
    scores = new Map(Array.from(state.snakes, ([seat, { score }]) => [seat, score]));
    return { scores, secondsLeft: frame.view.t };
  }

  /**
   * Adds a frame from just before the round began. The previous round was being shown with a delay,
   * so without this the snakes would jump forwards when a new round starts.
   * @param {State} state
   */
  function leadIn(state) {
    const snakes = new Map();
    for (const [seat, snake] of state.snakes) {
      snakes.set(seat, { ...snake, cells: rewind(snake.cells, LEAD_IN) });
    }
    timeline.add(0, { ...state, snakes }, performance.now() - (LEAD_IN * 1000) / TICK_RATE);
  }

  /** @param {GameEvent} event */
  function showCrash({ kind, seat, place }) {
    if (kind === JOINED || kind === LEFT) return;
    field.effects.burst(place, seat === stage.seat ? 5 : 3, stage.player(seat).colour);
  }

  /**
   * Shows the points for any crash, but only for the player's own apples, as all would be too many.
   * @param {State} state
   * @param {GameEvent[]} events
   */
  function showPoints(state, events) {
    for (const [seat, { score, cells }] of state.snakes) {
      const points = score - (scores.get(seat) ?? score);
      if (!points) continue;
      const crash = events.find((it) => it.kind === RAN_INTO && it.other === seat);
      if (crash) field.effects.float(crash.place, `+${points}`, "#ffffff");
      else if (seat === stage.seat)
        field.effects.float(cells[0], `+${points}`, APPLE_POINTS_COLOUR);
      if (seat === stage.seat) stage.play(crash && points > 1 ? "bonus" : "score");
    }
  }

  /** @param {number} now */
  function paint(now) {
    const { from, to, blend } = timeline.play(now);
    const ownLast = [...from.state.snakes].sort(
      ([one], [other]) => Number(one === stage.seat) - Number(other === stage.seat),
    );
    const poses = ownLast.map(([seat, before]) => {
      const after = to.state.snakes.get(seat);
      const line = after && interpolate(before.cells, after.cells, to.tick - from.tick, blend);
      const pose = line
        ? { line, heading: after.heading, opacity: 1 }
        : // The snake died or left.
          { line: before.cells, heading: before.heading, opacity: 1 - blend };
      return { ...pose, ...stage.player(seat), own: seat === stage.seat };
    });
    // Names are painted first, so that a name never hides a snake that the player could run into.
    for (const { line, heading, name, own, opacity } of poses) {
      field.ctx.globalAlpha = opacity;
      paintName(field, wrap(line[0]), heading === SOUTH ? -1 : 1, name, own);
    }
    field.ctx.globalAlpha = 1;
    for (const place of from.state.food) paintFood(field, place);
    for (const { line, heading, colour, own, opacity } of poses) {
      field.ctx.globalAlpha = opacity;
      if (heading) paintSnake(field, line, heading, colour, own);
      else paintWaiting(field, line[0], colour, own, now);
    }
  }

  return { draw, destroy: () => field.destroy() };
}
