// Every page runs this script. It shows what is waiting for the user, and an administrator's notice.

import { Connection } from "./connection.js";
import { arrange, byId, classWhileHas, element, loadedFromHistory, setText } from "./dom.js";
import { post } from "./post.js";
import { storage } from "./storage.js";
import { gettext } from "./text.js";

/** @import { Notice } from "../types.js" */
/**
 * @typedef {object} Item
 * @property {string} type
 * @property {string} url
 * @property {string} text
 * @property {string} label
 * @property {string} [close]
 * @property {boolean} [follow]
 * @property {string} [detail]
 * @property {{ name: string, label: string, post: string }[]} [buttons]
 */

const DISMISSED = "playhall.notice";
const FOLLOWED = "playhall.followed";
const USER = "playhall.user";
const URGENT = '[data-type="match"], [data-name="accept"], .error:not([hidden])';

const [inbox, notice, noticeText] = ["inbox", "banner", "banner-text"].map(byId);
const user = inbox.dataset.user ?? "";
const language = document.documentElement.lang;
const reader = `${user} ${language}`;
// Only the hall has this form, and only there are the rooms shown in which the user has no seat.
const closeForm = document.getElementById("close-item");
let dismissed = storage()?.getItem(DISMISSED);

/** @type {Connection<Notice | { type: "inbox", items: Item[] }>} */
const connection = new Connection(
  `/ws/inbox/?language=${language}`,
  (message) => {
    if (message.type === "inbox") showItems(message.items);
    if (message.type === "notice") showNotice(message.text);
  },
  () => {
    // After a logout, the page goes on as a stranger's.
    if (connection.state === "stopped" && connection.closeError && !document.hidden) connect();
  },
);
connect();
classWhileHas(byId("banners"), "has-content", ".banner:not([hidden])");
classWhileHas(byId("banners"), "has-urgent", URGENT);
document.addEventListener("visibilitychange", connect);

// A socket keeps the login with which it was opened, so pages tell each other of a new one. A
// BroadcastChannel would do that too, but its messages empty the back/forward cache.
const backAtLogin = loadedFromHistory() && user && pageHas("login-page");
if (loadedFromHistory() && !backAtLogin) reloadIfOutdated();
else remember(USER, reader);
// The form would suggest that the login had failed.
if (backAtLogin) location.replace("/");
addEventListener("pageshow", (event) => event.persisted && reloadIfOutdated());
addEventListener("storage", ({ key }) => key === USER && connect());

byId("banner-dismiss").addEventListener("click", () => {
  notice.hidden = true;
  dismissed = noticeText.textContent ?? "";
  remember(DISMISSED, dismissed);
});

// The row may have left the page by now, as an accepted challenge changes at once.
addEventListener("posted", (event) => {
  const button = /** @type {CustomEvent<HTMLElement>} */ (event).detail;
  const row = button.closest(".banner");
  if (!(row instanceof HTMLElement)) return;
  if (button.dataset.name === "accept") location.assign(row.querySelector("a")?.href ?? "");
  else row.hidden = true;
});

/** Back shows the browser's old copy of a page, which may be of another login or language. */
function reloadIfOutdated() {
  if ((storage()?.getItem(USER) ?? reader) !== reader) location.reload();
}

/** A page that nobody can see has no socket, so any number of tabs cost the server only one. */
function connect() {
  if (document.hidden) connection.stop();
  else connection.open();
}

/** @param {Item[]} items */
function showItems(items) {
  const shown = items.filter(({ type, url }) => {
    if (type === "event") return !location.pathname.startsWith(url) && !pageHas("room-page");
    return url.split("?")[0] !== location.pathname && (closeForm || type !== "room");
  });
  // A challenge's own page says how it ended, so no other page need say it again.
  const here = items.find(({ url }) => url === location.pathname);
  const dismissal = here?.buttons?.find(({ name }) => name === "dismiss");
  if (dismissal) post(dismissal.post);
  const seat = items.find(({ follow }) => follow);
  if (seat) goToSeat(seat.url);
  // A row that has not changed is kept, as it may have the focus or a finger on it.
  const before = [...inbox.children];
  const rows = shown.map(makeRow);
  arrange(
    inbox,
    rows.map((row) => before.find((old) => contentOf(old) === contentOf(row)) ?? row),
  );
}

/**
 * Takes the user to a match that waits for them, but only once, so that Back still works.
 * @param {string} url
 */
function goToSeat(url) {
  const isThere = url === location.pathname;
  const stays = !isThere && (pageHas("stays") || pageHas("projecting"));
  if (stays || storage()?.getItem(FOLLOWED) === url) return;
  remember(FOLLOWED, url);
  if (!isThere) location.assign(url);
}

/** @param {string} name */
function pageHas(name) {
  return document.body.classList.contains(name);
}

/** @param {Item} item */
function makeRow({ type, url, text, label, close, detail, buttons = [] }) {
  const row = element(
    "div",
    { class: detail ? "message banner has-detail" : "message banner", "data-type": type },
    element("p", {}, text, detail ? element("small", {}, detail) : ""),
  );
  if (close && closeForm) {
    const attributes = { class: "button quiet", form: "close-item", formaction: close };
    row.append(element("button", attributes, gettext("Close room")));
  }
  for (const button of buttons) {
    const attributes = { class: "button", "data-name": button.name, "data-post": button.post };
    row.append(element("button", attributes, button.label));
  }
  row.append(element("a", { class: "button primary", href: url }, label));
  return row;
}

/** @param {Element} row */
function contentOf(row) {
  return [...row.children].map((part) => part.outerHTML).join();
}

/** @param {string} text an empty text hides the notice */
function showNotice(text) {
  if (dismissed && text !== dismissed) {
    dismissed = "";
    remember(DISMISSED, "");
  }
  notice.hidden = text === "" || text === dismissed;
  setText(noticeText, text);
}

/**
 * @param {string} key
 * @param {string} value
 */
function remember(key, value) {
  try {
    storage()?.setItem(key, value);
  } catch {
    // The storage is full, so other pages are not told.
  }
}
