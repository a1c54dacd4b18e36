// Redraws a page that changes by itself, without taking the focus or a tap from its user.

// A click comes a moment after the finger has lifted.
const AFTER_PRESS_MS = 100;
// The page may never hear that a press has ended, as when it opens a menu.
const LONGEST_PRESS_MS = 1500;

/**
 * @param {() => void} draw
 * @returns a function that draws now, or once the present press is over
 */
export function betweenPresses(draw) {
  let [timer, isDue] = [0, false];
  const release = () => {
    clearTimeout(timer);
    timer = 0;
    if (isDue) draw();
    isDue = false;
  };
  const holdFor = (/** @type {number} */ milliseconds) => () => {
    clearTimeout(timer);
    timer = setTimeout(release, milliseconds);
  };
  addEventListener("pointerdown", holdFor(LONGEST_PRESS_MS), true);
  addEventListener("pointerup", holdFor(AFTER_PRESS_MS), true);
  addEventListener("pointercancel", release, true);
  return () => {
    isDue = true;
    if (!timer) release();
  };
}

/**
 * Gives a parent these children, but keeps and updates each node that it already has with the same
 * `data-key`, or else in the same place. Listeners therefore belong on the parent.
 * @param {Element} parent
 * @param {Node[]} children
 */
export function patch(parent, children) {
  const focused = document.activeElement;
  const before = new Map([...parent.childNodes].map((node, place) => [keyOf(node, place), node]));
  const nodes = children.map((fresh, place) => {
    const key = keyOf(fresh, place);
    const old = before.get(key);
    before.delete(key); // Deleted accounts share one name.
    return old ? update(old, fresh) : fresh;
  });
  const kept = new Set(nodes);
  for (const node of [...parent.childNodes]) if (!kept.has(node)) node.remove();
  for (const [place, node] of nodes.entries()) {
    const present = parent.childNodes.item(place);
    if (present !== node) parent.insertBefore(node, present);
  }
  // Moving a node takes the focus from it.
  if (focused instanceof HTMLElement && focused !== document.activeElement) {
    focused.focus({ preventScroll: true });
  }
}

/**
 * @param {Node} node
 * @param {number} place
 */
function keyOf(node, place) {
  const key = node instanceof HTMLElement ? node.dataset.key : undefined;
  return `${node.nodeName} ${key === undefined ? place : `#${key}`}`;
}

/**
 * @param {Node} old
 * @param {Node} fresh
 */
function update(old, fresh) {
  if (old.isEqualNode(fresh)) return old;
  if (!(old instanceof Element && fresh instanceof Element)) return fresh;
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name) && name !== "aria-busy") old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) old.setAttribute(name, value);
  patch(old, [...fresh.childNodes]);
  return old;
}

/**
 * Listens for clicks on the buttons that `patch` puts into a parent.
 * @param {Element} parent
 * @param {(button: HTMLButtonElement) => void} listener
 */
export function onButton(parent, listener) {
  parent.addEventListener("click", ({ target }) => {
    const button = /** @type {Element} */ (target).closest("button");
    if (button) listener(button);
  });
}
