// Lets the player make a move by choosing one element with `data-place` and then another.

import { gettext } from "../shared/text.js";
import { element, findAll } from "./elements.js";

/** @import { Move, ReviewedMove } from "../types.js" */
/** @import { Actions } from "./actions.js" */

/**
 * Reads an action such as `e2-e4` or `e7-e8=queen`.
 * @param {string} action
 * @returns {Move | null}
 */
function parseWithDash(action) {
  const [, from, to, choice] = /^([^-=]+)-([^-=]+)(?:=(.+))?$/.exec(action) ?? [];
  return from ? { from, to, choice } : null;
}

export class Moves {
  /** The place that the player has chosen to move from. @type {string | null} */
  selected = null;
  /** The place to move to, while several actions lead there. @type {string | null} */
  #to = null;
  /** Where the player's last move in this turn ended. @type {string | null} */
  #landed = null;
  /** @type {(Move & { action: string })[]} */
  #moves = [];
  #actions;
  #parse;

  /**
   * @param {Actions} actions
   * @param {(action: string) => Move | null | undefined} [parse]
   */
  constructor(actions, parse = parseWithDash) {
    this.#actions = actions;
    this.#parse = parse;
  }

  /**
   * Reads the moves that may be made now, and drops a selection that they no longer allow. A piece
   * that has to move again, as in a chain of jumps, is selected.
   */
  update() {
    const wasMidMove = this.#isMidMove;
    if (!this.#actions.awaited) this.#landed = null;
    this.#moves = this.#actions.listed.flatMap((action) => {
      const move = this.#parse(action);
      return move ? [{ ...move, action }] : [];
    });
    if (this.#isMidMove && !wasMidMove) this.select(this.#landed);
    if (!this.isMovable(this.selected)) this.select(null);
    if (!this.isTarget(this.#to)) this.#to = null;
  }

  /** Whether the piece that has just moved is to move again, and no other may. */
  get #isMidMove() {
    return this.#moves.length > 0 && this.#moves.every(({ from }) => from === this.#landed);
  }

  /** The moves among which the player has to choose, as all have the same two places. */
  get choices() {
    return this.#moves.filter(({ from, to }) => from === this.selected && to === this.#to);
  }

  /** @param {string | null | undefined} place */
  isMovable(place) {
    return this.#moves.some(({ from }) => from === place);
  }

  /** @param {string | null | undefined} place */
  isTarget(place) {
    return this.#moves.some(({ from, to }) => from === this.selected && to === place);
  }

  /** @param {string | null} place */
  select(place) {
    this.selected = place;
    this.#to = null;
  }

  /**
   * Moves to the place if it is a target, and otherwise selects it or drops the selection.
   * @param {string} place
   */
  choose(place) {
    if (!this.isTarget(place)) {
      // A player who taps the piece before each jump must not drop the selection by that.
      const drops = place === this.selected && !this.#isMidMove;
      return this.select(this.isMovable(place) && !drops ? place : null);
    }
    this.#to = place;
    this.#landed = place;
    const [first, second] = this.choices;
    if (second) return;
    this.#actions.send(first.action);
    this.select(null);
  }

  /**
   * Adds buttons for the choices, unless the renderer has drawn its own.
   * @param {Element} fresh
   */
  addChoices(fresh) {
    const { choices } = this;
    const own = findAll(fresh, "[data-action]").find((control) =>
      choices.some(({ action }) => action === control.dataset.action),
    );
    own?.setAttribute("autofocus", "");
    if (own || !choices.length) return;
    const buttons = choices.map(({ action, choice }, place) => {
      const autofocus = place ? undefined : "";
      return element(
        "button",
        { class: "button", "data-action": action, autofocus },
        choice ?? action,
      );
    });
    const cancel = { class: "button quiet", onclick: () => this.select(null) };
    const group = { class: "choices", role: "group", "aria-label": gettext("Choose a move") };
    fresh.append(element("div", group, ...buttons, element("button", cancel, gettext("Cancel"))));
  }

  /**
   * Marks the controls or places of the move that was played from this position, and of the best.
   * @param {Element} fresh
   * @param {ReviewedMove} review
   */
  markReview(fresh, { action, best }) {
    for (const [mark, marked] of Object.entries({ played: action, best })) {
      const { from, to } = this.#parse(marked) ?? {};
      for (const each of findAll(fresh, "[data-action], [data-place]")) {
        const { action, place } = each.dataset;
        if (action === marked || (place && [from, to].includes(place))) each.dataset.review = mark;
      }
    }
  }

  /**
   * Marks newly built places and pieces for CSS, the keyboard and screen readers.
   * @param {Element} fresh
   */
  decorate(fresh) {
    for (const each of findAll(fresh, "[data-place], [data-piece]")) {
      const place = each.dataset.place ?? each.dataset.piece;
      const [movable, target] = [this.isMovable(place), this.isTarget(place)];
      const selected = place === this.selected;
      each.toggleAttribute("data-movable", movable);
      each.toggleAttribute("data-selected", selected);
      each.toggleAttribute("data-target", target);
      if (each.dataset.place === undefined) continue;
      const hasAction = each.hasAttribute("data-action") && each.ariaDisabled === "false";
      // With a place selected, Tab goes only to where its piece can go.
      const reachable = this.selected === null ? movable || hasAction : selected || target;
      if (!each.matches("button, [role]")) each.setAttribute("role", "button");
      each.setAttribute("tabindex", reachable ? "0" : "-1");
      each.setAttribute("aria-disabled", String(!(movable || target || hasAction)));
      if (movable && each.matches("button, [role=button]")) each.ariaPressed = String(selected);
    }
  }
}
