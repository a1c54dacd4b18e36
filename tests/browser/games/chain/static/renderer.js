import { element, renderer } from "/static/client/kit.js";

export const mount = renderer(() =>
  [0, 1, 2, 3, 4].map((place) =>
    element("button", { class: "button", "data-place": place }, `Place ${place}`),
  ),
);
