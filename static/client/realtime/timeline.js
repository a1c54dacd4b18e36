// A jitter buffer. It plays frames back smoothly by their ticks, however unevenly they arrive.

// The pace and the clock are estimated from the frames that arrived within this time.
const WINDOW_MS = 1000;
// Over a shorter time than this, jitter would look like a change of pace.
const SHORTEST_SPAN_MS = 200;
const CATCH_UP_MS = 250;
// The buffer needs a limit, because a hidden tab receives frames but plays none.
const MOST_FRAMES = 100;

/**
 * @template State
 * @typedef {{ tick: number, state: State }} Snapshot
 */

/** @template State */
export class Timeline {
  /** @type {Snapshot<State>[]} */
  #snapshots = [];
  /** @type {{ tick: number, time: number }[]} */
  #arrivals = [];
  #delay;
  #pace = 0; // Ticks per millisecond.
  #playhead = 0; // The tick being shown.
  #playheadTime = 0;

  /**
   * @param {number} tickRate ticks per second in live play
   * @param {number} delay how many ticks behind the server to play, in order to hide jitter
   */
  constructor(tickRate, delay) {
    /** Ticks per millisecond in live play. */
    this.livePace = tickRate / 1000;
    this.#delay = delay;
  }

  /** @returns {Snapshot<State> | undefined} */
  get newest() {
    return this.#snapshots.at(-1);
  }

  /**
   * @param {number} tick
   * @param {State} state
   * @param {number} [now]
   */
  add(tick, state, now = performance.now()) {
    const earlier = this.#snapshots.filter((snapshot) => snapshot.tick < tick).slice(-MOST_FRAMES);
    this.#snapshots = [...earlier, { tick, state }];
    this.#arrivals = this.#arrivals.filter((old) => old.tick < tick && now - old.time < WINDOW_MS);
    this.#arrivals.push({ tick, time: now });
    this.#pace = this.#measurePace(tick, now);
  }

  /**
   * Estimates the tick that a frame arriving now would have, from the least delayed recent frame.
   * @param {number} now
   * @param {number} [pace]
   */
  clock(now, pace = this.livePace) {
    return Math.max(...this.#arrivals.map(({ tick, time }) => tick + (now - time) * pace));
  }

  /**
   * Advances to `now`, and returns the two frames to interpolate between. It never goes backwards
   * or past the newest frame. At least one frame must have been added.
   * @param {number} now
   * @returns {{ from: Snapshot<State>, to: Snapshot<State>, blend: number }}
   */
  play(now) {
    const snapshots = this.#snapshots;
    const elapsed = now - this.#playheadTime;
    const target = this.clock(now, this.#pace) - this.#delay;
    const extrapolated = this.#playhead + elapsed * this.#pace;
    const farBehind = target - extrapolated > WINDOW_MS * this.#pace;
    const correction = farBehind ? 1 : Math.min(1, elapsed / CATCH_UP_MS);
    const playhead = Math.max(
      extrapolated + (target - extrapolated) * correction,
      this.#playhead,
      snapshots[0].tick,
    );
    this.#playhead = Math.min(playhead, snapshots[snapshots.length - 1].tick);
    this.#playheadTime = now;

    while (snapshots.length > 1 && snapshots[1].tick <= this.#playhead) snapshots.shift();
    const [from, to = from] = snapshots;
    return {
      from,
      to,
      blend: to === from ? 0 : (this.#playhead - from.tick) / (to.tick - from.tick),
    };
  }

  /**
   * Returns the live pace, unless frames are clearly arriving at another, as they may in a replay.
   * @param {number} tick
   * @param {number} now
   */
  #measurePace(tick, now) {
    const [first] = this.#arrivals;
    if (now - first.time < SHORTEST_SPAN_MS) return this.livePace;
    const speed = (tick - first.tick) / (now - first.time) / this.livePace;
    return this.livePace * (Math.abs(speed - 1) < 0.25 ? 1 : Math.max(speed, 0.5));
  }
}

/**
 * @param {number} from
 * @param {number} to
 * @param {number} blend from 0 to 1
 */
export function lerp(from, to, blend) {
  return from + (to - from) * blend;
}
