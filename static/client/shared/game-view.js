// Runs a game's renderer in an element. It mounts a new renderer when the match, the seat or the
// kind of screen changes, when a frame is older than the last one, and after a takeback, so a
// renderer only ever moves forwards.

import { measure } from "./measure.js";
import { shownName } from "./text.js";

/** @import { Frame, GameModule, Renderer, Stage, Summary } from "../types.js" */
/** @import { Match } from "./match.js" */

/** @typedef {Pick<Stage, "active" | "act" | "tell" | "play">} Services from the page */

/** @param {Frame} frame */
export function undoneTurns(frame) {
  return ("turn" in frame && frame.undone) || 0;
}

export class GameView {
  #element;
  #game;
  #services;
  #bigScreen;
  /** @type {{ renderer: Renderer, match: Match, seat: number | null, step: number, undone: number } | null} */
  #mounted = null;

  /**
   * @param {HTMLElement} element
   * @param {GameModule} game
   * @param {Services} services
   * @param {{ bigScreen?: boolean }} [options]
   */
  constructor(element, game, services, { bigScreen = false } = {}) {
    this.#element = element;
    this.#game = game;
    this.#services = services;
    this.#bigScreen = bigScreen;
    // Left and right mean the same to all players, so a right-to-left page must not mirror a board.
    element.dir = "ltr";
    element.classList.add("game-stage");
    measure(element, { portrait: (width, height) => width < height, ...game.stageShapes });
  }

  /** @param {boolean} on the value of `stage.bigScreen`, from the next `draw` */
  setBigScreen(on) {
    if (on !== this.#bigScreen) this.clear();
    this.#bigScreen = on;
  }

  /**
   * @param {Match} match
   * @param {Frame} frame
   * @returns {Summary}
   */
  draw(match, frame) {
    const step = "tick" in frame ? frame.tick : frame.turn;
    const last = this.#mounted;
    const undone = undoneTurns(frame);
    const wentBack = last && (step < last.step || undone !== last.undone);
    if (last && (last.match !== match || last.seat !== match.seat || wentBack)) this.clear();
    this.#mounted ??= { renderer: this.#mount(match), match, seat: match.seat, step, undone };
    this.#mounted.step = step;
    return this.#mounted.renderer.draw(frame);
  }

  /**
   * @param {string} reason why the server refused a request
   * @returns whether the renderer shows the reason
   */
  refused(reason) {
    return Boolean(this.#mounted?.renderer.refused?.(reason));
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
      bigScreen: this.#bigScreen,
      get active() {
        return services.active;
      },
      player(seat) {
        const player = match.player(seat);
        return { ...player, name: shownName(player.name) };
      },
      act: services.act,
      tell: services.tell,
      play: services.play,
    });
  }
}
