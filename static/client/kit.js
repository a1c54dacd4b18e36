// The kit lets a game write its renderer as one function from a frame to elements.

import { DoubleTapGuard } from "./double-tap.js";
import { Actions } from "./kit/actions.js";
import { Drag } from "./kit/drag.js";
import { element, findAll, HANDLED } from "./kit/elements.js";
import { Forms } from "./kit/forms.js";
import { Moves } from "./kit/moves.js";
import { patchChildren } from "./kit/patch.js";
import { latinKey } from "./shared/latin-key.js";
import { measure, stopMeasuring } from "./shared/measure.js";
import { onMutesChange } from "./shared/mutes.js";

/** @import { Child } from "./kit/elements.js" */
/** @import { Frame, KitStage, Move, Renderer, Stage, Summary, TickFrame, TurnFrame } from "./types.js" */

export { isMuted, playerText, toggleMute } from "./kit/player-text.js";
export { translations } from "./shared/game-text.js";
export { isolated, listed } from "./shared/text.js";
export { element };

const PRESSABLE = "[data-action], [data-place]";

/**
 * Makes a renderer's `mount` from a function that only builds elements.
 *
 * An element with `data-action` sends that action when it is clicked, or when a key in its
 * `aria-keyshortcuts` is pressed, and is `aria-disabled` while the action is not legal. A form with
 * `data-offer` sends its fields' values, and elements with `data-place` are the ends of moves.
 * The view's `scores` (by seat) and `seconds_left` go to the scoreboard.
 *
 * @template [View=any]
 * @template [Secret=any]
 * @param {(frame: TurnFrame<View, Secret> | TickFrame<View, Secret>, stage: KitStage) => Child} build
 * @param {object} [options]
 * @param {(action: string) => Move | null | undefined} [options.parseMove] finds an action's places
 * @param {(frame: TurnFrame<View, Secret>, stage: KitStage) => string[]} [options.legal] lists the
 *   seat's legal actions, for a turn-based game that does not send them
 * @returns {(stage: Stage) => Renderer}
 */
