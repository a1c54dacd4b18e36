// Draws a frame for players, spectators and replays. Without this file, the view is shown as data.

import { element, renderer, translations } from "/static/client/kit.js";

const { gettext } = translations(import.meta.url);

const ARROWS = {
  left: ["←", gettext("left")],
  up: ["↑", gettext("up")],
  down: ["↓", gettext("down")],
  right: ["→", gettext("right")],
};

export const mount = renderer(({ view }, stage) => {
  const field = element("div", { class: "track", style: `--size: ${view.size}` });
  field.append(
    element("i", { class: "coin", style: `--x: ${view.coin[0]}; --y: ${view.coin[1]}` }),
  );
  for (const [seat, x, y] of view.runners) {
    const style = `--x: ${x}; --y: ${y}; background: ${stage.player(seat).colour}`;
    field.append(element("i", { class: seat === stage.seat ? "runner own" : "runner", style }));
  }
  // A click, or the key in `aria-keyshortcuts`, sends the button's `data-action`.
  const buttons = Object.entries(ARROWS).map(([action, [arrow, label]]) => {
    const uses = { "data-action": action, "aria-keyshortcuts": `Arrow${action}` };
    return element("button", { class: "button", "aria-label": label, ...uses }, arrow);
  });
  return [field, element("div", { class: "buttons" }, ...buttons)];
});
