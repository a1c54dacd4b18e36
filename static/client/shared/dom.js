// Helpers for the DOM. They always insert text as text, never as markup.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} [attributes]
 * @param {...(Node | string)} children
 */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) setAttribute(made, name, value);
  made.append(...children);
  return made;
}

/**
 * Sets `style` as a property, because the site's Content-Security-Policy blocks the attribute.
 * @param {Element & ElementCSSInlineStyle} node
 * @param {string} name
 * @param {string} value
 */
export function setAttribute(node, name, value) {
  if (name === "style") node.style.cssText = value;
  else node.setAttribute(name, value);
}

/**
 * Finds an element that the page's template is known to have.
 * @param {string} id
 */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Reads data that the template embedded with `json_script`.
 * @param {string} id
 */
export function pageData(id) {
  return JSON.parse(byId(id).textContent ?? "");
}

/**
 * Leaves unchanged text alone, so that a screen reader does not read it out again.
 * @param {Element} node
 * @param {string} text
 */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/**
 * Works like `replaceChildren`, but does not move a child that is already in the right place, so
 * that the child keeps the focus.
 * @param {Element} parent
 * @param {Element[]} children
 */
export function arrange(parent, children) {
  for (const child of [...parent.children]) if (!children.includes(child)) child.remove();
  for (const [place, child] of children.entries()) {
    const present = parent.children.item(place);
    if (present !== child) parent.insertBefore(child, present);
  }
}

/**
 * Gives `parent` a class for as long as something in it matches the selector. It does the work of
 * the CSS selector `:has()`, which Chrome 100 lacks.
 * @param {Element} parent
 * @param {string} name
 * @param {string} selector
 */
export function classWhileHas(parent, name, selector) {
  const update = () => parent.classList.toggle(name, parent.querySelector(selector) !== null);
  const changes = { subtree: true, childList: true, attributes: true };
  new MutationObserver(update).observe(parent, changes);
  update();
}

/**
 * Gives `parent` the class `has-content` for as long as one of its children is not hidden.
 * @param {Element} parent
 */
export function classWhileFilled(parent) {
  classWhileHas(parent, "has-content", ":scope > :not([hidden])");
}

/** @param {string} id */
export function dialog(id) {
  return /** @type {HTMLDialogElement} */ (byId(id));
}

/** Makes each button with `data-opens` open the dialog that has that ID. */
export function setUpDialogs() {
  for (const button of document.querySelectorAll("[data-opens]")) {
    const opened = dialog(button.getAttribute("data-opens") ?? "");
    button.addEventListener("click", () => opened.showModal());
  }
}

/**
 * @param {string} text
 * @param {HTMLElement} button the button that was pressed, which gets the focus back
 * @returns whether the browser copied the text
 */
export function copy(text, button) {
  const field = element("textarea", { class: "visually-hidden", readonly: "" }, text);
  button.after(field);
  field.select();
  const copied = document.execCommand("copy");
  field.remove();
  button.focus();
  return copied;
}

/** Whether the page was loaded by the Back or Forward button. */
export function loadedFromHistory() {
  const [entry] = /** @type {PerformanceNavigationTiming[]} */ (
    performance.getEntriesByType("navigation")
  );
  return entry?.type === "back_forward";
}
