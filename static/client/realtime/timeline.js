// Plays frames back smoothly by their ticks, however unevenly or fast they arrive.

const MEMORY_MS = 1000; // of arrivals, from which the pace and the clock are worked out
const SHORTEST_SPAN_MS = 200; // over less, jitter would pass for a change of pace
const CATCH_UP_MS = 250;
const MOST_FRAMES = 100; // a hidden tab receives frames but plays none

/**
 * @template State
 * @typedef {{ tick: number, state: State }} Moment
 */

/** @template State */
export class Timeline {
  /** @type {Moment<State>[]} */
  #moments = [];
  /** @type {{ tick: number, time: number }[]} */
  #arrivals = [];
  #livePace;
  #delay;
  #pace = 0; // ticks a millisecond
  #head = 0; // the tick being shown
  #headTime = 0;

  /**
   * @param {number} tickRate ticks a second in live play
   * @param {number} delay how many ticks behind the server to play, which is what hides jitter
   */
  constructor(tickRate, delay) {
    this.#livePace = tickRate / 1000;
    this.#delay = delay;
  }

  /** @returns {Moment<State> | undefined} */
  get newest() {
    return this.#moments.at(-1);
  }

  /**
   * @param {number} tick
   * @param {State} state
   * @param {number} now
   */
  add(tick, state, now) {
    const earlier = this.#moments.filter((moment) => moment.tick < tick).slice(-MOST_FRAMES);
    this.#moments = [...earlier, { tick, state }];
    this.#arrivals = this.#arrivals.filter((old) => old.tick < tick && now - old.time < MEMORY_MS);
    this.#arrivals.push({ tick, time: now });
    this.#pace = this.#measurePace(tick, now);
  }

  /**
   * The tick that a frame arriving now would carry. It goes by the least delayed of late.
   * @param {number} now
   * @param {number} [pace]
   */
  clock(now, pace = this.#livePace) {
    return Math.max(...this.#arrivals.map(({ tick, time }) => tick + (now - time) * pace));
  }

  /**
   * Moves on to `now`, never backwards and never past the newest frame. Needs a frame first.
   * @param {number} now
   * @returns {{ from: Moment<State>, to: Moment<State>, blend: number }}
   */
  play(now) {
    const moments = this.#moments;
    const elapsed = now - this.#headTime;
    const target = this.clock(now, this.#pace) - this.#delay;
    const coasted = this.#head + elapsed * this.#pace;
    const lost = target - coasted > MEMORY_MS * this.#pace;
    const pull = lost ? 1 : Math.min(1, elapsed / CATCH_UP_MS);
    const head = Math.max(coasted + (target - coasted) * pull, this.#head, moments[0].tick);
    this.#head = Math.min(head, moments[moments.length - 1].tick);
    this.#headTime = now;

    while (moments.length > 1 && moments[1].tick <= this.#head) moments.shift();
    const [from, to = from] = moments;
    return { from, to, blend: to === from ? 0 : (this.#head - from.tick) / (to.tick - from.tick) };
  }

  /**
   * The live pace, unless frames clearly come at another, as they may in a replay.
   * @param {number} tick
   * @param {number} now
   */
  #measurePace(tick, now) {
    const [first] = this.#arrivals;
    if (now - first.time < SHORTEST_SPAN_MS) return this.#livePace;
    const speed = (tick - first.tick) / (now - first.time) / this.#livePace;
    return this.#livePace * (Math.abs(speed - 1) < 0.25 ? 1 : Math.max(speed, 0.5));
  }
}

/**
 * @param {number} from
 * @param {number} to
 * @param {number} blend from 0 to 1
 */
export function mix(from, to, blend) {
  return from + (to - from) * blend;
}
