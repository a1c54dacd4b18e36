// The arena's renderer. To hide network delay, it predicts the player's own figure, and shows the
// other figures slightly in the past so that they move smoothly.

import {
  ActionButton,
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
import { announceHit, Hits } from "./hits.js";
import {
  advance,
  HEIGHT,
  PX,
  pressDash,
  RADIUS,
  readyIn,
  TICK_RATE,
  WAIT_TICKS,
  WIDTH,
} from "./movement.js";
import { Pickups } from "./pickups.js";
import { PICKUP_COLOURS, paintFigure } from "./sprites.js";
import { BONUS, PLAIN, SPEED, unpack } from "./view.js";

/** @import { Renderer, Stage, TickFrame } from "/static/client/types.js" */
/** @import { Figure } from "./movement.js" */
/** @import { State, View } from "./view.js" */

const DELAY_TICKS = 6;
const BONUS_WORTH = 10;
// A dash may be pressed this early. The rules allow more, so they keep each dash that is predicted.
const EARLY_PRESS_TICKS = 10;
const DASH_HINT_TICKS = 10 * TICK_RATE; // The hint stays this long for a player who has not dashed.

/**
 * @param {Stage} stage
 * @returns {Renderer<TickFrame<View>>}
 */
export function mount(stage) {
  const hasDash = stage.options.dash === "on";
  const layout = {
    name: "arena",
    width: WIDTH,
    height: HEIGHT,
    description: gettext("The arena, with its players and pickups"),
    keyHint: hasDash
      ? gettext("Move with the arrow keys, WASD or the mouse. Press Space to dash into a rival")
      : gettext("Move with the arrow keys or WASD, or hold the mouse button"),
    touchHint: hasDash
      ? gettext("Drag to move, and dash into rivals")
      : gettext("Touch anywhere and drag to move"),
  };
  const field = new Field(stage, layout, paint);
  const pickups = new Pickups(field);
  const hits = new Hits(field);
  const controls = new Controls(field, steer);
  const dashControl = { label: gettext("Dash"), code: "Space" };
  const dashButton = hasDash ? new ActionButton(field, dashControl, dash) : undefined;
  /** @type {Timeline<State>} */
  const timeline = new Timeline(TICK_RATE, DELAY_TICKS);
  const localPlayer = new LocalPlayer(stage, timeline, {
    step: advance,
    toAction: (_, heading) => HEADINGS[heading],
    // A hit can undo a whole dash that was predicted, and that too should be eased.
    jump: (hasDash ? 300 : 120) * PX,
    lastTick: Number(stage.options.seconds) * TICK_RATE,
  });
  /** @type {number | undefined} */
  let leader;
  let hasMoved = false;
  let hasDashed = false;

  function steer() {
    const { figure } = localPlayer;
    if (!figure) return;
    const heading = controls.heading(figure);
    localPlayer.set({ heading });
    hasMoved ||= stage.active && heading !== 0;
  }

  function dash() {
    const state = localPlayer.figure?.dash;
    if (!state || state.queued || readyIn(state) > EARLY_PRESS_TICKS) return;
    if (!localPlayer.act("dash", pressDash)) return;
    stage.play("move");
    hasDashed = true;
  }

  /** @param {TickFrame<View>} frame */
  function draw(frame) {
    const [state, before] = [unpack(frame.view), timeline.newest];
    timeline.add(frame.tick, state);
    const own = state.figures.get(stage.seat ?? -1);
    localPlayer.receive(frame, own);
    steer();
    if (before) announce(before.state, state, frame.tick - before.tick);
    else leader = leaderOf(state);
    const opening = frame.tick === 0 && frame.view.t === Number(stage.options.seconds);
    const playing = Boolean(own) && (stage.active || opening);
    const awaitsDash = hasDash && !hasDashed && frame.tick < DASH_HINT_TICKS;
    field.hintShown = playing && (!hasMoved || awaitsDash);
    if (dashButton) dashButton.shown = playing;
    field.requestPaint();
    return { scores: state.scores, secondsLeft: frame.view.t };
  }

  /**
   * @param {State} before
   * @param {State} state
   * @param {number} ticks between the two
   */
  function announce(before, state, ticks) {
    for (const hit of state.hits) if (hit.age < ticks) announceHit(stage, hit);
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
    if (dashButton && predicted?.dash) dashButton.charge = 1 - readyIn(predicted.dash) / WAIT_TICKS;
    const ticksSince = (to.tick - from.tick) * blend;
    /** @type {[number, Figure][]} */
    const figures = [];
    for (const [seat, start] of from.state.figures) {
      const end = to.state.figures.get(seat) ?? start;
      const place = { x: lerp(start.x, end.x, blend), y: lerp(start.y, end.y, blend) };
      const figure = { ...advance(start, ticksSince), ...place };
      if (seat === stage.seat) figures.push([seat, predicted ?? figure]);
      // Other figures are painted first, so that the player's own is on top.
      else figures.unshift([seat, figure]);
    }
    const clearance = RADIUS + (hasDash ? 16 : 8) * PX;
    for (const [seat, figure] of figures) {
      paintName(field, figure, clearance, stage.player(seat).name, seat === stage.seat);
    }
    // Pickups are painted after the names, so that a name never hides one.
    pickups.paint(from.state, predicted, now);
    for (const [seat, figure] of figures) {
      const own = seat === stage.seat;
      if (own && field.hintShown && !hasMoved) paintLocator(field, figure, RADIUS, now);
      paintFigure(field, figure, stage.player(seat).colour, own);
    }
    hits.paint(from, ticksSince, now);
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
