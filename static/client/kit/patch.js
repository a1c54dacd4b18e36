// Updates the elements on the page to match newly built ones, changing only what differs. An
// element that stays keeps its focus, its typed text, its CSS transitions and a click that has begun.

import { setAttribute } from "../shared/dom.js";
import { copyHandlers } from "./elements.js";

/** @typedef {{ shown: Element, fresh: Element }} Pair */

/**
 * @param {Element} shown
 * @param {Element} fresh
 * @param {Pair} [kept] an element that must stay, however its siblings and those of its ancestors
 *   change, and its new version
 */
export function patchChildren(shown, fresh, kept) {
  const keyOf = (/** @type {Node} */ node) =>
    kept && (node.contains(kept.shown) || node.contains(kept.fresh)) ? kept : ownKey(node);
  /** The old nodes by their keys. Those with no key are used in order. @type {Map<unknown, Node[]>} */
  const unused = new Map();
  for (const old of shown.childNodes) {
    const key = keyOf(old);
    if (!unused.get(key)?.push(old)) unused.set(key, [old]);
  }
  const wanted = [...fresh.childNodes].map((node) => {
    const old = unused.get(keyOf(node))?.shift();
    if (!old || old.nodeName !== node.nodeName || old.nodeName === "CANVAS") return node;
    if (old instanceof Element) patch(/** @type {HTMLElement} */ (old), node, kept);
    else if (old.nodeValue !== node.nodeValue) old.nodeValue = node.nodeValue;
    return old;
  });
  setChildren(shown, wanted);
}

/** @param {Node} node */
function ownKey(node) {
  if (!(node instanceof Element)) return null;
  return node.getAttribute("data-key") ?? node.getAttribute("data-offer");
}

/**
 * @param {HTMLElement} shown
 * @param {Node} node an element with the same tag
 * @param {Pair} [kept]
 */
function patch(shown, node, kept) {
  const fresh = /** @type {Element} */ (node);
  for (const name of shown.getAttributeNames()) {
    if (!fresh.hasAttribute(name)) shown.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (shown.getAttribute(name) !== value) setAttribute(shown, name, value);
  }
  copyHandlers(fresh, shown);
  patchChildren(shown, fresh, kept);
}

/**
 * The child that holds the focus is never moved, as that would take the focus away and end the
 * composition of a word. The others are moved around it.
 * @param {Element} parent
 * @param {Node[]} children
 */
function setChildren(parent, children) {
  const staying = new Set(children);
  for (const old of [...parent.childNodes]) if (!staying.has(old)) old.remove();
  /** @type {Node | null} */
  let next = parent.firstChild;
  for (const child of children) {
    if (child === next || child.contains(document.activeElement)) next = child.nextSibling;
    else parent.insertBefore(child, next);
  }
}
