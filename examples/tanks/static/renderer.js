// Draws tanks with the real-time kit. The server sends only the tanks that this viewer may see.

import {
  Controls,
  disc,
  Field,
  LocalPlayer,
  lerp,
  paintLocator,
  paintName,
  paintText,
  reducedMotion,
  ring,
  Timeline,
  translations,
} from "/static/client/realtime.js";
import { HEIGHT, step, WIDTH } from "./maze.js";
import { paintMaze, paintShell, paintTank } from "./sprites.js";

/** @import { Renderer, Stage, TickFrame } from "/static/client/types.js" */
/** @import { Point } from "/static/client/realtime.js" */

const { gettext } = translations(import.meta.url);
/** @import { Tank } from "./maze.js" */

/**
 * @typedef {{ tanks: number[][], shells: number[][], scores: number[], seconds_left: number }} View
 * @typedef {TickFrame<View, { tanks: number[][], gun: number[] }>} Frame
 * @typedef {{ tanks: Map<number, Tank>, shells: Map<number, Point>, scores: number[] }} State
 */

const [TICK_RATE, DELAY_TICKS, RADAR_EVERY, RADAR_LASTS] = [30, 3, 240, 20];
const WINDOW = 540; // A small screen shows a square of this size around the player's tank.
const JUMP = 100; // A tank that moves further than this between two frames has started again.

/**
 * @param {Stage} stage
 * @returns {Renderer<Frame>}
 */
