import { element, renderer } from "/static/client/kit.js";

export const mount = renderer(({ view }, stage) => {
  const columns = view.rows[0].map((_, x) => {
    const seats = view.rows.map((row) => row[x]);
    const names = seats.filter((seat) => seat !== null).map((seat) => stage.player(seat).name);
    const holes = seats.map((seat) =>
      element("span", seat === null ? {} : { style: `background: ${stage.player(seat).colour}` }),
    );
    const uses = { "data-action": `${x + 1}`, "aria-keyshortcuts": `${x + 1}` };
    const label = [`Column ${x + 1}`, ...names].join(", ");
    return element("button", { ...uses, "aria-label": label }, ...holes);
  });
  return element("div", { class: "rack" }, ...columns);
});
