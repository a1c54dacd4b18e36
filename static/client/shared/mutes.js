// The people whom the reader has muted. The list is kept in the browser, for all rooms.

import { storage } from "./storage.js";

const KEY = "playhall.muted-people";
const CHANGED = "playhall-mutes";

/**
 * Reads the names from storage each time, because another tab may have changed them. They are
 * stored one to a line, since no name contains a line break.
 */
export function mutedPeople() {
  return new Set(storage().getItem(KEY)?.split("\n"));
}

/**
 * @param {string} name
 * @param {boolean} muted
 */
export function setMuted(name, muted) {
  const names = mutedPeople();
  if (muted) names.add(name);
  else names.delete(name);
  storage().setItem(KEY, [...names].join("\n"));
  dispatchEvent(new Event(CHANGED));
}

/**
 * @param {() => void} listener called when this tab or another may have changed the list
 * @param {AbortSignal} [signal]
 */
export function onMutesChange(listener, signal) {
  for (const type of [CHANGED, "storage"]) addEventListener(type, listener, { signal });
}
