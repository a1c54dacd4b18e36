// A replay's frames, which are fetched a part at a time. Only the parts that were used last are
// kept, so that a long replay opens as quickly as a short one, and fits into a phone.

/** @import { Frame } from "../types.js" */
/** @import { Part, ReplaySetup } from "./types.js" */

const PARTS_KEPT = 24;

export class ReplayDeletedError extends Error {}

export class Frames {
  length = 0;
  /** The last frame, which is kept once `open` has fetched it. @type {Frame | undefined} */
  ending;
  /** Whether any part that has been fetched holds a secret. */
  hasSecrets = false;
  /** The most recently used part comes last. @type {Map<number, Part>} */
  #kept = new Map();
  /** @type {Map<number, Promise<Part>>} */
  #fetching = new Map();
  #parts;

  /** @param {ReplaySetup["parts"]} parts */
  constructor(parts) {
    this.#parts = parts.map(({ url, frames }) => {
      this.length += frames;
      return { url, start: this.length - frames };
    });
  }

  async open() {
    this.ending = await this.fetch(this.length - 1);
  }

  /**
   * Returns the frame with its secrets, or undefined if it has to be fetched first.
   * @param {number} index
   */
  at(index) {
    const part = this.#use(this.partOf(index));
    const offset = index - (part?.start ?? 0);
    return part && { frame: part.frames[offset], secrets: part.secrets?.[offset] };
  }

  /** @param {number} index */
  async fetch(index) {
    const { frames, start } = await this.part(this.partOf(index));
    return frames[index - start];
  }

  /** @param {number} index the index of a frame */
  partOf(index) {
    return this.#parts.findLastIndex(({ start }) => start <= index);
  }

  /** @param {number} number */
  async part(number) {
    const kept = this.#use(number);
    if (kept) return kept;
    const fetching =
      this.#fetching.get(number) ??
      this.#download(number).finally(() => this.#fetching.delete(number));
    this.#fetching.set(number, fetching);
    return fetching;
  }

  /**
   * Fetches the part after this frame's, so that playing need not wait for it.
   * @param {number} index
   */
  prefetch(index) {
    const next = this.partOf(index) + 1;
    // A failure is reported if the part is still missing when it is needed.
    if (next < this.#parts.length) this.part(next).catch(() => {});
  }

  /**
   * Returns the index of the last frame up to `index` that passes the test, or -1.
   * @param {number} index
   * @param {(frame: Frame) => boolean} test
   */
  async findBackFrom(index, test) {
    let at = index;
    while (at >= 0 && !test(await this.fetch(at))) at--;
    return at;
  }

  /**
   * Returns the index of the turn's first frame, or -1. Turns only rise, so few parts are fetched.
   * @param {number} turn
   */
  async findTurn(turn) {
    const turnAt = async (/** @type {number} */ index) => {
      const frame = await this.fetch(index);
      return "turn" in frame ? frame.turn : -1;
    };
    if (turn > (await turnAt(this.length - 1))) return -1;
    let [low, high] = [0, this.length - 1];
    // Most turns have one frame, so the first guess is usually in the right part.
    for (let guess = Math.min(turn, high); low < high; guess = (low + high) >> 1) {
      const found = await turnAt(guess);
      if (found < turn) low = guess + 1;
      else if (guess && (await turnAt(guess - 1)) < turn) low = high = guess;
      else high = guess;
    }
    return (await turnAt(low)) === turn ? low : -1;
  }

  /** @param {number} number */
  #use(number) {
    const part = this.#kept.get(number);
    if (part && this.#kept.delete(number)) this.#kept.set(number, part);
    return part;
  }

  /** @param {number} number */
  async #download(number) {
    const { url, start } = this.#parts[number];
    const response = await fetch(url);
    if (response.status === 404) throw new ReplayDeletedError();
    if (!response.ok) throw new Error(`${url} was answered with ${response.status}`);
    const { frames, secrets } = await response.json();
    /** @type {Part} */
    const part = { start, frames, secrets };
    this.hasSecrets ||= Boolean(secrets);
    this.#kept.set(number, part);
    if (this.#kept.size > PARTS_KEPT) this.#kept.delete([...this.#kept.keys()][0]);
    return part;
  }
}
