// The hall page's script. It keeps the online count and the list of rooms up to date.

import { Connection } from "../shared/connection.js";
import { arrange, byId, element, pageData, setText, setUpDialogs } from "../shared/dom.js";
import { gettext, isolated, labelled, ngettext } from "../shared/text.js";
import "../shared/options.js";

/** @import { Game, Hall, RoomListing, Notice } from "../types.js" */

/** @type {Record<string, Game>} */
const games = pageData("games");
const list = byId("rooms");
const online = byId("online");
/** @type {Map<string, ReturnType<typeof makeRow>>} */
let rows = new Map();
/** @typedef {Pick<Hall, "rooms" | "next">} Page */
/** The first page of rooms, which is the only one that the socket updates. @type {Page} */
let newest = { rooms: [] };
/** @type {string | undefined} */
let next;

/** @type {Connection<Hall | Notice>} */
const connection = new Connection("/ws/hall/", receive, () => {
  online.dataset.state = connection.state;
  if (connection.state === "lost") setText(online, gettext("Reconnecting…"));
  if (connection.state === "stopped") setText(online, gettext("Reload to see who is online"));
});
connection.open();
setUpDialogs();
byId("older-rooms").addEventListener("click", showOlderRooms);
byId("newest-rooms").addEventListener("click", showNewestRooms);

/** @param {Hall | Notice} message */
function receive(message) {
  if (message.type === "hall") showHall(message);
}

/** @param {Hall} hall */
function showHall(hall) {
  setText(online, ngettext("%(count)s person online", "%(count)s people online", hall.online));
  newest = hall;
  if (byId("newest-rooms").hidden) showRooms(hall);
}

async function showOlderRooms() {
  const response = await fetch(next ?? "");
  if (!response.ok) return;
  byId("newest-rooms").hidden = false;
  showRooms(await response.json());
  byId("open-rooms").scrollIntoView();
}

function showNewestRooms() {
  byId("newest-rooms").hidden = true;
  showRooms(newest);
}

/** @param {Page} page */
function showRooms(page) {
  // Only the link's query is used, because the API's links have the site's public address, and this
  // browser may have come by another.
  next = page.next && list.dataset.api + new URL(page.next, location.href).search;
  byId("older-rooms").hidden = !next;
  const rooms = page.rooms.filter((room) => room.game in games);
  rows = new Map(rooms.map((room) => [room.code, rows.get(room.code) ?? makeRow(room)]));
  for (const room of rooms) rows.get(room.code)?.update(room);
  arrange(
    list,
    [...rows.values()].map((row) => row.item),
  );
  list.hidden = rooms.length === 0;
  byId("no-rooms").hidden = rooms.length > 0;
}

/** @param {RoomListing} listing */
function makeRow({ code, game: slug, options }) {
  const game = games[slug];
  const name = element("b", { id: `room-${code}` });
  const state = element("b");
  const counts = element("span", { class: "muted" });
  /** @type {(page: string | undefined, style: string, text: string) => HTMLElement} */
  const link = (page = "", style, text) =>
    element(
      "a",
      { class: style, href: page.replace("CODE", code), "aria-describedby": name.id },
      text,
    );
  const join = link(list.dataset.roomPage, "button primary", gettext("Join"));
  const watch = link(list.dataset.watchPage, "button", gettext("Watch"));
  const chosen = Object.entries(options).map(([option, value]) =>
    labelled(game.words[option] ?? option, game.words[value] ?? value),
  );
  const item = element(
    "li",
    { "data-code": code },
    element("img", { class: "picture", src: game.picture, alt: "" }),
    element(
      "div",
      { class: "about" },
      name,
      element("span", { class: "muted" }, chosen.join(" · ")),
    ),
    element("div", { class: "state" }, state, counts),
    element("div", { class: "entry-buttons" }, join, watch),
  );

  /** @param {RoomListing} room */
  function update(room) {
    const between = room.phase === "waiting" || room.phase === "finished";
    const open = !room.locked && room.players < room.capacity && (between || game.dropIn);
    item.dataset.open = String(open);
    join.hidden = !open;
    setText(name, room.owner ? `${game.title} · ${isolated(room.owner)}` : game.title);
    setText(state, describe(room, between, open));
    const { players, capacity, spectators } = room;
    const facts = [gettext("%(players)s of %(capacity)s seated", { players, capacity })];
    if (spectators) facts.push(ngettext("%(count)s watching", "%(count)s watching", spectators));
    setText(counts, facts.join(" · "));
  }

  return { item, update };
}

/**
 * @param {RoomListing} room
 * @param {boolean} between whether the room is between matches
 * @param {boolean} open whether a newcomer could take a seat
 */
function describe(room, between, open) {
  if (room.locked) return between ? gettext("Locked") : gettext("Playing: locked");
  if (room.phase === "paused") return gettext("Paused");
  if (between) return open ? gettext("Waiting for players") : gettext("Full");
  return open ? gettext("Playing: drop in") : gettext("Playing");
}