export function renderer(build, options = {}) {
  return (pageStage) => {
    /** @type {KitStage} */
    const stage = Object.assign(pageStage, { local: {}, redraw, selected: null, choices: [] });
    const root = element("div", { class: stage.bigScreen ? "kit big-screen" : "kit" });
    const listening = new AbortController();
    const guard = new DoubleTapGuard();
    const actions = new Actions(stage);
    const forms = new Forms(root, actions, redraw);
    const moves = new Moves(actions, options.parseMove);
    const drag = new Drag(root, moves, redraw, listening.signal);
    let painted = true;
    /** @type {HTMLElement[]} */
    let measured = [];

    /** Painting is deferred, because a replay passes in all of its frames at once. */
    function redraw() {
      if (painted) queueMicrotask(paint);
      painted = false;
    }

    function paint() {
      painted = true;
      if (listening.signal.aborted) return;
      const frame = /** @type {Parameters<typeof build>[0]} */ (actions.frame);
      if (options.legal && "turn" in frame && stage.active) {
        actions.listedByRenderer = actions.awaited ? options.legal(frame, stage) : [];
      }
      moves.update();
      Object.assign(stage, { selected: moves.selected, choices: moves.choices });
      const fresh = element("div", {}, build(frame, stage));
      moves.addChoices(fresh);
      for (const control of controlsIn(fresh)) {
        control.ariaDisabled = String(!actions.allows(control));
        if (control instanceof SVGElement) makeButton(control);
      }
      moves.decorate(fresh);
      if ("turn" in frame && frame.review) moves.markReview(fresh, frame.review);
      forms.decorate(fresh);
      show(fresh);
    }

    /** @param {Element} fresh */
    function show(fresh) {
      const focused = document.activeElement;
      const hadAutofocus = root.querySelector("[autofocus]") !== null;
      forms.keepTyping(fresh, (kept) => patchChildren(root, fresh, kept));
      measureMarked();
      drag.show();
      // If the focused element was removed, keep the focus on the board instead of the page's top.
      const lost = document.activeElement === document.body;
      if (lost && focused && !focused.isConnected) stage.element.focus();
      const now = document.activeElement;
      const free = lost || (stage.element.contains(now) && !now?.closest("form"));
      if (free && stage.active && !hadAutofocus) findAll(root, "[autofocus]")[0]?.focus();
    }

    /** Patching removes the variables of a measured element, and may reuse it as another one. */
    function measureMarked() {
      for (const each of measured) if (!each.hasAttribute("data-measure")) stopMeasuring(each);
      measured = findAll(root, "[data-measure]");
      for (const each of measured) measure(each);
    }

    /**
     * @param {HTMLElement} pressed a control or a place
     * @param {MouseEvent} [click]
     */
    function activate(pressed, click) {
      const { action, place } = pressed.dataset;
      const isNew = () => !click || "tick" in actions.frame || guard.allows(click);
      const enabled = pressed.ariaDisabled === "false";
      if (place !== undefined && moves.isTarget(place)) {
        if (isNew()) moves.choose(place);
      } else if (place !== undefined && (moves.isMovable(place) || !enabled)) {
        moves.choose(place);
      } else if (action !== undefined && enabled && isNew()) {
        actions.send(action, pressed);
        if (moves.choices.length) moves.select(null);
      }
      redraw();
    }

    /** @param {KeyboardEvent} event */
    function keyPressed(event) {
      if (event.ctrlKey || event.metaKey || event.altKey || isMeantForPage(event)) return;
      const key = event.key === " " ? "space" : event.key.toLowerCase();
      if (key === "escape" && moves.selected !== null) {
        moves.select(null);
        return redraw();
      }
      // The browser turns Enter and Space into a click only on a real button.
      const focused = findAll(root, `:is(${PRESSABLE}):not(button):focus`);
      const control =
        (key === "enter" || key === "space" ? focused[0] : undefined) ??
        controlWithShortcut(root, key) ??
        controlWithShortcut(root, latinKey(event));
      if (!control || !stage.active) return;
      event.preventDefault();
      if (!event.repeat) activate(control);
    }

    root.addEventListener("click", (event) => {
      // The path is used because a handler's repaint may have removed the target by now.
      const path = /** @type {HTMLElement[]} */ (event.composedPath());
      const target = path.find((each) => each.matches?.(PRESSABLE));
      if (target && !(drag.happened && event.detail)) activate(target, event);
    });
    root.addEventListener(HANDLED, redraw);
    addEventListener("keydown", keyPressed, { signal: listening.signal });
    onMutesChange(redraw, listening.signal);
    stage.element.append(root);

    return {
      draw(frame) {
        actions.setFrame(frame);
        forms.setFrame(frame, stage.active);
        redraw();
        return summarise(frame);
      },
      refused: (reason) => forms.refused(reason),
      destroy: () => listening.abort(),
    };
  };
}

/** @param {Element} parent */
function controlsIn(parent) {
  return findAll(parent, "[data-action]");
}

/**
 * SVG has no buttons, so a shape needs a role and a place in the order of Tab.
 * @param {SVGElement} shape
 */
function makeButton(shape) {
  if (!shape.hasAttribute("role")) shape.setAttribute("role", "button");
  if (!shape.hasAttribute("tabindex")) shape.tabIndex = shape.ariaDisabled === "true" ? -1 : 0;
}

/**
 * @param {HTMLElement} root
 * @param {string} key in lower case
 */
function controlWithShortcut(root, key) {
  return controlsIn(root).find((each) =>
    each.getAttribute("aria-keyshortcuts")?.toLowerCase().split(" ").includes(key),
  );
}

/**
 * True if the key is being typed into a field or a dialog, or would press a focused link or button
 * that is not one of the game's controls.
 * @param {KeyboardEvent} event
 */
function isMeantForPage({ target, key }) {
  const pressable = key === " " || key === "Enter" ? ", a, button:not([data-action])" : "";
  return target instanceof Element && target.closest(`input, select, textarea, dialog${pressable}`);
}

/**
 * @param {Frame} frame
 * @returns {Summary}
 */
function summarise({ view }) {
  const { scores, seconds_left } = /** @type {Record<string, unknown>} */ (view);
  const bySeat = Object.entries(scores ?? {}).filter(([, score]) => typeof score === "number");
  return {
    scores: new Map(bySeat.map(([seat, score]) => [Number(seat), score])),
    secondsLeft: typeof seconds_left === "number" ? seconds_left : undefined,
  };
}
