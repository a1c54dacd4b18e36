// What this browser remembers.

/** A browser that refuses cookies refuses this too, and may still watch. */
export function storage() {
  try {
    return localStorage;
  } catch {
    return null;
  }
}
