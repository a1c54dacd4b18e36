// The arena's renderer. To hide network delay, it predicts the player's own figure, and shows the
// other figures slightly in the past so that they move smoothly.

import {
  Controls,
  Field,
  gettext,
  HEADINGS,
  LocalPlayer,
  lerp,
  paintLocator,
  paintName,
  Timeline,
} from "/static/client/realtime.js";
import { advance, HEIGHT, PX, RADIUS, TICK_RATE, WIDTH } from "./movement.js";
import { Pickups } from "./pickups.js";
import { PICKUP_COLOURS, paintFigure } from "./sprites.js";
import { BONUS, PLAIN, SPEED, unpack } from "./view.js";

/** @import { Renderer, Stage, TickFrame } from "/static/client/types.js" */
/** @import { Figure } from "./movement.js" */
/** @import { State, View } from "./view.js" */

const DELAY_TICKS = 6;
const BONUS_WORTH = 10;

/**
 * @param {Stage} stage
 * @returns {Renderer<TickFrame<View>>}
 */
export function mount(stage) {
  const layout = {
    name: "arena",
    width: WIDTH,
    height: HEIGHT,
    description: gettext("The arena, with its players and pickups"),
    keyHint: gettext("Move with the arrow keys or WASD, or hold the mouse button"),
    touchHint: gettext("Touch anywhere and drag to move"),
  };
  const field = new Field(stage, layout, paint);
  const pickups = new Pickups(field);
  const controls = new Controls(field, steer);
  /** @type {Timeline<State>} */
  const timeline = new Timeline(TICK_RATE, DELAY_TICKS);
  const localPlayer = new LocalPlayer(stage, timeline, {
    step: advance,
    toAction: (_, heading) => HEADINGS[heading],
    jump: 120 * PX,
    lastTick: Number(stage.options.seconds) * TICK_RATE,
  });
  /** @type {number | undefined} */
  let leader;
  let hasMoved = false;

  function steer() {
    const { figure } = localPlayer;
    if (!figure) return;
    const heading = controls.heading(figure);
    localPlayer.set({ heading });
    hasMoved ||= stage.active && heading !== 0;
  }

  /** @param {TickFrame<View>} frame */
  function draw(frame) {
    const [state, before] = [unpack(frame.view), timeline.newest?.state];
    timeline.add(frame.tick, state);
    const own = state.figures.get(stage.seat ?? -1);
    localPlayer.receive(frame, own);
    steer();
    if (before) announce(before, state);
    else leader = leaderOf(state);
    const opening = frame.tick === 0 && frame.view.t === Number(stage.options.seconds);
    field.hintShown = Boolean(own) && !hasMoved && (stage.active || opening);
    field.requestPaint();
    return { scores: state.scores, secondsLeft: frame.view.t };
  }

  /**
   * @param {State} before
   * @param {State} state
   */
  function announce(before, state) {
    for (const [seat, figure] of state.figures) {
      const own = seat === stage.seat;
      const gain = (state.scores.get(seat) ?? 0) - (before.scores.get(seat) ?? 0);
      if (gain > 0) {
        const bonus = gain >= BONUS_WORTH;
        field.effects.float(figure, `+${gain}`, PICKUP_COLOURS[bonus ? BONUS : PLAIN]);
        if (own) stage.play(bonus ? "bonus" : "score");
      }
      if (figure.boost > (before.figures.get(seat)?.boost ?? 0)) {
        const { name } = stage.player(seat);
        stage.tell(own ? gettext("You sped up.") : gettext("%(name)s sped up.", { name }));
        if (own) stage.play("bonus");
      }
    }
    const powerUp = state.pickups.find(({ kind }) => kind === SPEED);
    if (powerUp && !before.pickups.some(({ id }) => id === powerUp.id)) {
      stage.tell(gettext("A speed power-up appeared."));
    }
    const ahead = leaderOf(state);
    if (ahead !== undefined && ahead !== leader) {
      leader = ahead;
      const [own, { name }] = [ahead === stage.seat, stage.player(ahead)];
      stage.tell(own ? gettext("You lead.") : gettext("%(name)s leads.", { name }));
    }
  }

  /** @param {number} now */
  function paint(now) {
    const { from, to, blend } = timeline.play(now);
    steer();
    const predicted = localPlayer.figure;
    /** @type {[number, Figure][]} */
    const figures = [];
    for (const [seat, start] of from.state.figures) {
      const end = to.state.figures.get(seat) ?? start;
      const figure = { ...start, x: lerp(start.x, end.x, blend), y: lerp(start.y, end.y, blend) };
      if (seat === stage.seat) figures.push([seat, predicted ?? figure]);
      // Other figures are painted first, so that the player's own is on top.
      else figures.unshift([seat, figure]);
    }
    for (const [seat, figure] of figures) {
      paintName(field, figure, RADIUS + 8 * PX, stage.player(seat).name, seat === stage.seat);
    }
    // Pickups are painted after the names, so that a name never hides one.
    pickups.paint(from.state.pickups, predicted, now);
    for (const [seat, figure] of figures) {
      const own = seat === stage.seat;
      if (own && field.hintShown) paintLocator(field, figure, RADIUS, now);
      paintFigure(field, figure, stage.player(seat).colour, own);
    }
  }

  return { draw, destroy: () => field.destroy() };
}

/**
 * Returns the seat with the highest score, or undefined if the lead is shared.
 * @param {State} state
 */
function leaderOf({ figures, scores }) {
  const [first, second] = [...scores]
    .filter(([seat]) => figures.has(seat))
    .sort(([, one], [, other]) => other - one);
  return second && first[1] > second[1] ? first[0] : undefined;
}
