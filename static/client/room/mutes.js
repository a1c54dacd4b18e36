// The people whose chat this browser hides.

import { storage } from "../shared/storage.js";

const KEY = "playhall.muted-people";

/** Read afresh each time, as another tab may have changed it. No name holds a line break. */
export function mutedPeople() {
  return new Set(storage()?.getItem(KEY)?.split("\n"));
}

/**
 * @param {string} name
 * @param {boolean} muted
 */
export function setMuted(name, muted) {
  const names = mutedPeople();
  if (muted) names.add(name);
  else names.delete(name);
  storage()?.setItem(KEY, [...names].join("\n"));
}