export function mount(stage) {
  const small = stage.seat !== null && Math.min(innerWidth, innerHeight) < 500;
  const layout = {
    name: "tanks",
    width: small ? WINDOW : WIDTH,
    height: small ? WINDOW : HEIGHT,
    description: gettext("The maze, with the tanks that are in sight"),
    keyHint: gettext("Drive with WASD or the arrow keys. Aim with the mouse, and click to fire"),
    touchHint: gettext("Left thumb drives. Right thumb fires"),
  };
  const field = new Field(stage, layout, paint);
  const controls = new Controls(field, steer, { aims: true });
  /** @type {Timeline<State>} */
  const timeline = new Timeline(TICK_RATE, DELAY_TICKS);
  const lastTick = Number(stage.options.seconds) * TICK_RATE;
  const player = new LocalPlayer(stage, timeline, { step, jump: JUMP, lastTick });
  /** Where each tank was last painted. @type {Map<number, Tank & { facing: number, tick: number }>} */
  const lastSeen = new Map();
  /** @type {State | undefined} */
  let painted;
  let hasDriven = false;

  function steer() {
    const tank = player.figure;
    if (!tank) return;
    const drive = controls.heading(tank);
    // With keys alone, the gun points where the tank drives.
    const ahead = drive ? (drive - 1) * 45 : undefined;
    player.set({ drive, aim: controls.aim(tank) ?? ahead, fire: Number(controls.firing) });
    hasDriven ||= drive > 0;
  }

  /** @param {Frame} frame */
  function draw(frame) {
    const [state, before] = [unpack(frame, stage.seat), timeline.newest?.state];
    timeline.add(frame.tick, state);
    player.receive(frame, state.tanks.get(stage.seat ?? -1));
    if (before) announce(before, state);
    field.hintShown = stage.active && !hasDriven;
    field.requestPaint();
    return { scores: new Map(state.scores.entries()), secondsLeft: frame.view.seconds_left };
  }

  /** @type {(before: State, state: State) => void} */
  function announce(before, { tanks, shells, scores }) {
    const scorers = [...scores.keys()].filter((seat) => scores[seat] > before.scores[seat]);
    const own = stage.seat ?? -1;
    if (scorers.includes(own)) stage.play("score");
    if (shells.has(own) && !before.shells.has(own)) stage.play("move");
    if ((tanks.get(own)?.health ?? 0) < (before.tanks.get(own)?.health ?? 0)) stage.play("hit");
    for (const [seat] of newWrecks(before.tanks, tanks)) {
      const names = { name: stage.player(seat).name, other: stage.player(scorers[0] ?? seat).name };
      if (scorers.length === 1) stage.tell(gettext("%(other)s destroyed %(name)s.", names));
      else stage.tell(gettext("%(name)s was destroyed.", names));
    }
  }

  /**
   * Explosions follow the picture and not the frames, because the picture is a little behind them.
   * @param {State} state
   */
  function explode(state) {
    const before = painted ?? state;
    painted = state;
    for (const [seat, shell] of before.shells) {
      if (!state.shells.has(seat)) field.effects.burst(shell, 26, stage.player(seat).colour);
    }
    for (const [, tank] of newWrecks(before.tanks, state.tanks)) {
      field.effects.burst(tank, 90, "#ffb347");
    }
  }

  /** @param {number} now */
  function paint(now) {
    steer(); // The tank moves under a mouse that stands still, which changes the aim.
    const { ctx } = field;
    const { from, to, blend } = timeline.play(now);
    const tick = lerp(from.tick, to.tick, blend);
    const tanks = between(from.state.tanks, to.state.tanks, blend);
    const own = player.figure ?? tanks.get(stage.seat ?? -1);
    if (own && stage.seat !== null) tanks.set(stage.seat, own);
    if (own) {
      const x = Math.min(Math.max(own.x - field.width / 2, 0), WIDTH - field.width);
      const y = Math.min(Math.max(own.y - field.height / 2, 0), HEIGHT - field.height);
      field.lookFrom({ x, y });
    }
    paintMaze(ctx, own);
    explode(from.state);
    const sweep = (tick % RADAR_EVERY) / RADAR_LASTS;
    if (sweep < 1 && !reducedMotion.matches) {
      ring(ctx, { x: WIDTH / 2, y: HEIGHT / 2 }, sweep * 600, 30 * sweep, "#7dffb030");
    }

    for (const [seat, tank] of tanks) {
      lastSeen.set(seat, {
        ...tank,
        facing: tank.drive || (lastSeen.get(seat)?.facing ?? 1),
        tick,
      });
      // Names are painted first, so that a name never hides a tank.
      const { name } = stage.player(seat);
      if (insideField(tank) === tank) paintName(field, tank, 24, name, seat === stage.seat);
    }
    for (const [seat, tank] of lastSeen) {
      const [{ colour }, place] = [stage.player(seat), insideField(tank)];
      // A tank that has gone into the fog leaves a fading mark where it was last seen.
      if (!tanks.has(seat)) {
        if (!tank.health) continue;
        ctx.globalAlpha = 0.7 * Math.max(0, 1 - (tick - tank.tick) / RADAR_EVERY);
        ring(ctx, place, 12, 2, colour);
        paintText(field, place, 16 / field.pixel, (text) => {
          text.fillStyle = colour;
          text.fillText("?", 0, 1);
        });
        ctx.globalAlpha = 1;
      } else if (place !== tank) disc(ctx, place.x, place.y, 9, colour);
      else paintTank(ctx, tank, tank.facing, colour, seat === stage.seat);
    }
    if (own && field.hintShown) paintLocator(field, own, 22, now);
    for (const [seat, shell] of between(from.state.shells, to.state.shells, blend)) {
      const [start, end = start] = [
        from.state.shells.get(seat) ?? shell,
        to.state.shells.get(seat),
      ];
      const tail = { x: shell.x + start.x - end.x, y: shell.y + start.y - end.y };
      paintShell(ctx, shell, tail, stage.player(seat).colour);
    }
  }

  /**
   * A small screen marks a tank that is beyond its edge at that edge.
   * @param {Point} point
   */
  function insideField(point) {
    const { camera, width, height } = field;
    const x = Math.min(Math.max(point.x, camera.x + 12), camera.x + width - 12);
    const y = Math.min(Math.max(point.y, camera.y + 12), camera.y + height - 12);
    return x === point.x && y === point.y ? point : { x, y };
  }

  return { draw, destroy: () => field.destroy() };
}

/** @type {(frame: Frame, ownSeat: number | null) => State} */
function unpack({ view, secret }, ownSeat) {
  const tanks = new Map();
  for (const [seat, x, y, drive, aim, health] of [...view.tanks, ...(secret?.tanks ?? [])]) {
    const [fire, reload] = (seat === ownSeat && secret?.gun) || [0, 0];
    tanks.set(seat, { x, y, drive, aim, health, fire, reload });
  }
  const shells = new Map(view.shells.map(([seat, x, y]) => [seat, { x, y }]));
  return { tanks, shells, scores: view.scores };
}

/** @type {(before: State["tanks"], after: State["tanks"]) => [number, Tank][]} */
function newWrecks(before, after) {
  return [...after].filter(([seat, tank]) => !tank.health && before.get(seat)?.health !== 0);
}

/**
 * @template {Point} Piece
 * @param {Map<number, Piece>} from
 * @param {Map<number, Piece>} to
 * @param {number} blend
 */
function between(from, to, blend) {
  const pieces = new Map(from);
  for (const [seat, start] of from) {
    const end = to.get(seat);
    if (!end || Math.hypot(end.x - start.x, end.y - start.y) > JUMP) continue;
    pieces.set(seat, { ...start, x: lerp(start.x, end.x, blend), y: lerp(start.y, end.y, blend) });
  }
  return pieces;
}
