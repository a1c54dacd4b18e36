// The renderer for a game that has none. It shows the view as data, with a button for each
// action and a form for each offer.

import { element, renderer } from "../kit.js";
import { gettext, labelled, ngettext } from "./text.js";

/** @import { Offer } from "../types.js" */

/** @type {Record<string, string>} */
const KEYS = { up: "ArrowUp", down: "ArrowDown", left: "ArrowLeft", right: "ArrowRight" };
// A row of a board has no lower-case letters except o and x, so words are not mistaken for one.
const BOARD_ROW = /^[^a-np-wyz]{3,}$/;

export const mount = renderer((frame, { seat }) => {
  const { view, secret, legal = [], offers = [], optional = [] } = frame;
  const facts = element("div", {}, show(view));
  if (secret) {
    const heading = element("h2", { class: "eyebrow" }, gettext("Hidden from the others"));
    facts.append(element("section", { class: "secret" }, heading, show(secret)));
  }
  if (seat !== null) {
    // Views refer to players by seat number, so the player needs to know theirs.
    facts.append(
      element("p", { class: "muted" }, gettext("Your seat is number %(seat)s.", { seat })),
    );
  }
  const moves = [...offers.filter((offer) => !offer.optional).map(form), ...legal.map(button)];
  const extras = [...offers.filter((offer) => offer.optional).map(form), ...optional.map(button)];
  return element(
    "div",
    { class: "default-renderer" },
    element("div", { class: "facts", tabindex: "0" }, facts),
    group("actions", gettext("Actions"), moves),
    extras.length ? group("actions optional", gettext("Optional actions"), extras) : "",
  );
});

/**
 * @param {string} classes
 * @param {string} label
 * @param {Node[]} controls
 */
function group(classes, label, controls) {
  return element("div", { class: classes, role: "group", "aria-label": label }, ...controls);
}

/** @param {Offer} offer */
function form({ name, limit, ranges }) {
  const action = readable(name);
  const hints = ranges?.map(([least, most]) => gettext("%(least)s to %(most)s", { least, most }));
  const fields = (
    hints ?? [ngettext("Up to %(count)s character", "Up to %(count)s characters", limit ?? 0)]
  ).map((hint) => element("input", { placeholder: hint, "aria-label": labelled(action, hint) }));
  const send = element("button", { class: "button" }, action);
  return element("form", { "data-offer": name }, ...fields, send);
}

/** @param {string} action */
function button(action) {
  const key = Object.hasOwn(KEYS, action) && { "aria-keyshortcuts": KEYS[action] };
  return element("button", { class: "button", "data-action": action, ...key }, readable(action));
}

/**
 * @param {unknown} value any JSON
 * @returns {Node}
 */
function show(value) {
  if (Array.isArray(value)) return showList(value);
  if (isSimple(value)) {
    const lines = String(value).includes("\n");
    return element(lines ? "pre" : "bdi", { class: "value" }, text(value));
  }
  const rows = Object.entries(/** @type {object} */ (value)).flatMap(([name, each]) => [
    element("dt", {}, readable(name)),
    element("dd", {}, show(each)),
  ]);
  return rows.length ? element("dl", {}, ...rows) : show(null);
}

/** @param {unknown[]} items */
function showList(items) {
  if (!items.length) return show(null);
  if (isGrid(items)) {
    const cell = (/** @type {unknown} */ each) => element("td", {}, text(each ?? ""));
    const rows = items.map((row) => element("tr", {}, ...[...row].map(cell)));
    return element("table", {}, element("tbody", {}, ...rows));
  }
  const kind = items.every(isSimple) ? "row" : "column";
  return element("ol", { class: kind }, ...items.map((item) => element("li", {}, show(item))));
}

/**
 * True if the rows have equal lengths, and each is a list of simple values or text like "X.O".
 * @param {any[]} rows
 * @returns {rows is Iterable<unknown>[]}
 */
function isGrid(rows) {
  const isRow = (/** @type {unknown} */ row) =>
    Array.isArray(row) ? row.every(isSimple) : typeof row === "string" && BOARD_ROW.test(row);
  // Rows are spread before they are measured, because a string's `length` counts an emoji twice.
  return (
    rows.length > 1 && rows.every(isRow) && new Set(rows.map((row) => [...row].length)).size === 1
  );
}

/** @param {unknown} value */
function isSimple(value) {
  return value === null || typeof value !== "object";
}

/** @param {unknown} value */
function text(value) {
  if (typeof value === "boolean") return value ? gettext("yes") : gettext("no");
  return String(value ?? "–");
}

/** @param {string} name */
function readable(name) {
  return name.replaceAll("_", " ");
}
