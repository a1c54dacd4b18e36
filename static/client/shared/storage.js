// Access to the browser's local storage.

/** Returns null in a browser that blocks cookies and storage, which can still watch a game. */
export function storage() {
  try {
    return localStorage;
  } catch {
    return null;
  }
}
