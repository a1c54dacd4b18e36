// The kit for real-time games, which docs/real-time-kit.md describes. Games import this file only,
// as the files in realtime/ may change.

export { ActionButton } from "./realtime/action-button.js";
export { Controls, HEADINGS } from "./realtime/controls.js";
export { watchDrags } from "./realtime/drag.js";
export { Field } from "./realtime/field.js";
export { Inputs } from "./realtime/inputs.js";
export { heldDirections, isHeld, watchKeys } from "./realtime/keys.js";
export { LocalPlayer } from "./realtime/local-player.js";
export * from "./realtime/paint.js";
export { lerp, Timeline } from "./realtime/timeline.js";
export { translations } from "./shared/game-text.js";
export { gettext, isolated, listed } from "./shared/text.js";

/** @typedef {import("./realtime/drag.js").Point} Point */
/** @typedef {import("./realtime/drag.js").Drag} Drag */
/** @typedef {import("./realtime/keys.js").Direction} Direction */
