// Lays out the answers. On the big screen they share the space, and each is as large as fits.

import { element } from "/static/client/kit.js";

/** @import { KitStage } from "/static/client/types.js" */

const LONGEST_UNBROKEN_EM = 9;
const ruler = /** @type {CanvasRenderingContext2D} */ (element("canvas").getContext("2d"));
ruler.font = "700 100px system-ui, sans-serif";

/**
 * @param {KitStage} stage
 * @param {string} key a new key makes the list arrive anew
 * @param {Element[]} answers
 */
export function wall(stage, key, answers) {
  const columns = Math.ceil(Math.sqrt(answers.length / 1.2));
  const style = `--columns: ${columns}; --rows: ${Math.ceil(answers.length / columns)}`;
  const list = { class: "wall", style, tabindex: "0", "aria-label": "Answers", "data-key": key };
  const items = answers.map((answer, place) => {
    const item = { style: `--place: ${place / answers.length}`, "data-measure": stage.bigScreen };
    return element("li", item, answer);
  });
  return element("ol", list, items);
}

/**
 * Gives the style sheet the width of the text and of its longest word, in em.
 * @param {Element} text
 */
export function fitted(text) {
  const width = (/** @type {string} */ part) => ruler.measureText(part).width / 100;
  const all = text.textContent ?? "";
  const word = Math.min(LONGEST_UNBROKEN_EM, Math.max(...all.split(" ").map(width)));
  const style = `--all: ${Math.max(1, width(all))}; --word: ${word}`;
  return element("span", { class: "words", style }, text);
}
