// Lists what the supported browsers lack in scripts, in markup, and in the code blocks of docs.

import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { featuresInMarkup } from "./markup.js";
import { FAULTS, featuresInScripts } from "./scripts.js";
import { browsersWithout } from "./support.js";

/**
 * @param {Record<string, string>} sources the text of each file, by its path
 * @returns {{ file: string, line: number, feature: string, browsers: string[] }[]}
 */
export function lint(sources) {
  const problems = new Map();
  function note(feature, file, text, offset) {
    const browsers = browsersWithout(feature);
    if (!browsers.length && !Object.values(FAULTS).includes(feature)) return;
    const line = text.slice(0, offset).split("\n").length;
    problems.set(`${file} ${line} ${feature}`, { file, line, feature, browsers });
  }

  const folder = mkdtempSync(join(tmpdir(), "playhall-lint-"));
  try {
    const scripts = new Map();
    for (const [file, text] of Object.entries(sources)) {
      for (const [feature, offset] of featuresInMarkup(text)) note(feature, file, text, offset);
      if (file.endsWith(".js")) scripts.set(resolve(file), [file, text]);
      if (!file.endsWith(".md")) continue;
      for (const { 1: code, index } of text.matchAll(/^```js(\n.*?)^```/gms)) {
        const copy = join(folder, `${scripts.size}.mjs`);
        const sameLines = text.slice(0, index).replace(/./g, "") + code;
        writeFileSync(copy, sameLines);
        scripts.set(copy, [file, sameLines]);
      }
    }
    for (const [feature, path, offset] of featuresInScripts([...scripts.keys()])) {
      note(feature, ...scripts.get(path), offset);
    }
  } finally {
    rmSync(folder, { recursive: true });
  }
  return [...problems.values()];
}

export function read(files) {
  return Object.fromEntries(files.map((file) => [file, readFileSync(file, "utf8")]));
}
