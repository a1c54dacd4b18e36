// Translates text with the catalogue that Django's /static/catalogue.js puts on the window.

const catalogue = /** @type {{ django: Catalogue }} */ (/** @type {unknown} */ (window)).django;

/** @import { ErrorMessage, Outage, Result } from "../types.js" */

/**
 * @typedef {object} Catalogue
 * @property {Record<string, string | undefined>} catalog
 * @property {(text: string) => string} gettext
 * @property {(one: string, many: string, count: number) => string} ngettext
 * @property {(text: string, values: object, named: boolean) => string} interpolate
 */

/**
 * @param {string} text with placeholders such as `%(name)s`
 * @param {Record<string, string | number>} [values]
 */
export function gettext(text, values = {}) {
  return catalogue.interpolate(catalogue.gettext(text), values, true);
}

/**
 * @param {string} one
 * @param {string} many
 * @param {number} count also fills `%(count)s`
 * @param {Record<string, string | number>} [values]
 */
export function ngettext(one, many, count, values = {}) {
  return catalogue.interpolate(catalogue.ngettext(one, many, count), { count, ...values }, true);
}

/**
 * Translates the sentence in a message from a socket. The catalogue holds it under the message's
 * key. If there is no key, or the catalogue does not know it, the server's English is returned.
 * @param {ErrorMessage | Outage | Result} sent
 */
export function messageText(sent) {
  const [key, facts, english] =
    sent.type === "result"
      ? [sent.detail_key, {}, sent.detail]
      : [sent.key, sent.facts ?? {}, sent.message];
  const sentence = key && catalogue.catalog[`message:${key}`];
  return sentence ? catalogue.interpolate(sentence, facts, true) : english;
}
