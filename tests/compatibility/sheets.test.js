// `make check` runs this. It holds the style sheets to the browsers in package.json's
// `browserslist`.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { featuresInSheet } from "./sheets.js";
import { browsersWithout } from "./support.js";

const FOLDERS = ["config", "docs", "examples", "games", "static"];

/** What the sheets may use although some browsers lack it: a feature, and then its files if few. */
const OPTIONAL = [
  // The scroll bars have their usual width.
  ["properties.scrollbar-width"],
  // Scrolling past an end bounces the page.
  ["properties.overscroll-behavior"],
  // The lines of a heading are less even.
  ["properties.text-wrap"],
  // A browser without it has no forced colours either.
  ["properties.forced-color-adjust"],
  // A touch screen has no cursor and no handle to resize a field, and only it needs the other two.
  ["properties.cursor"],
  ["properties.resize"],
  ["-webkit-tap-highlight-color"],
  ["-webkit-touch-callout"],
  // A printed page has the browser's own margins, and may break in a worse place.
  ["at-rules.page", "cards.css"],
  ["properties.orphans", "cards.css"],
  ["properties.widows", "cards.css"],
  ["properties.break-after", "event-results.css"],
  // It is there for games that use container units. The site's own sheets do not.
  ["properties.container-type", "room.css", "replay.css", "screen-boards.css"],
  // Without it, a replay is taller by the height of a phone's toolbar, in a page that scrolls.
  ["viewport_percentage_units_small", "theme.css"],
  // Without it, a game that is wider than its stage cannot be scrolled to its start.
  ["align-items.safe", "kit.css"],
];

/** CSS that some of the browsers lack, and a part of the name that the linter gives it. */
const TOO_NEW = {
  "a { & b { color: red } }": "nesting",
  "a { b { color: red } }": "nesting",
  "a { @media print { color: red } }": "nesting",
  "a:not(:has(b)) {}": "selectors.has",
  "a:dir(rtl) {}": "selectors.dir",
  "a:popover-open {}": "popover-open",
  "a:user-invalid {}": "user-invalid",
  "a:nth-child(2 of b) {}": "of_syntax",
  "@container (min-width: 1px) {}": "at-rules.container",
  "@property --a { inherits: false }": "at-rules.property",
  "@starting-style {}": "starting-style",
  "@media (width < 30rem) {}": "range_syntax",
  "@media (hover: hover) or (pointer: fine) {}": "or_syntax",
  "@media (scripting: none) {}": "scripting",
  "a { container: b / size }": "properties.container",
  "a { width: 1cqi }": "container_query_length_units",
  "a { --b: min(1px, 2cqmin) }": "container_query_length_units",
  "a { height: 1dvh }": "units_dynamic",
  "a { height: 1svh }": "units_small",
  "a { height: 1lh }": "length.lh",
  "a { color: color-mix(in srgb, red, blue) }": "color-mix",
  "a { --b: light-dark(red, blue) }": "light-dark",
  "a { color: oklch(1 0 0) }": "oklch",
  "a { color: rgb(from red r g b) }": "relative_syntax",
  "a { background: linear-gradient(in oklab, red, blue) }": "interpolation_color_space",
  "a { width: calc(1px * sin(1deg)) }": "types.sin",
  "a { width: round(1.5px, 1px) }": "types.round",
  "a { translate: 1px }": "properties.translate",
  "a { rotate: 1deg }": "properties.rotate",
  "@keyframes a { to { scale: 2 } }": "properties.scale",
  "a { overflow: clip }": "overflow.clip",
  "a { text-wrap: balance }": "text-wrap",
  "a { mask: none }": "properties.mask",
  "a { user-select: none }": "user-select",
  "a { backdrop-filter: none }": "backdrop-filter",
  "a { text-size-adjust: none }": "text-size-adjust",
  "a { appearance: base-select }": "base-select",
  "a { overscroll-behavior: none }": "overscroll-behavior",
  "a { grid-template-rows: subgrid }": "subgrid",
  "a { display: inline flex }": "multi-keyword",
  "a { justify-content: safe center }": "justify-content.safe",
  'a { content: "b" / "" }': "alt_text",
};

const OLD_ENOUGH = `
  @media (max-width: 30rem), (hover: hover) {
    :is(a, b):focus-visible::before {
      inset: min(1px, 2vh); aspect-ratio: 1; appearance: none; -webkit-user-select: none;
      transform: translate(1px) scale(2) rotate(1deg); color: rgb(0 0 0 / 0.5); content: "a / b";
    }
  }
`;

function problemsIn(text) {
  return featuresInSheet(text)
    .map(([feature, offset]) => ({ feature, offset, browsers: browsersWithout(feature) }))
    .filter(({ browsers }) => browsers.length);
}

/** A page of the docs has its examples, and blanks in place of the rest. */
function cssOf(file) {
  const text = readFileSync(file, "utf8");
  if (file.endsWith(".css")) return text;
  const parts = text.split(/^```css$(.*?)^```/ms);
  return parts.map((part, at) => (at % 2 ? part : part.replace(/./g, ""))).join("");
}

test("the style sheets use nothing that a supported browser lacks", () => {
  const files = FOLDERS.flatMap((folder) =>
    readdirSync(folder, { recursive: true }).map((name) => `${folder}/${name}`),
  ).filter((file) => /\.(css|md)$/.test(file));
  const report = [];
  const unused = new Set(OPTIONAL);
  for (const file of files) {
    const text = cssOf(file);
    for (const { feature, offset, browsers } of problemsIn(text)) {
      const exception = OPTIONAL.find(
        ([name, ...only]) =>
          feature.includes(name) && (!only.length || only.includes(file.split("/").at(-1))),
      );
      const line = text.slice(0, offset).split("\n").length;
      if (exception) unused.delete(exception);
      else report.push(`${file}:${line}: ${feature} [${browsers}]`);
    }
  }
  for (const [name] of unused) report.push(`No sheet needs the exception for ${name}`);
  assert.ok(!report.length, `\n${report.join("\n")}`);
});

test("the linter finds each kind of CSS that is too new, and nothing else", () => {
  const missed = Object.entries(TOO_NEW).filter(
    ([css, name]) => !problemsIn(css).some(({ feature }) => feature.includes(name)),
  );
  assert.deepEqual(missed, []);
  assert.deepEqual(problemsIn(OLD_ENOUGH), []);
});
