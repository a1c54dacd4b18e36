// `make check` runs this. It holds the project to the browsers in package.json's `browserslist`.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { parse } from "acorn";
import { lint, read } from "./lint.js";
import { FAULTS } from "./scripts.js";
import { firstVersion, OLDEST } from "./support.js";

const FOLDERS = ["config", "docs", "examples", "games", "lobby", "static", "templates"];

/** Hints and events that a browser may ignore, so any file may use them. */
const HARMLESS = [
  "autocapitalize",
  "autofocus",
  "contextmenu_event",
  "link.rel.icon",
  "link.rel.manifest",
  "link.rel.modulepreload",
  "meta.name.theme-color",
  "meta.name.viewport",
  "options_preventScroll_parameter",
  "touchmove_event",
];

/** The features that one file may use, because it also works without them. */
const OPTIONAL = {
  // Without it, the Tab key also stops at the controls of the big screen's boards.
  "static/client/event/screen/board.js": /inert/,
  // These two ask the browser first.
  "static/client/event/screen/full-screen.js": /fullscreen|wakeLock/i,
  "static/client/room/projector.js": /fullscreen/i,
};

/** Code that some of the browsers cannot run, and the end of what the linter says of it. */
const TOO_NEW = {
  "class A { static {} }": "initialization_blocks",
  "/(?<=a)b/;": "lookbehind_assertion",
  'new RegExp("(?<!a)b");': "lookbehind_assertion",
  "/[a--b]/v;": "unicodeSets",
  'import a from "./a.json" with { type: "json" };': "import_attributes",
  "{ using a = null; }": "using",
  "const a = [1]; class A { b = a[(0)]; }": FAULTS.parentheses,
  "export const a = await 1;": FAULTS.await,
  "new OffscreenCanvas(1, 1);": "api.OffscreenCanvas",
  'new window.DecompressionStream("gzip");': "api.DecompressionStream",
  "requestIdleCallback(() => {});": "requestIdleCallback",
  "Object.groupBy([], String);": "Object.groupBy",
  "Promise.withResolvers();": "withResolvers",
  "AbortSignal.timeout(1);": "timeout_static",
  'URL.canParse("");': "canParse_static",
  "new Intl.DurationFormat();": "Intl.DurationFormat",
  "new Intl.NumberFormat().formatRange(1, 2);": "NumberFormat.formatRange",
  'new Intl.NumberFormat("en", { roundingMode: "ceil" });': "options_roundingMode_parameter",
  "[1].with(0, 2);": "Array.with",
  "(untyped) => untyped.toSorted();": "toSorted",
  "new Set().union(new Set());": "Set.union",
  "new Map().keys().filter(Boolean);": "Iterator.filter",
  "new URLSearchParams().size;": "URLSearchParams.size",
  "const { size } = new URLSearchParams();": "URLSearchParams.size",
  'document.querySelector("form")?.requestSubmit();': "requestSubmit",
  "document.body.checkVisibility();": "checkVisibility",
  'document.body.ariaInvalid = "true";': "ariaInvalid",
  "navigator.vibrate(1);": "vibrate",
  "new Path2D().roundRect(0, 0, 1, 1);": "roundRect",
  'document.createElement("canvas").getContext("2d").filter = "none";': "2D.filter",
  'addEventListener("scrollend", () => {});': "scrollend_event",
  'document.querySelector("p:has(a)");': "selectors.has",
  "document.body.animate({ scale: [0, 1] });": "properties.scale",
  'document.body.style.translate = "1px";': "properties.translate",
  'element("div", { inert: "" });': "inert",
  'document.body.setAttribute("popover", "");': "popover",
  '`<div {% if a > b %}popover{% endif %} class="menu">`;': "popover",
  '`<dialog closedby="any">`;': "closedby",
  "`<search>`;": "elements.search",
};

const OLD_ENOUGH = `
  [1].filter(Boolean).at(-1); new Map().size; structuredClone({ inert: 1 }).inert; await 1;
  const Highlight = { union() {} }; Highlight.union();
  class A { #b = [1].map((c) => (c + 1) * 2); }
  '<dialog class="popover" title="inert">';
`;

const block = (code) => `\`\`\`js\n${code}\n\`\`\`\n`;

test("the project uses nothing that a supported browser lacks", () => {
  const files = FOLDERS.flatMap((folder) =>
    readdirSync(folder, { recursive: true }).map((name) => `${folder}/${name}`),
  ).filter((file) => /\.(js|html|md|py)$/.test(file));
  const report = lint(read(["README.md", ...files]))
    .filter(({ feature }) => !HARMLESS.some((name) => feature.endsWith(`.${name}`)))
    .filter(({ file, feature }) => !OPTIONAL[file]?.test(feature))
    .map(({ file, line, feature, browsers }) => `${file}:${line}: ${feature} [${browsers}]`);
  assert.ok(!report.length, `\n${report.join("\n")}`);
});

test("the linter finds each kind of feature that is too new, and nothing else", () => {
  const samples = Object.entries(TOO_NEW);
  const sources = Object.fromEntries(samples.map(([code], at) => [`${at}.md`, block(code)]));
  const problems = lint({ ...sources, "old.md": block(OLD_ENOUGH) });
  const isFound = ([, end], at) =>
    problems.some(({ file, line, feature }) => {
      return file === `${at}.md` && line === 2 && feature.endsWith(end);
    });
  assert.deepEqual(
    samples.filter((sample, at) => !isFound(sample, at)),
    [],
  );
  assert.deepEqual(
    problems.filter(({ file }) => file === "old.md"),
    [],
  );
});

test("old-browser.js stops exactly the browsers that are too old, and names the right ones", () => {
  const probes = ["api.AbortSignal.throwIfAborted", "javascript.builtins.Intl.Segmenter"];
  const script = readFileSync("static/client/old-browser.js", "utf8");
  parse(script, { ecmaVersion: 3 });
  for (const probe of probes) assert.ok(script.includes(`"${probe.split(".").at(-1)}" in`), probe);
  for (const [browser, oldest] of Object.entries(OLDEST)) {
    assert.equal(Math.max(...probes.map((probe) => firstVersion(probe, browser))), oldest, browser);
  }
  const message = readFileSync("templates/old_browser.html", "utf8");
  for (const browser of ["safari", "chrome", "firefox"]) {
    assert.ok(message.includes(`${browser}="${OLDEST[browser]}"`), browser);
  }
});
