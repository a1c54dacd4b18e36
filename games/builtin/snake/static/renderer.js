// Snake's renderer: the snakes glide from one frame's cells to the next.

import { Effects } from "/static/client/realtime/effects.js";
import { Field } from "/static/client/realtime/field.js";
import { nameTag } from "/static/client/realtime/paint.js";
import { Timeline } from "/static/client/realtime/timeline.js";
import { gettext } from "/static/client/shared/text.js";
import { announce } from "./announcements.js";
import { glide, rewind } from "./interpolation.js";
import { paintFood, paintSnake, paintWaiting } from "./sprites.js";
import { Steering } from "./steering.js";
import { COLUMNS, JOINED, LEFT, RAN_INTO, ROWS, SOUTH, unpack, wrap } from "./view.js";

/** @import { Renderer, Stage, TickFrame } from "/static/client/types.js" */
/** @import { GameEvent, State, View } from "./view.js" */

const TICK_RATE = 10;
const DELAY_TICKS = 1.25; // one to glide in, and a little for jitter; more would make turns feel late
const LEAD_IN = Math.ceil(DELAY_TICKS);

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
  const effects = new Effects(field);
  const steering = new Steering(stage, field);
  /** @type {Timeline<State>} */
  const timeline = new Timeline(TICK_RATE, DELAY_TICKS);
  let lastEvent = 0;

  /** @param {TickFrame<View>} frame */
  function draw(frame) {
    const state = unpack(frame.view);
    const own = state.snakes.get(stage.seat ?? -1);
    const news = state.events.filter(({ id }) => id > lastEvent);
    lastEvent = news.at(-1)?.id ?? lastEvent;
    // The first frame's events are from before this stage, and may have been told on the last.
    if (timeline.newest) {
      announce(stage, news);
      news.forEach(decorate);
    } else if (frame.tick === 0) leadIn(state);
    timeline.add(frame.tick + LEAD_IN, state, performance.now());
    steering.follow(own);
    field.hinting = own?.heading === 0 && stage.active;
    field.surface.classList.toggle("low", (own?.cells[0].y ?? 0) > ROWS / 2);
    field.wake();
    const scores = new Map(Array.from(state.snakes, ([seat, { score }]) => [seat, score]));
    return { scores, secondsLeft: frame.view.t };
  }

  /**
   * The last round's picture was still behind its last frame, so this one starts as far behind.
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
  function decorate({ kind, seat, other, place }) {
    if (kind === JOINED || kind === LEFT) return;
    effects.burst(place, seat === stage.seat ? 5 : 3, stage.player(seat).colour);
    if (kind === RAN_INTO && other !== seat) effects.float(place, "+1", "#ffffff");
  }

  /** @param {number} now */
  function paint(now) {
    const { from, to, blend } = timeline.play(now);
    const ownLast = [...from.state.snakes].sort(
      ([one], [other]) => Number(one === stage.seat) - Number(other === stage.seat),
    );
    const poses = ownLast.map(([seat, before]) => {
      const after = to.state.snakes.get(seat);
      const line = after && glide(before.cells, after.cells, to.tick - from.tick, blend);
      const pose = line
        ? { line, heading: after.heading, opacity: 1 }
        : { line: before.cells, heading: before.heading, opacity: 1 - blend }; // it died, or left
      return { ...pose, ...stage.player(seat), own: seat === stage.seat };
    });
    // Names go underneath, since a body that one of them hid would be a trap.
    for (const { line, heading, name, own, opacity } of poses) {
      field.pen.globalAlpha = opacity;
      nameTag(field, wrap(line[0]), heading === SOUTH ? -1 : 1, name, own);
    }
    field.pen.globalAlpha = 1;
    for (const place of from.state.food) paintFood(field, place);
    for (const { line, heading, colour, own, opacity } of poses) {
      field.pen.globalAlpha = opacity;
      if (heading) paintSnake(field, line, heading, colour, own);
      else paintWaiting(field, line[0], colour, own, now);
    }
    effects.paint();
  }

  return { draw, destroy: () => field.destroy() };
}
