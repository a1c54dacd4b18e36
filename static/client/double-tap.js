// Tells the second half of a double click or a double tap from a new move. By the time it lands,
// the board may have changed, and it would play whatever has taken the first one's place.

const DOUBLE_CLICK_MS = 1000; // The system counts clicks, and its users may have slowed it down.
export const DOUBLE_TAP_MS = 500;
const FINGER_PX = 32;

export class DoubleTapGuard {
  /**
   * The click that made the last move. All guards share it, because somebody who moves for both
   * sides gets a new renderer with each move.
   * @type {MouseEvent | null}
   */
  static #last = null;

  /**
   * Call this for a click that is about to make a move.
   * @param {MouseEvent} click
   * @returns whether the move should be made
   */
  allows(click) {
    if (DoubleTapGuard.#last && repeats(click, DoubleTapGuard.#last)) return false;
    DoubleTapGuard.#last = click;
    return true;
  }
}

/**
 * @param {MouseEvent} click
 * @param {MouseEvent} last
 */
export function repeats(click, last) {
  const ms = click.timeStamp - last.timeStamp;
  const distance = Math.hypot(click.clientX - last.clientX, click.clientY - last.clientY);
  if (!click.detail || distance > FINGER_PX) return false; // A key's click has no count.
  if (click.detail > 1) return ms < DOUBLE_CLICK_MS;
  // Not every browser counts taps, and Safari says that a finger's click came from a mouse.
  return ms < DOUBLE_TAP_MS && matchMedia("(any-pointer: coarse)").matches;
}
