// Says which of the browsers in package.json's `browserslist` lack a feature, by MDN's data.
// A feature is named by its path in that data, such as `api.URL.canParse_static`.

import { createRequire } from "node:module";
import browserslist from "browserslist";

export const data = createRequire(import.meta.url)("@mdn/browser-compat-data");

const NAMES_IN_DATA = { ios_saf: ["safari_ios"], chrome: ["chrome", "chrome_android"] };

/** The oldest version of each browser that is supported. */
export const OLDEST = {};
for (const [name, version] of browserslist().map((each) => each.split(" "))) {
  for (const browser of NAMES_IN_DATA[name] ?? [name]) {
    OLDEST[browser] = Math.min(OLDEST[browser] ?? Infinity, Number.parseFloat(version));
  }
}

export function lookUp(feature) {
  const child = (node, key) => (node && Object.hasOwn(node, key) ? node[key] : undefined);
  return feature.split(".").reduce(child, data);
}

export function isKnown(feature) {
  return Boolean(lookUp(feature)?.__compat);
}

/** The version that brought a feature, if only in part, or Infinity if the browser lacks it. */
export function firstVersion(feature, browser) {
  const versions = [lookUp(feature).__compat.support[browser] ?? []]
    .flat()
    .filter((each) => each.version_added && !each.flags && !each.prefix && !each.alternative_name);
  // Data for a feature that was later removed counts only if a newer entry took over from it.
  if (versions.every((each) => each.version_removed)) return Infinity;
  const number = (version) => Number.parseFloat(version.replace("≤", "")) || Infinity;
  return Math.min(...versions.map((each) => number(each.version_added)));
}

export function browsersWithout(feature) {
  if (!isKnown(feature)) return [];
  return Object.entries(OLDEST)
    .filter(([browser, version]) => firstVersion(feature, browser) > version)
    .map(([browser, version]) => `${browser} ${version}`);
}
