// Access to the browser's local storage. If that is blocked or full, values last as long as the
// page does.

/** @type {Map<string, string>} */
const unsaved = new Map();

/** @returns {Pick<Storage, "getItem" | "setItem">} */
export function storage() {
  return { getItem, setItem };
}

/** @param {string} key */
function getItem(key) {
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
function setItem(key, value) {
  try {
    localStorage.setItem(key, value);
    unsaved.delete(key);
  } catch {
    unsaved.set(key, value);
  }
}
