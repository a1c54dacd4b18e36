// Tells style sheets the size of an element. It does the work of CSS container queries, which
// Safari 15 and Chrome 100 lack.

/** @import { Shapes } from "../types.js" */

/**
 * @typedef {object} Measurement
 * @property {Shapes} shapes
 * @property {{ width: number, height: number }} size in pixels
 * @property {ResizeObserver} observer
 */

/** @type {WeakMap<HTMLElement, Measurement>} */
const measurements = new WeakMap();

/**
 * Keeps `--cqw`, `--cqh` and `--cqmin` at a hundredth of the element's width, height and shorter
 * side, and `data-shape` at the names of the shapes that it has. The element's own size must not
 * depend on them. A second call replaces the shapes, and sets the variables again.
 * @param {HTMLElement} element
 * @param {Shapes} [shapes]
 */
export function measure(element, shapes = {}) {
  const measurement = measurements.get(element) ?? observe(element);
  measurement.shapes = shapes;
  if (element.isConnected) show(element, measurement);
}

/** @param {HTMLElement} element */
export function stopMeasuring(element) {
  measurements.get(element)?.observer.disconnect();
  measurements.delete(element);
}

/** @param {HTMLElement} element */
function observe(element) {
  /** @type {Measurement} */
  const measurement = {
    shapes: {},
    // The observer first reports just before the next paint, and a renderer cannot wait for that.
    size: { width: element.clientWidth, height: element.clientHeight },
    observer: new ResizeObserver(([{ contentRect }]) => {
      measurement.size = contentRect;
      show(element, measurement);
    }),
  };
  measurement.observer.observe(element);
  measurements.set(element, measurement);
  return measurement;
}

/**
 * @param {HTMLElement} element
 * @param {Measurement} measurement
 */
function show(element, { shapes, size: { width, height } }) {
  element.style.setProperty("--cqw", `${width / 100}px`);
  element.style.setProperty("--cqh", `${height / 100}px`);
  element.style.setProperty("--cqmin", `${Math.min(width, height) / 100}px`);
  const names = Object.keys(shapes);
  if (!names.length) return;
  const rem = Number.parseFloat(getComputedStyle(document.documentElement).fontSize);
  element.dataset.shape = names.filter((name) => shapes[name](width / rem, height / rem)).join(" ");
}
