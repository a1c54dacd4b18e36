// Shows an event's points.

const number = new Intl.NumberFormat(document.documentElement.lang, { maximumFractionDigits: 2 });

/** @param {number} points */
export function pointsText(points) {
  if (points % 1 !== 0.5) return number.format(points);
  return `${points < 1 ? "" : number.format(Math.floor(points))}½`;
}
