// Draws a frame for players, spectators and replays. Without this file, the view is shown as data.

import { element, renderer, translations } from "/static/client/kit.js";

const { gettext, ngettext } = translations(import.meta.url);

export const mount = renderer(({ view }, stage) => {
  const stones = Array.from({ length: view.stones }, (_, place) => {
    const taker = view.taken[place];
    if (taker === undefined) return element("span", { class: "stone" });
    return element("span", { class: "stone taken", style: `color: ${stage.player(taker).colour}` });
  });
  // A click sends the `data-action`, if it is legal.
  const buttons = ["1", "2", "3"].map((count) => {
    const label = gettext("Take %(count)s", { count });
    return element("button", { class: "button", "data-action": count }, label);
  });
  const left = view.stones - view.taken.length;
  return [
    element("div", { class: "pile" }, ...stones),
    element("p", { role: "status" }, ngettext("%(count)s left", "%(count)s left", left)),
    element("div", { class: "buttons" }, ...buttons),
  ];
});
