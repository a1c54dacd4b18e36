// Translates text with the catalogue that Django's /static/catalogue.js puts on the window, and puts
// names, numbers and lists into it. lobby/text.py does the same on the server.

const catalogue = /** @type {{ django: Catalogue }} */ (/** @type {unknown} */ (window)).django;

/** @import { ErrorMessage, Outage, Result } from "../types.js" */

/** @typedef {Record<string, string | number>} Facts */
/** @typedef {{ count: string, forms: Record<number, string> }} Plural `count` names the fact that picks a form */
/**
 * @typedef {object} Catalogue
 * @property {Record<string, string | Plural | undefined>} catalog
 * @property {(text: string) => string} gettext
 * @property {(context: string, text: string) => string} pgettext
 * @property {(one: string, many: string, count: number) => string} ngettext
 * @property {(count: number) => number} pluralidx
 */

const { lang, dir } = document.documentElement;
const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\p{Script=Adlam}\p{Bidi_Control}]/u;
const [LEFT_TO_RIGHT_ISOLATE, FIRST_STRONG_ISOLATE, END_OF_ISOLATE] = "\u2066\u2068\u2069";

/**
 * @param {string} text with placeholders such as `%(name)s`
 * @param {Facts} [facts]
 */
export function gettext(text, facts = {}) {
  return fill(catalogue.gettext(text), facts);
}

/**
 * @param {string} context tells translators which meaning of the text is wanted
 * @param {string} text
 * @param {Facts} [facts]
 */
export function pgettext(context, text, facts = {}) {
  return fill(catalogue.pgettext(context, text), facts);
}

/**
 * @param {string} one
 * @param {string} many
 * @param {number} count also fills `%(count)s`
 * @param {Facts} [facts]
 */
export function ngettext(one, many, count, facts = {}) {
  return fill(catalogue.ngettext(one, many, count), { count, ...facts });
}

/**
 * Translates the sentence in a message from a socket. The catalogue holds it under the message's
 * key. If there is no key, or the catalogue does not know it, the server's English is returned.
 * @param {ErrorMessage | Outage | Result} sent
 */
export function messageText(sent) {
  /** @type {[string | undefined, Facts, string]} */
  const [key, facts, english] =
    sent.type === "result"
      ? [sent.detail_key, {}, sent.detail]
      : [sent.key, sent.facts ?? {}, sent.message];
  const found = key && catalogue.catalog[`message:${key}`];
  if (!found) return english;
  if (typeof found === "string") return fill(found, facts);
  return fill(found.forms[catalogue.pluralidx(Number(facts[found.count]))], facts);
}

/**
 * Keeps a name, or a number such as 10+5, from changing places with the text around it. Unicode's
 * invisible isolates do that. They are added only where directions could mix.
 * @param {string | number} value
 */
export function isolated(value) {
  const text = String(value);
  const isPhrase = text.includes(FIRST_STRONG_ISOLATE); // Its parts are isolated already.
  if (isPhrase || /^\d*$/.test(text) || !(dir === "rtl" || RIGHT_TO_LEFT.test(text))) return text;
  const start = /\p{L}/u.test(text) ? FIRST_STRONG_ISOLATE : LEFT_TO_RIGHT_ISOLATE;
  return start + text + END_OF_ISOLATE;
}

/**
 * Translates the name of a bot or of a missing player, which the server sends in English.
 * @param {string} name
 * @returns {string}
 */
export function shownName(name) {
  if (name === "(deleted)") return gettext("(deleted)");
  if (name === "(nobody)") return gettext("(nobody)");
  const [, number, stored] = /^Bot(?: (\d+))? \((easy|normal|hard)\)$/.exec(name) ?? [];
  if (!stored) return name;
  /** @type {Record<string, string>} */
  const levels = {
    easy: pgettext("level of a bot", "easy"),
    normal: pgettext("level of a bot", "normal"),
    hard: pgettext("level of a bot", "hard"),
  };
  const facts = { number, level: levels[stored] };
  const shown = number
    ? gettext("Bot %(number)s (%(level)s)", facts)
    : gettext("Bot (%(level)s)", facts);
  return shown.replace(/\p{Bidi_Control}/gu, ""); // A name is isolated whole, and may be cut short.
}

/**
 * Returns "Ada, Bo, and Cy".
 * @param {Iterable<string | number>} items
 */
export function listed(items) {
  return longList.format(Array.from(items, factText));
}

/**
 * Returns "Ada, Bo, Cy".
 * @param {Iterable<string | number>} items
 */
export function joined(items) {
  return shortList.format(Array.from(items, factText));
}

const longList = new Intl.ListFormat(lang);
const shortList = new Intl.ListFormat(lang, { style: "narrow" });

/**
 * @param {string} label
 * @param {string | number} value
 */
export function labelled(label, value) {
  return gettext("%(label)s: %(value)s", { label, value });
}

/**
 * The digits are Latin in every language, as they are in codes, on clocks and from the server.
 * @param {Intl.NumberFormatOptions} options
 */
export function numberFormat(options) {
  return new Intl.NumberFormat(lang, { ...options, numberingSystem: "latn" });
}

/**
 * @param {string} sentence
 * @param {Facts} facts
 */
export function fill(sentence, facts) {
  return sentence.replace(/%\((\w+)\)s/g, (_, name) => factText(facts[name]));
}

/** @param {string | number} fact */
function factText(fact) {
  return isolated(shownName(String(fact)));
}
