// The list of who is online. It follows the search field, and is refreshed while it can be seen.

import { byId } from "../shared/dom.js";

const AFTER_TYPING_MS = 200;
const REFRESH_EVERY_MS = 10_000;

const people = byId("people");
const field = /** @type {HTMLInputElement} */ (byId("search").querySelector("input"));
let timer = 0;
let shown = "";

field.addEventListener("input", () => loadIn(AFTER_TYPING_MS, load));
document.addEventListener("visibilitychange", refresh);
loadIn(REFRESH_EVERY_MS, refresh);

/**
 * @param {number} milliseconds
 * @param {() => void} loader
 */
function loadIn(milliseconds, loader) {
  clearTimeout(timer);
  timer = setTimeout(loader, milliseconds);
}

/** Rows must not move from under a pointer, or take the focus away with them. */
function refresh() {
  const isPointedAt = matchMedia("(hover: hover)").matches && people.querySelector("a:hover");
  if (isPointedAt || people.contains(document.activeElement)) loadIn(REFRESH_EVERY_MS, refresh);
  else if (!document.hidden) load();
}

async function load() {
  const search = field.value;
  loadIn(REFRESH_EVERY_MS, refresh);
  const address = `?${new URLSearchParams({ search, list: "" })}`;
  // After a logout the answer is a redirect, whose page must not be shown as the list.
  const response = await fetch(address, { redirect: "error" }).catch(() => null);
  const list = response?.ok ? await response.text() : shown;
  if (search === field.value && list !== shown) people.innerHTML = shown = list;
}
