// Shows an event's points.

import { isolated, numberFormat } from "../shared/text.js";

const number = numberFormat({ maximumFractionDigits: 2 });

/** @param {number} points */
export function pointsText(points) {
  if (points % 1 !== 0.5) return number.format(points);
  return isolated(`${points < 1 ? "" : number.format(Math.floor(points))}½`);
}
