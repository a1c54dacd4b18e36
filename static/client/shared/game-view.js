// Runs a game's renderer in an element. It mounts a new renderer when the match or the seat
// changes, or when a frame is older than the last one, so a renderer only ever moves forwards.

/** @import { Frame, GameModule, Renderer, Stage, Summary } from "../types.js" */
/** @import { Match } from "./match.js" */

/** @typedef {Pick<Stage, "active" | "act" | "tell" | "play">} Services from the page */

export class GameView {
  #element;
  #game;
  #services;
  /** @type {{ renderer: Renderer, match: Match, seat: number | null, step: number } | null} */
  #mounted = null;

  /**
   * @param {HTMLElement} element
   * @param {GameModule} game
   * @param {Services} services
   */
  constructor(element, game, services) {
    this.#element = element;
    this.#game = game;
    this.#services = services;
  }

  /**
   * @param {Match} match
   * @param {Frame} frame
   * @returns {Summary}
   */
  draw(match, frame) {
    const step = "tick" in frame ? frame.tick : frame.turn;
    const last = this.#mounted;
    if (last && (last.match !== match || last.seat !== match.seat || step < last.step))
      this.clear();
    this.#mounted ??= { renderer: this.#mount(match), match, seat: match.seat, step };
    this.#mounted.step = step;
    return this.#mounted.renderer.draw(frame);
  }

  clear() {
    this.#mounted?.renderer.destroy();
    this.#mounted = null;
    this.#element.replaceChildren();
  }

  /** @param {Match} match */
  #mount(match) {
    const services = this.#services;
    return this.#game.mount({
      element: this.#element,
      options: match.options,
      seat: match.seat,
      get active() {
        return services.active;
      },
      player: (seat) => match.player(seat),
      act: services.act,
      tell: services.tell,
      play: services.play,
    });
  }
}
