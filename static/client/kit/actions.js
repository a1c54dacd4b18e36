// Knows which actions the player may send now, and sends them.

/** @import { Frame, Offer, Stage } from "../types.js" */

export class Actions {
  /** The newest frame. @type {Frame} */
  frame = { type: "frame", tick: 0, view: null, acks: [] };
  /** The legal actions, if the game does not send them and its renderer lists them. @type {string[] | undefined} */
  listedByRenderer;
  lastSent = "";
  /** What has been sent since the server last answered. @type {"move" | "optional" | null} */
  #sent = null;
  #stage;

  /** @param {Stage} stage */
  constructor(stage) {
    this.#stage = stage;
  }

  /**
   * Any answer from the server, a refusal too, makes the page draw a frame.
   * @param {Frame} frame
   */
  setFrame(frame) {
    this.frame = frame;
    this.#sent = null;
  }

  /** Whether the player is to move, as they always are in a real-time game. */
  get awaited() {
    const { frame } = this;
    return "tick" in frame || frame.waiting_on.some((seat) => seat === this.#stage.seat);
  }

  /** The plain actions that may be sent now. */
  get listed() {
    const { legal = this.listedByRenderer ?? [], optional = [] } = this.frame;
    return [...(this.#isFree(false) ? legal : []), ...(this.#isFree(true) ? optional : [])];
  }

  /** @param {string} name */
  offer(name) {
    return this.frame.offers?.find((offer) => offer.name === name);
  }

  /**
   * @param {HTMLElement} control an element with `data-action`, or a form with `data-offer`
   * @returns whether its action may be sent now
   */
  allows(control) {
    const { frame } = this;
    const { action, offer } = control.dataset;
    const optional = this.#isOptional(action ?? `${offer}:`, control);
    if (!this.#isFree(optional)) return false;
    if (!frame.legal) {
      // The game does not send its lists, so its renderer has to say what is not legal.
      const known = optional || action === undefined ? undefined : this.listedByRenderer;
      if (known) return known.includes(action ?? "");
      return (optional || this.awaited) && control.getAttribute("aria-disabled") !== "true";
    }
    if (action === undefined) return this.offer(offer ?? "") !== undefined;
    if (frame.legal.includes(action) || frame.optional?.includes(action)) return true;
    const [name, ...value] = action.split(":");
    return fits(value.join(":"), this.offer(name));
  }

  /**
   * @param {string} action
   * @param {HTMLElement} [control]
   */
  send(action, control) {
    this.#stage.act(action);
    this.lastSent = action;
    if ("turn" in this.frame) this.#sent = this.#isOptional(action, control) ? "optional" : "move";
  }

  /**
   * Until the server has answered an action, it would refuse the next as stale, unless that is a
   * move after an optional action.
   * @param {boolean} optional
   */
  #isFree(optional) {
    return this.#stage.active && (!this.#sent || (this.#sent === "optional" && !optional));
  }

  /**
   * @param {string} action
   * @param {HTMLElement} [control]
   */
  #isOptional(action, control) {
    const { legal, optional } = this.frame;
    if (legal?.includes(action)) return false;
    const offered = optional?.includes(action) || this.offer(action.split(":")[0])?.optional;
    return Boolean(offered || control?.hasAttribute("data-optional"));
  }
}

/**
 * @param {string} value
 * @param {Offer | undefined} offer
 */
function fits(value, offer) {
  if (!offer?.ranges) return value !== "" && [...value].length <= (offer?.limit ?? 0);
  const numbers = value.split(",").map((part) => (part.trim() ? Number(part) : Number.NaN));
  return (
    numbers.length === offer.ranges.length &&
    offer.ranges.every(([least, greatest, step], place) => {
      const number = numbers[place];
      return number >= least && number <= greatest && (number - least) % step === 0;
    })
  );
}
