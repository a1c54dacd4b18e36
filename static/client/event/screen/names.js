// The big screen's lists of members: the names as they arrive, the standings and the podium.

import { arrange, byId, element } from "../../shared/dom.js";
import { measure } from "../../shared/measure.js";
import { ngettext, pgettext, shownName } from "../../shared/text.js";
import { pointsText } from "../points.js";
import { presentMembers } from "./sentences.js";

/** @import { EventStanding, EventSummary } from "../types.js" */
/** @import { Pager } from "./pager.js" */
/** @import { Scene } from "./types.js" */

const PODIUM_RANKS = [1, 2, 3];
const NAMES_ON_A_STEP = 3;
const GRID = { columns: 3, rows: 14 };
const UNDER_PODIUM = { columns: 4, rows: 10 };
// A line of the narrowest column holds this many ems of a name, at the smallest size.
const LINE_EMS = 12;

/** Each item's markup from before it was measured. @type {WeakMap<Element, string>} */
const asBuilt = new WeakMap();

const ruler = /** @type {CanvasRenderingContext2D} */ (element("canvas").getContext("2d"));
ruler.font = `700 100px ${getComputedStyle(document.body).fontFamily}`;

/**
 * @param {EventSummary} event
 * @param {Scene} scene
 * @param {number} skipped how many of the leaders are on the podium instead
 * @param {Pager} pager
 */
export function showNames(event, scene, skipped, pager) {
  const ranked = scene !== "gathering";
  const members = ranked ? event.standings.slice(skipped) : presentMembers(event);
  const grid = scene === "podium" ? gridUnderPodium(members) : GRID;
  const page = pager.pageOf(scene === "round" ? [] : members, grid.columns * grid.rows);
  const { length } = page.items;
  // A column is added as soon as it is half full, so that few names are large.
  const columns = Math.min(grid.columns, Math.ceil(length / (grid.rows / 2)) || 1);
  const list = byId("names");
  list.style.setProperty("--columns", String(columns));
  list.style.setProperty("--rows", String(Math.ceil(length / columns)));
  const gains = gainsIn(scene === "standings" ? event : null);
  const rows = page.items.map((member) =>
    ranked ? standingRow(member, gains.get(member.name)) : element("li", {}, fitted(member.name)),
  );
  replaceChanged(list, rows);
  measureItems(list);
  return page;
}

/** @param {EventStanding[]} members */
function gridUnderPodium(members) {
  const allFit = members.every(({ name }) => widthsOf(name).splitEms <= LINE_EMS);
  return allFit ? UNDER_PODIUM : { ...UNDER_PODIUM, columns: GRID.columns };
}

/**
 * Members with the same rank share a step, and the rank after theirs then has none.
 * @param {EventStanding[]} standings
 * @param {Pager} pager
 * @returns how many members have all their names on the podium at once
 */
export function showPodium(standings, pager) {
  const steps = PODIUM_RANKS.map((rank) => standings.filter((each) => each.rank === rank));
  const taken = steps.filter((members) => members.length);
  replaceChanged(
    byId("podium"),
    taken.map((members) => step(members, pager)),
  );
  measureItems(byId("podium"));
  // Those who take turns on a crowded step are also in the list below it.
  return taken.filter((members) => members.length <= NAMES_ON_A_STEP).flat().length;
}

/**
 * @param {EventStanding[]} members
 * @param {Pager} pager
 */
function step(members, pager) {
  const [{ rank, points }] = members;
  const names = pager.pageOf(members, NAMES_ON_A_STEP).items.map(({ name }) => fitted(name));
  const facts = [
    ngettext("%(points)s point", "%(points)s points", points, { points: pointsText(points) }),
    members.length > 1 && ngettext("shared by %(count)s", "shared by %(count)s", members.length),
  ];
  return element(
    "li",
    { "data-rank": String(rank) },
    ...names,
    element("p", {}, element("b", {}, String(rank)), " ", facts.filter(Boolean).join(" · ")),
  );
}

/**
 * @param {EventStanding} member
 * @param {number | undefined} gain the member's points in the latest round
 */
function standingRow({ rank, name, points, status }, gain) {
  const note =
    status === "left"
      ? pgettext("state of a player", "left")
      : status === "absent" && pgettext("state of a player", "away");
  return element(
    "li",
    { "data-rank": String(rank) },
    element("span", { class: "screen-rank" }, String(rank)),
    fitted(name),
    note ? element("small", { class: "muted" }, note) : "",
    gain && !note ? element("small", { dir: "ltr" }, `+${pointsText(gain)}`) : "",
    element("b", {}, pointsText(points)),
  );
}

/** @param {EventSummary | null} event */
function gainsIn(event) {
  const rooms = event?.rounds.at(-1)?.rooms ?? [];
  return new Map(
    rooms.flatMap(({ players, points }) => players.map((name, seat) => [name, points?.[seat]])),
  );
}

/**
 * Tells the style sheet how wide the name is, so that it can choose the largest size that fits.
 * @param {string} name
 */
function fitted(name) {
  const { ems, splitEms, parts, wordBreak } = widthsOf(shownName(name));
  const style = `--ems: ${ems}; --split-ems: ${splitEms}; word-break: ${wordBreak}`;
  const text = parts.flatMap((part) => [part, element("wbr")]);
  return element("span", { class: "screen-name" }, element("bdi", { style }, ...text));
}

/**
 * Returns a name's width on one line and on two. It breaks between its words if they fit a line.
 * @param {string} name
 */
function widthsOf(name) {
  const width = (/** @type {string[]} */ some) => ruler.measureText(some.join("")).width / 100;
  const parts = name.match(/[^ _-]*[ _-]*/g) ?? [];
  const ems = width(parts);
  const splitEms = Math.min(
    ...parts.map((_, at) => Math.max(width(parts.slice(0, at)), width(parts.slice(at)))),
  );
  return splitEms <= LINE_EMS
    ? { ems, splitEms, parts, wordBreak: "normal" }
    : { ems, splitEms: ems / 2 + 1, parts, wordBreak: "break-all" };
}

/**
 * The style sheet fits the text of an item, and of each name in it, to its size.
 * @param {Element} list
 */
function measureItems(list) {
  /** @type {NodeListOf<HTMLElement>} */
  const boxes = list.querySelectorAll("li, .screen-name");
  for (const box of boxes) measure(box);
}

/**
 * Keeps the items that have not changed, so that only new ones are animated.
 * @param {Element} list
 * @param {Element[]} items
 */
export function replaceChanged(list, items) {
  const old = new Set(list.children);
  const keptOr = (/** @type {Element} */ item) => {
    const markup = item.outerHTML;
    asBuilt.set(item, markup);
    const same = [...old].find((each) => asBuilt.get(each) === markup) ?? item;
    old.delete(same);
    return same;
  };
  arrange(list, items.map(keptOr));
}
