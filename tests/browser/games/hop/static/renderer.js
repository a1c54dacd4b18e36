import { element, renderer } from "/static/client/kit.js";

function build({ view }, { local, seat }) {
  const places = [0, 1, 2, 3, 4, 5].map((place) =>
    element(
      "rect",
      { "data-place": place, x: place * 10, width: 9, height: 10, fill: "grey" },
      element("title", {}, `Place ${place}`),
    ),
  );
  const piece = { "data-piece": view.places[seat], cx: view.places[seat] * 10 + 4.5, cy: 5, r: 3 };
  const link = element(
    "a",
    { href: "#rules" },
    element("text", { y: 15, "font-size": 4 }, "Rules"),
  );
  const form = element(
    "form",
    { "data-offer": "say", "data-optional": "" },
    element("input", { "aria-label": "Remark" }),
    element("button", { class: "button" }, "Say"),
  );
  const wave = { "data-action": "wave", "data-optional": "" };
  const count = (local.count ?? 0) + 1;
  const onclick = () => Object.assign(local, { count });
  return [
    element(
      "svg",
      { viewBox: "0 0 60 18", width: "90%" },
      ...places,
      element("circle", piece),
      link,
    ),
    // Each new line of the log moves the form down, and the fourth moves it to another parent.
    ...view.log.map((line) => element("div", { class: "line" }, line)),
    view.log.length < 4 ? element("div", {}, form) : form,
    element(
      "div",
      { class: "buttons" },
      element("button", { class: "button", "aria-keyshortcuts": "w", ...wave }, "Wave"),
      element("button", { class: "button", onclick }, `Count ${count}`),
    ),
  ];
}

export const mount = renderer(build, { legal: (frame) => frame.secret.moves });
