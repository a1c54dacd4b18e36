// An event's members in the order of their points, and its podium.

import { byId, element, setText } from "../../shared/dom.js";
import { gettext, ngettext, pgettext, shownName } from "../../shared/text.js";
import { pointsText } from "../points.js";
import { setup } from "./feed.js";
import { Listing } from "./listing.js";
import { patch } from "./redraw.js";
import { namesText } from "./words.js";

/** @import { EventStanding, EventSummary } from "../types.js" */

const ROWS = 16;
const NAMES_ON_A_STEP = 4;

export const standings = new Listing("standings", ROWS);

/**
 * @param {EventSummary} event
 * @param {Set<string>} [online] only hosts know it, and for them each row is a button
 */
export function showStandings(event, online) {
  const rows = event.standings;
  const isRanked = rows.some(({ points }) => points > 0);
  byId("players").hidden = !rows.length && !online;
  setText(byId("players-title"), isRanked ? gettext("Standings") : gettext("Players"));
  setText(byId("player-count"), countText(rows, online));
  byId("ties").hidden = !rows.some(
    (row, place) => row.points === rows[place - 1]?.points && row.rank !== rows[place - 1].rank,
  );
  standings.show(
    rows.map((row) => ({
      names: [row.name],
      pinned: row.name === setup.user,
      make: () => makeRow(event, row, isRanked, online),
    })),
  );

  byId("ending").hidden = event.state !== "finished";
  byId("podium").hidden = !isRanked;
  if (event.state === "finished")
    patch(
      byId("podium"),
      [1, 2, 3].flatMap((n) => makeStep(rows, n)),
    );
}

/**
 * @param {EventStanding[]} rows
 * @param {Set<string>} [online]
 */
function countText(rows, online) {
  const here = rows.filter(({ status }) => status !== "left");
  if (!online) return ngettext("%(count)s player", "%(count)s players", here.length);
  const count = here.filter(({ name }) => online.has(name)).length;
  return here.length ? gettext("%(count)s of %(all)s connected", { count, all: here.length }) : "";
}

/**
 * @param {EventSummary} event
 * @param {EventStanding} standing
 * @param {boolean} isRanked
 * @param {Set<string>} [online]
 */
function makeRow(event, { rank, name, points, status }, isRanked, online) {
  const isOn = event.state !== "finished";
  const notes = [
    name === setup.user && gettext("you"),
    online && event.cohosts.includes(name) && gettext("co-host"),
    isOn && status === "absent" && gettext("sitting out"),
    status === "left" && pgettext("state of a player", "left"),
    isOn && online && status !== "left" && !online.has(name) && gettext("not connected"),
  ].filter(Boolean);
  const cells = [
    isRanked ? element("span", { class: "rank", "data-rank": `${rank}` }, `${rank}`) : "",
    " ",
    element(
      "span",
      { class: "who", ...(online && isOn && { "data-online": `${online.has(name)}` }) },
      element("bdi", {}, shownName(name)),
      " ",
      element("small", {}, notes.join(" · ")),
    ),
    " ",
    isRanked ? element("b", { class: "points" }, pointsText(points)) : "",
  ];
  return element(
    "li",
    { "data-key": name, ...(name === setup.user && { "aria-current": "true" }) },
    online
      ? element("button", { value: name, "aria-haspopup": "dialog" }, ...cells)
      : element("div", {}, ...cells),
  );
}

/**
 * Equals share a step, and the step below them stays empty.
 * @param {EventStanding[]} rows
 * @param {number} rank
 */
function makeStep(rows, rank) {
  const equals = rows.filter((row) => row.rank === rank);
  if (!equals.length) return [];
  const names = equals.map(({ name }) => name);
  const step = element(
    "span",
    { class: "step" },
    element("span", { class: "rank", "data-rank": `${rank}` }, `${rank}`),
    " ",
    element("b", { class: "points" }, pointsText(equals[0].points)),
  );
  const label = element("b", {}, namesText(names, NAMES_ON_A_STEP));
  return [element("li", { "data-place": `${rank}` }, label, " ", step)];
}
