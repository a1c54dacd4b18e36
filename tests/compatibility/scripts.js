// Finds the features that scripts use. It asks TypeScript whose member each name is, because the
// name alone does not tell an array's `filter` from an iterator's or a canvas's.

import { NodeFlags, SyntaxKind } from "typescript/ast";
import { API, ModuleKind, ScriptTarget } from "typescript/sync";
import { attributeFeatures } from "./markup.js";
import { browsersWithout, data, isKnown } from "./support.js";

/** Two faults of Safari, which MDN's data describes only in notes. */
export const FAULTS = {
  parentheses:
    "Safari 15 can lose a variable in a class field with parentheses (WebKit bug 236843)",
  await: "Safari can import a module before its top-level await is over (WebKit bug 242740)",
};

const REGEX_SYNTAX = {
  "javascript.regular_expressions.lookbehind_assertion": /\(\?<[=!]/,
  "javascript.regular_expressions.modifier": /\(\?[ims-]+:/,
  "javascript.builtins.RegExp.unicodeSets": /\/[a-z]*v[a-z]*$/,
};
const TYPES_IN_DATA = [
  [/^Readonly/, ""],
  [/^(Big)?(Int|Uint|Float)\d+\w*Array$/, "TypedArray"],
  [/^IteratorObject$/, "Iterator"],
];
const OWNERS = [
  ...Object.keys(data.api).map((name) => `api.${name}`),
  ...Object.keys(data.javascript.builtins).map((name) => `javascript.builtins.${name}`),
];

/** Yields each feature or fault with its file and its offset there. */
export function* featuresInScripts(files) {
  const api = new API({ cwd: process.cwd() });
  try {
    const program = api.createProgram(files, {
      allowJs: true,
      checkJs: true,
      target: ScriptTarget.ESNext,
      module: ModuleKind.ESNext,
      types: [],
      paths: { "/static/*": [`${process.cwd()}/static/*`] },
    });
    const finder = new Finder(program);
    for (const file of files) {
      for (const node of descendants(program.getSourceFile(file))) {
        for (const feature of finder.features(node)) yield [feature, file, node.getStart()];
      }
    }
  } finally {
    api.close();
  }
}

class Finder {
  #checker;
  #builtIn;
  /** The interfaces that extend each one. MDN lists a mixin's members under those. */
  #heirs = new Map();

  constructor(program) {
    this.#checker = program.getProject().checker;
    const libraries = program
      .getSourceFileNames()
      .filter((name) => /\/lib\.[^/]*d\.ts$/.test(name));
    this.#builtIn = new Set(libraries.map((name) => name.toLowerCase()));
    const dom = program.getSourceFile(libraries.find((name) => name.endsWith("lib.dom.d.ts")));
    for (const [, heir, bases] of dom.text.matchAll(/^interface (\w+) extends (.*) \{/gm)) {
      for (const base of bases.split(", ")) {
        this.#heirs.set(base, [...(this.#heirs.get(base) ?? []), heir]);
      }
    }
  }

  features(node) {
    switch (node.kind) {
      case SyntaxKind.Identifier:
        return node.parent.name === node ? [] : this.#global(node);
      case SyntaxKind.PropertyAccessExpression: {
        const isCalled = node.parent.arguments && node.parent.expression === node;
        return this.#member(node.expression, node.name.text, isCalled);
      }
      case SyntaxKind.BindingElement:
        if (node.parent.kind !== SyntaxKind.ObjectBindingPattern) return [];
        return this.#member(node.parent, (node.propertyName ?? node.name).text, false);
      case SyntaxKind.CallExpression:
      case SyntaxKind.NewExpression:
        return this.#call(node);
      default:
        return syntaxFeatures(node);
    }
  }

  #isBuiltIn(symbol) {
    return symbol?.declarations.some(({ path }) => this.#builtIn.has(path.toLowerCase()));
  }

  #global(node) {
    const features = globalFeatures(node.text);
    if (!features.length) return [];
    const symbol = this.#checker.getSymbolAtLocation(node);
    return !symbol?.declarations.length || this.#isBuiltIn(symbol) ? features : [];
  }

  #member(object, name, isCalled) {
    const path = object.getText();
    if (path === "window" || path === "globalThis") return globalFeatures(name);
    const statics = [`api.${path}.${name}_static`, `javascript.builtins.${path}.${name}`];
    if (statics.some(isKnown)) return statics.filter(isKnown);
    if (object.name?.text === "style") return [styleFeature(name)];

    const checker = this.#checker;
    const type = checker.getNonNullableType(checker.getTypeAtLocation(object));
    const symbol = checker.getPropertyOfType(checker.getApparentType(type), name);
    // Without a type, a method could be anybody's, and a property is likely to be a game's own.
    if (!symbol) return isCalled ? likeliest(OWNERS.map((owner) => `${owner}.${name}`)) : [];
    if (!this.#isBuiltIn(symbol)) return [];
    const declarer = symbol.declarations[0].resolve().parent.name?.text ?? "";
    const owner = TYPES_IN_DATA.reduce((text, pair) => text.replace(...pair), declarer);
    const owners = [owner, ...(this.#heirs.get(owner) ?? [])];
    const spaces = ["api", "javascript.builtins", "javascript.builtins.Intl"];
    const features = owners.flatMap((each) => spaces.map((space) => `${space}.${each}.${name}`));
    return likeliest([...features, ...(owner.startsWith("Window") ? [`api.${name}`] : [])]);
  }

  /** The features that a call names in its arguments. */
  #call({ expression: callee, arguments: given = [] }) {
    const name = (callee.name ?? callee).text;
    const [first, second] = given.map((each) => each.text);
    const keys = given.flatMap((each) => [...(each.elements ?? [each])]).flatMap(keysOf);
    switch (name) {
      case "addEventListener":
        return likeliest(OWNERS.map((owner) => `${owner}.${first}_event`));
      case "element":
      case "createElement":
        return [`html.elements.${first}`, ...keys.flatMap((key) => attributeFeatures(first, key))];
      case "setAttribute":
      case "toggleAttribute":
        return attributeFeatures("", first, second);
      case "setProperty":
        return [styleFeature(first ?? "")];
      case "animate":
        return keys.filter((key) => key !== "offset" && key !== "fill").map(styleFeature);
      case "RegExp":
        return regexFeatures(`/${first}/${second ?? ""}`);
      default:
        return this.features(callee).flatMap((feature) => optionFeatures(feature, name, keys));
    }
  }
}

function syntaxFeatures(node) {
  switch (node.kind) {
    case SyntaxKind.ClassStaticBlockDeclaration:
      return ["javascript.classes.static.initialization_blocks"];
    case SyntaxKind.ImportAttributes:
      return ["javascript.statements.import.import_attributes"];
    case SyntaxKind.VariableDeclarationList:
      return node.flags & NodeFlags.Using ? ["javascript.statements.using"] : [];
    case SyntaxKind.RegularExpressionLiteral:
      return regexFeatures(node.text);
    case SyntaxKind.StringLiteral:
    case SyntaxKind.NoSubstitutionTemplateLiteral:
    case SyntaxKind.TemplateHead:
    case SyntaxKind.TemplateMiddle:
    case SyntaxKind.TemplateTail:
      return Array.from(node.text.matchAll(/:([a-z-]+)/g), ([, name]) => `css.selectors.${name}`);
    case SyntaxKind.ParenthesizedExpression:
      return scopeOf(node).kind === SyntaxKind.PropertyDeclaration ? [FAULTS.parentheses] : [];
    case SyntaxKind.AwaitExpression: {
      const scope = scopeOf(node);
      return scope.kind === SyntaxKind.SourceFile && /^export /m.test(scope.text)
        ? [FAULTS.await]
        : [];
    }
    default:
      return [];
  }
}

function globalFeatures(name) {
  return [`api.${name}`, `api.Window.${name}`, `javascript.builtins.${name}`].filter(isKnown);
}

function regexFeatures(literal) {
  return Object.keys(REGEX_SYNTAX).filter((feature) => REGEX_SYNTAX[feature].test(literal));
}

function styleFeature(name) {
  return `css.properties.${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

/** A class's constructor, and the options among `keys` that have data of their own. */
function optionFeatures(feature, name, keys) {
  const called = isKnown(`${feature}.${name}`) ? `${feature}.${name}` : feature;
  const options = keys.flatMap((key) => [
    `${called}.${key}_option`,
    `${called}.options_${key}_parameter`,
    `${called}.options_parameter.options_${key}_parameter`,
  ]);
  return [called, ...options];
}

/** Of the features that a name could mean, the one that most browsers have. */
function likeliest(features) {
  const lacking = (feature) => browsersWithout(feature).length;
  const known = features.filter(isKnown);
  return known.sort((one, other) => lacking(one) - lacking(other)).slice(0, 1);
}

function keysOf(node) {
  return [...(node.properties ?? [])].flatMap((property) => property.name?.text ?? []);
}

/** The function, class field or file that a node is evaluated in. */
function scopeOf({ parent }) {
  const isScope = parent.parameters || parent.kind === SyntaxKind.PropertyDeclaration;
  return isScope || parent.kind === SyntaxKind.SourceFile ? parent : scopeOf(parent);
}

function descendants(node, found = []) {
  node.forEachChild((child) => {
    found.push(child);
    descendants(child, found);
  });
  return found;
}
