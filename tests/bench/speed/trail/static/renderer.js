// Draws as little as it can, so that the benchmark times the page and not the game.

import { element, renderer } from "/static/client/kit.js";

export const mount = renderer(({ view }) => [
  element("p", { class: "trail" }, `${view.marks.length} marks`),
]);
