// Draws a frame for players, spectators and replays. Without this file, the view is shown as data.

import { element, renderer } from "/static/client/kit.js";

export const mount = renderer(({ view }, stage) => {
  const stones = Array.from({ length: view.stones }, (_, place) => {
    const taker = view.taken[place];
    if (taker === undefined) return element("span", { class: "stone" });
    return element("span", { class: "stone taken", style: `color: ${stage.player(taker).colour}` });
  });
  // A click sends the `data-action`, if it is legal.
  const buttons = ["1", "2", "3"].map((count) =>
    element("button", { class: "button", "data-action": count }, `Take ${count}`),
  );
  return [
    element("div", { class: "pile" }, ...stones),
    element("p", { role: "status" }, `${view.stones - view.taken.length} left`),
    element("div", { class: "buttons" }, ...buttons),
  ];
});
