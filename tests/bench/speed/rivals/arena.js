// The rules of the arena and its round of matches, doing the work that Playhall's do.

const TICK_RATE = 60;
const COUNTDOWN_MS = 3000;
const MAX_CATCH_UP_MS = 500;
const PX = 5;
const WIDTH = 800 * PX;
const HEIGHT = 600 * PX;
const RADIUS = 18 * PX;
const GRID = 10 * PX;
const MARGIN = 3 * GRID;
const REACH = 30 * PX;
const [PLAIN, BONUS, SPEED] = [0, 1, 2];
const WORTH = [5, 10];
const HEADINGS = ["stop", "n", "ne", "e", "se", "s", "sw", "w", "nw"];
const ACROSS = [0, 0, 14, 20, 14, 0, -14, -20, -14];
const DOWN = [0, -20, -14, 0, 14, 20, 14, 0, -14];
const START_X = [250, 400, 550, 610, 550, 400, 250, 190];
const START_Y = [190, 140, 190, 300, 410, 460, 410, 300];

export const TICK_MS = 1000 / TICK_RATE;
export const BLANK_FIGURE = { x: 0, y: 0, heading: 0, boost: 0, score: 0, seq: 0, steered: 0 };

const below = (limit) => Math.floor(Math.random() * limit);
const clamp = (value, most) => Math.max(RADIUS, Math.min(most - RADIUS, value));
const gapSquared = (one, other) => (one.x - other.x) ** 2 + (one.y - other.y) ** 2;
const near = (one, other) => gapSquared(one, other) < REACH * REACH;
const powerUpWait = () => 12 * TICK_RATE + below(6 * TICK_RATE + 1);

/** One match. It moves the figures that it is given, which may be a framework's own objects. */
class Arena {
  constructor(figures, seconds, host) {
    this.figures = figures;
    this.host = host;
    this.tick = 0;
    this.lastTick = seconds * TICK_RATE;
    this.powerUpIn = powerUpWait();
    this.pickups = [];
    this.placed = 0;
    this.owed = 5;
    figures.forEach((figure, seat) => {
      const place = Math.floor((seat * START_X.length) / figures.length);
      Object.assign(figure, BLANK_FIGURE, { x: START_X[place] * PX, y: START_Y[place] * PX });
    });
    for (let count = 0; count < 10; count++) this.addPickup();
  }

  get secondsLeft() {
    return Math.ceil((this.lastTick - this.tick) / TICK_RATE);
  }

  step() {
    this.tick++;
    for (const pickup of this.move()) this.award(pickup);
    if (this.owed > 0) this.addPickup();
    if (--this.powerUpIn === 0) {
      const old = this.pickups.find((pickup) => pickup.kind === SPEED);
      if (old) this.remove(old);
      this.place(SPEED);
      this.powerUpIn = powerUpWait();
    }
  }

  move() {
    const reached = [];
    for (const figure of this.figures) {
      const { heading, boost } = figure;
      const speed = boost ? 1.5 : 1;
      const x = clamp(figure.x + ACROSS[heading] * speed, WIDTH);
      const y = clamp(figure.y + DOWN[heading] * speed, HEIGHT);
      if (boost) figure.boost = boost - 1;
      figure.x = x;
      figure.y = y;
      for (const pickup of this.pickups) {
        const close = Math.abs(pickup.x - x) < REACH && near(figure, pickup);
        if (close && !reached.includes(pickup)) reached.push(pickup);
      }
    }
    return reached;
  }

  award(pickup) {
    const gaps = this.figures.map((figure) => gapSquared(figure, pickup));
    const least = Math.min(...gaps);
    const nearest = this.figures.filter((_, seat) => gaps[seat] === least);
    const taker = nearest[below(nearest.length)];
    this.remove(pickup);
    if (pickup.kind === SPEED) {
      taker.boost = 5 * TICK_RATE;
    } else {
      taker.score += WORTH[pickup.kind];
      this.owed++;
    }
  }

  addPickup() {
    this.place(below(10) < 3 ? BONUS : PLAIN);
    this.owed--;
  }

  place(kind) {
    const crossing = (length) => MARGIN + GRID * below((length - 2 * MARGIN) / GRID + 1);
    const others = [...this.figures, ...this.pickups];
    const pickup = { id: String(this.placed++), x: 0, y: 0, kind };
    do {
      pickup.x = crossing(WIDTH);
      pickup.y = crossing(HEIGHT);
    } while (others.some((other) => near(other, pickup)));
    this.pickups.push(pickup);
    this.host.placed?.(pickup);
  }

  remove(pickup) {
    this.pickups.splice(this.pickups.indexOf(pickup), 1);
    this.host.removed?.(pickup);
  }

  /** The whole state, packed as Playhall packs it. */
  frame() {
    const s = [];
    const acks = [];
    this.figures.forEach(({ x, y, heading, boost, score, seq, steered }, seat) => {
      s.push(((boost * HEADINGS.length + heading) * HEIGHT + y) * WIDTH + x, score);
      if (seq) acks.push([seat, seq, steered]);
    });
    const p = this.pickups.map(({ x, y, kind }) => kind * 10_000 + (x / GRID) * 100 + y / GRID);
    return { tick: this.tick, view: { t: this.secondsLeft, p, s }, acks };
  }

  standings() {
    const scores = this.figures.map((figure) => figure.score);
    const rank = (score) => 1 + scores.filter((other) => other > score).length;
    return scores.map((score, seat) => ({ seat, score, rank: rank(score) }));
  }
}

/** Seats, readiness, the countdown and the clock. `host` is told `began`, `ticked` and `ended`. */
export class Table {
  constructor({ seats, seconds }, host) {
    this.seats = seats;
    this.seconds = seconds;
    this.host = host;
    this.figures = [];
    this.readied = new Set();
    this.arena = null;
    this.behind = 0;
  }

  sit(figure) {
    if (this.figures.length >= this.seats) throw new Error("room_full");
    return this.figures.push(figure) - 1;
  }

  ready(figure) {
    if (!figure || this.arena || this.readied.has(figure)) return;
    if (this.readied.add(figure).size < this.seats) return;
    this.countdown = setTimeout(() => {
      this.arena = new Arena(this.figures, this.seconds, this.host);
      this.behind = 0;
      this.readied.clear();
      this.host.began?.();
    }, COUNTDOWN_MS);
  }

  /** Returns the code of an error, if there is one. */
  act(figure, input) {
    if (!figure) return "not_seated";
    if (!this.arena) return "too_late";
    if (!Number.isSafeInteger(input?.seq) || input.seq <= figure.seq) return "bad_message";
    const heading = HEADINGS.indexOf(input.action);
    if (heading < 0) return "illegal_action";
    figure.heading = heading;
    figure.seq = input.seq;
    figure.steered = this.arena.tick + 1;
    return null;
  }

  /** Timers are not exact, so ticks are counted off the time that has passed. */
  advance(elapsedMs) {
    this.behind = Math.min(this.behind + elapsedMs, MAX_CATCH_UP_MS);
    for (; this.arena && this.behind >= TICK_MS; this.behind -= TICK_MS) {
      const { arena } = this;
      arena.step();
      this.host.ticked(arena);
      if (arena.tick === arena.lastTick) {
        this.arena = null;
        this.host.ended(arena);
      }
    }
  }

  close() {
    clearTimeout(this.countdown);
  }
}
