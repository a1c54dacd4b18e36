// The reader's preferences. If the browser's storage is blocked or full, they last as long as the
// page does.

/** @type {Map<string, string>} */
const unsaved = new Map();

/** @param {string} key */
export function preference(key) {
  try {
    return unsaved.get(key) ?? localStorage.getItem(key);
  } catch {
    return null;
  }
}

/**
 * @param {string} key
 * @param {string} value
 */
export function setPreference(key, value) {
  try {
    localStorage.setItem(key, value);
    unsaved.delete(key);
  } catch {
    unsaved.set(key, value);
  }
}
