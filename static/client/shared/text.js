// Translates text with the catalogue that Django's /catalogue.js puts on the window.

const catalogue = /** @type {{ django: Catalogue }} */ (/** @type {unknown} */ (window)).django;

/**
 * @typedef {object} Catalogue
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
