// Finds the features that a style sheet uses, by their paths in MDN's data.

import { parse, walk } from "css-tree";
import { isKnown, lookUp } from "./support.js";

/** The data gives these units no entry under their own names. */
const UNITS = [
  [/^cq/, "container_query_length_units"],
  [/^dv/, "viewport_percentage_units_dynamic"],
  [/^sv/, "viewport_percentage_units_small"],
  [/^lv/, "viewport_percentage_units_large"],
];
/** Nor these forms of a declaration. */
const FORMS = [
  [/^mask:/, "css.properties.mask-image"], // The data's `mask` also counts the old one of SVG.
  [/^content:.*\/\s*"/, "css.properties.content.alt_text"],
  [/^display:\s*(block|inline) \w/, "css.properties.display.multi-keyword_values"],
  [/\(\s*from /, "css.types.color.rgb.relative_syntax"],
  [/gradient\([^,]*\bin /, "css.types.gradient.linear-gradient.interpolation_color_space"],
];

/** The path of each function, by its name. The one nearest to `css.types` counts. */
const FUNCTIONS = new Map();
const paths = ["css.types"];
for (const path of paths) {
  for (const name of Object.keys(lookUp(path)).filter((key) => key !== "__compat")) {
    if (!FUNCTIONS.has(name.toLowerCase())) FUNCTIONS.set(name.toLowerCase(), `${path}.${name}`);
    paths.push(`${path}.${name}`);
  }
}

/** Returns each feature with its offset in the text. */
export function featuresInSheet(text) {
  const found = [];
  const sheet = parse(text, {
    positions: true,
    parseCustomProperty: true,
    // The parser knows no nested rule that lacks an `&`. Biome reports other errors of syntax.
    onParseError: ({ offset }) => found.push(["css.selectors.nesting", offset]),
  });
  walk(sheet, function (node) {
    for (const feature of featuresOf(node, this, text)) {
      if (isKnown(feature)) found.push([feature, node.loc.start.offset]);
    }
  });
  return found;
}

/** `around` has the rule, the declaration and the function that the node is in. */
function featuresOf(node, around, text) {
  const name = typeof node.name === "string" ? node.name.toLowerCase() : "";
  const property = `css.properties.${around.declaration?.property}`;
  switch (node.type) {
    case "Rule":
      return around.rule ? ["css.selectors.nesting"] : [];
    case "Atrule":
      return [`css.at-rules.${name}`, ...(around.rule ? ["css.selectors.nesting"] : [])];
    case "Feature":
      return [`css.at-rules.media.${name.replace(/^(min|max)-/, "")}`];
    case "FeatureRange":
      return ["css.at-rules.media.range_syntax"];
    case "PseudoClassSelector":
    case "PseudoElementSelector":
      return [`css.selectors.${name}`];
    case "Nth":
      return node.selector ? ["css.selectors.nth-child.of_syntax"] : [];
    case "Declaration": {
      const source = text.slice(node.loc.start.offset, node.loc.end.offset);
      const forms = FORMS.filter(([form]) => form.test(source)).map(([, feature]) => feature);
      return [`css.properties.${node.property}`, ...forms];
    }
    case "Identifier":
      if (around.atrulePrelude && name === "or") return ["css.at-rules.media.or_syntax"];
      return [`${property}.${name}`];
    case "Function":
      return [FUNCTIONS.get(name) ?? `${property}.${name}`];
    case "Dimension": {
      const unit = UNITS.find(([start]) => start.test(node.unit))?.[1] ?? node.unit;
      return [`css.types.length.${unit}`];
    }
    default:
      return [];
  }
}
