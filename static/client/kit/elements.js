// Makes HTML and SVG elements for renderers, with their event handlers.

import { setAttribute } from "../shared/dom.js";

const SVG = "http://www.w3.org/2000/svg";
// HTML and SVG both have these tags. Such an element is HTML until it is put into an SVG element.
const IN_BOTH = ["a", "title", "style", "script"];
// These attributes take the word "false". Any other is turned off by leaving it out.
const TAKES_FALSE = /^(aria-.*|contenteditable|draggable|spellcheck)$/;
/** An element sends this event after one of its handlers has run. */
export const HANDLED = "kit-handled";

/** @typedef {(event: any) => unknown} Handler */
/** @typedef {Record<string, string | number | boolean | Handler | null | undefined>} Attributes */
/** @typedef {Node | string | number | boolean | null | undefined | Child[]} Child */
/**
 * @template {string} Tag
 * @typedef {Tag extends keyof HTMLElementTagNameMap ? HTMLElementTagNameMap[Tag]
 *   : Tag extends keyof SVGElementTagNameMap ? SVGElementTagNameMap[Tag] : HTMLElement} ElementFor
 */

/** Each element's handlers, by the type of event. @type {WeakMap<object, Map<string, Handler>>} */
const handlers = new WeakMap();
/** @type {Map<string, boolean>} */
const svgTags = new Map(IN_BOTH.map((tag) => [tag, false]));

/**
 * Makes an element, and never reads a string as markup. An attribute that is `undefined`, `null`
 * or `false` is left out, and a function, as in `onclick`, handles that event.
 * @template {string} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {...Child} children
 * @returns {ElementFor<Tag>}
 */
export function element(tag, attributes = {}, ...children) {
  const made = isSvgTag(tag) ? document.createElementNS(SVG, tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") listen(made, name.slice(2).toLowerCase(), value);
    else if (value === false ? TAKES_FALSE.test(name) : value != null) {
      setAttribute(made, name.replace(/^xlink:/, ""), String(value));
    }
  }
  append(made, children);
  return /** @type {ElementFor<Tag>} */ (made);
}

/**
 * Gives `to` the handlers of `from`, in place of its own.
 * @param {Element} from
 * @param {Element} to
 */
export function copyHandlers(from, to) {
  handlers.delete(to);
  for (const [type, handler] of handlers.get(from) ?? []) listen(to, type, handler);
}

/**
 * @param {ParentNode} parent
 * @param {string} selector
 */
export function findAll(parent, selector) {
  return /** @type {HTMLElement[]} */ ([...parent.querySelectorAll(selector)]);
}

/** @param {string} tag */
function isSvgTag(tag) {
  // A tag that SVG does not have gives a plain SVGElement.
  if (!svgTags.has(tag)) {
    svgTags.set(tag, document.createElementNS(SVG, tag).constructor !== SVGElement);
  }
  return svgTags.get(tag);
}

/**
 * @param {Element} parent
 * @param {Child[]} children
 */
function append(parent, children) {
  const drawn = parent instanceof SVGElement && parent.localName !== "foreignObject";
  for (const child of children) {
    if (Array.isArray(child)) append(parent, child);
    // An empty text keeps the place of a missing child, as siblings are matched in order.
    else if (child == null || typeof child === "boolean") parent.append("");
    else if (!(child instanceof Node)) parent.append(String(child));
    else parent.append(drawn && child instanceof HTMLElement ? asSvg(child) : child);
  }
}

/** @param {HTMLElement} html */
function asSvg(html) {
  if (!IN_BOTH.includes(html.localName)) return html;
  const made = document.createElementNS(SVG, html.localName);
  for (const { name, value } of html.attributes) setAttribute(made, name, value);
  copyHandlers(html, made);
  append(made, [...html.childNodes]);
  return made;
}

/**
 * @param {Element} target
 * @param {string} type
 * @param {Handler} handler
 */
function listen(target, type, handler) {
  handlers.set(target, (handlers.get(target) ?? new Map()).set(type, handler));
  target.addEventListener(type, handle); // Adding the same listener again does nothing.
}

/** @param {Event} event */
function handle(event) {
  const target = /** @type {Element} */ (event.currentTarget);
  handlers.get(target)?.get(event.type)?.(event);
  target.dispatchEvent(new Event(HANDLED, { bubbles: true }));
}
