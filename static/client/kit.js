// The kit lets a game write its renderer as one function from a frame to elements.

import { DoubleTapGuard } from "./double-tap.js";
import { element, setAttribute } from "./shared/dom.js";

/** @import { Frame, Renderer, Stage, Summary, TickFrame, TurnFrame } from "./types.js" */

export { element };

/**
 * Makes a renderer's `mount` from a function that only builds elements.
 *
 * An element with `data-action` sends that action when it is clicked, or when a key in its
 * `aria-keyshortcuts` is pressed, and is `aria-disabled` while the action is not legal.
 * The view's `scores` (by seat) and `seconds_left` go to the scoreboard.
 *
 * @template [View=any]
 * @template [Secret=any]
 * @param {(frame: TurnFrame<View, Secret> | TickFrame<View, Secret>, stage: Stage) => Node | Node[]} build
 * @returns {(stage: Stage) => Renderer}
 */
export function renderer(build) {
  return (stage) => {
    const root = element("div", { class: "kit" });
    const listening = new AbortController();
    const guard = new DoubleTapGuard();
    /** @type {Parameters<typeof build>[0]} */
    let frame;
    let painted = true;

    function paint() {
      painted = true;
      if (listening.signal.aborted) return;
      const fresh = element("div", {}, ...[build(frame, stage)].flat());
      for (const control of controlsIn(fresh)) {
        const legal = frame.legal?.includes(control.dataset.action ?? "") ?? "tick" in frame;
        control.ariaDisabled = String(!(stage.active && legal));
      }
      const focused = document.activeElement;
      patchChildren(root, fresh);
      // If the focused element was removed, keep the focus on the board instead of the page's top.
      if (focused && !focused.isConnected) stage.element.focus();
    }

    /**
     * @param {HTMLElement | undefined} control
     * @param {MouseEvent} [click]
     */
    function activate(control, click) {
      if (control?.ariaDisabled !== "false") return;
      if (click && "turn" in frame && !guard.allows(click)) return;
      stage.act(control.dataset.action ?? "");
      // Disable the controls, because a second click would send a stale move. Any answer from the
      // server draws the frame again, which enables them.
      if ("turn" in frame) for (const each of controlsIn(root)) each.ariaDisabled = "true";
    }

    /** @param {KeyboardEvent} event */
    function pressed(event) {
      if (event.ctrlKey || event.metaKey || event.altKey || isMeantForPage(event)) return;
      const key = event.key === " " ? "space" : event.key.toLowerCase();
      const control = controlsIn(root).find((each) =>
        each.ariaKeyShortcuts?.toLowerCase().split(" ").includes(key),
      );
      if (!control || !stage.active) return;
      event.preventDefault();
      if (!event.repeat) activate(control);
    }

    root.addEventListener("click", (event) => {
      const path = event.composedPath();
      const control = controlsIn(root).findLast((each) => path.includes(each));
      activate(control, event);
    });
    addEventListener("keydown", pressed, { signal: listening.signal });
    stage.element.append(root);

    return {
      draw(next) {
        frame = /** @type {typeof frame} */ (next);
        // Painting is deferred, because a replay passes in all of its frames at once.
        if (painted) queueMicrotask(paint);
        painted = false;
        return summarise(next);
      },
      destroy: () => listening.abort(),
    };
  };
}

/** @param {Element} parent */
function controlsIn(parent) {
  return /** @type {HTMLElement[]} */ ([...parent.querySelectorAll("[data-action]")]);
}

/**
 * True if the key is being typed into the chat or a dialog, or would press a focused link or button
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

/**
 * Updates `shown` to match `fresh`, changing only what differs. An element that stays keeps its
 * focus, its CSS transitions and any click that has begun on it.
 * @param {Element} shown
 * @param {Element} fresh
 */
function patchChildren(shown, fresh) {
  const [oldNodes, wanted] = [[...shown.childNodes], [...fresh.childNodes]];
  for (const extra of oldNodes.slice(wanted.length)) extra.remove();
  for (const [place, node] of wanted.entries()) {
    const old = oldNodes[place];
    if (!old) shown.append(node);
    else if (old.nodeName !== node.nodeName || old.nodeName === "CANVAS") old.replaceWith(node);
    else if (old instanceof Element) patch(/** @type {HTMLElement} */ (old), node);
    else if (old.nodeValue !== node.nodeValue) old.nodeValue = node.nodeValue;
  }
}

/**
 * @param {HTMLElement} shown
 * @param {Node} node an element with the same tag
 */
function patch(shown, node) {
  const fresh = /** @type {Element} */ (node);
  for (const name of shown.getAttributeNames()) {
    if (!fresh.hasAttribute(name)) shown.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (shown.getAttribute(name) !== value) setAttribute(shown, name, value);
  }
  patchChildren(shown, fresh);
}
