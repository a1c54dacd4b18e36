// Binds each form with `data-offer` to the offer of that name.

import { gettext, ngettext } from "../shared/text.js";
import { element, findAll } from "./elements.js";

/** @import { Frame, Offer } from "../types.js" */
/** @import { Actions } from "./actions.js" */

const FORMS = "form[data-offer]";
const LONGEST_ACTION = 200;

export class Forms {
  /**
   * What a form sent last. `waiting` is true until the server answers or the connection breaks.
   * @type {{ name: string, values: string[], turn: number, waiting: boolean } | null}
   */
  #sent = null;
  /** Why each form's value was refused, by the offer's name. @type {Map<string, string>} */
  #refusals = new Map();
  #root;
  #actions;

  /**
   * @param {HTMLElement} root
   * @param {Actions} actions
   * @param {() => void} redraw
   */
  constructor(root, actions, redraw) {
    this.#root = root;
    this.#actions = actions;
    root.addEventListener("submit", (event) => {
      const form = /** @type {HTMLElement} */ (event.target);
      if (!form.matches(FORMS)) return;
      event.preventDefault();
      this.#submit(form);
      redraw();
    });
    root.addEventListener("input", ({ target }) => {
      const form = /** @type {Element} */ (target).closest(FORMS);
      if (form && this.#refusals.delete(nameOf(form))) redraw();
    });
  }

  /**
   * Empties the form whose action has been accepted.
   * @param {Frame} frame
   * @param {boolean} active
   */
  setFrame(frame, active) {
    const sent = this.#sent;
    if (!sent) return;
    if (!active) sent.waiting = false;
    if (!("turn" in frame) || (frame.accepted ?? 0) <= sent.turn) return;
    this.#clear(sent);
    this.#sent = null;
  }

  /**
   * @param {string} reason
   * @returns whether a form shows the reason
   */
  refused(reason) {
    const sent = this.#sent;
    const form = sent && formIn(this.#root, sent.name);
    this.#sent = null;
    if (!sent || !form) return false;
    if (!sent.waiting && !this.#actions.lastSent.startsWith(`${sent.name}:`)) return false;
    const untouched = fieldsOf(form).every((field) => field.value === field.defaultValue);
    if ("tick" in this.#actions.frame && untouched) setValues(form, sent.values);
    this.#refusals.set(sent.name, reason);
    return true;
  }

  /**
   * Gives newly built forms their limits, their state and their refusals.
   * @param {Element} fresh
   */
  decorate(fresh) {
    for (const name of this.#refusals.keys()) if (!formIn(fresh, name)) this.#refusals.delete(name);
    for (const form of findAll(fresh, FORMS)) {
      const name = nameOf(form);
      const refusal = this.#refusals.get(name) ?? "";
      const id = `refusal-${name}`;
      const disabled = !this.#actions.allows(form) || Boolean(this.#sent?.waiting);
      // The fields stay enabled, because disabling one would take its focus and the phone's keyboard.
      form.removeAttribute("aria-disabled");
      form.toggleAttribute("data-disabled", disabled);
      form.setAttribute("novalidate", "");
      for (const button of findAll(form, "button:not([type=button])")) {
        button.setAttribute("aria-disabled", String(disabled));
      }
      for (const [place, field] of fieldsOf(form).entries()) {
        setLimits(field, this.#actions.offer(name)?.ranges?.[place]);
        field.setAttribute("aria-invalid", String(refusal !== ""));
        field.setAttribute("aria-describedby", id);
      }
      form.append(element("p", { id, class: "refusal", role: "alert", "data-key": id }, refusal));
    }
  }

  /**
   * Keeps what has been typed while `patch` changes the page.
   * @param {Element} fresh
   * @param {(kept?: { shown: Element, fresh: Element }) => void} patch
   */
  keepTyping(fresh, patch) {
    const before = findAll(this.#root, FORMS).map((form) => ({ form, fields: fieldsOf(form) }));
    const focused = /** @type {HTMLInputElement} */ (document.activeElement);
    const { selectionStart, selectionEnd } = focused;
    const typing = before.find(({ fields }) => fields.includes(focused));
    const nextForm = typing && formIn(fresh, nameOf(typing.form));
    const next = typing && nextForm && fieldsOf(nextForm)[typing.fields.indexOf(focused)];
    const values = before.map(({ fields }) => fields.map((field) => field.value));
    patch(next ? { shown: focused, fresh: next } : undefined);

    // A form that has moved to another parent is a new element, and takes over from the old one.
    for (const [index, { form, fields }] of before.entries()) {
      const now = formIn(this.#root, nameOf(form));
      if (!now || fieldsOf(now).every((field, place) => field === fields[place])) continue;
      setValues(now, values[index]);
      const field = fieldsOf(now)[fields.indexOf(focused)];
      if (!field || field === focused) continue;
      field.focus();
      if (field.selectionStart != null) field.setSelectionRange(selectionStart, selectionEnd);
    }
  }

  /** @param {HTMLElement} form */
  #submit(form) {
    if (this.#sent?.waiting) return;
    const name = nameOf(form);
    const values = fieldsOf(form).map((field) => field.value);
    const value = values.join(",").trim().replace(/\s+/g, " ");
    const refusal = form.hasAttribute("data-disabled")
      ? gettext("You can’t send this now.")
      : lengthRefusal(name, value, this.#actions.offer(name));
    this.#refusals.set(name, refusal);
    if (refusal) return;
    const { frame } = this.#actions;
    const turn = "turn" in frame ? frame.turn : 0;
    this.#sent = { name, values, turn, waiting: "turn" in frame };
    this.#actions.send(`${name}:${value}`, form);
    // A real-time game confirms nothing, so the form is emptied now and filled again by a refusal.
    if ("tick" in frame) this.#clear(this.#sent);
  }

  /**
   * Whatever the player has typed since sending stays.
   * @param {{ name: string, values: string[] }} sent
   */
  #clear({ name, values }) {
    const form = formIn(this.#root, name);
    this.#refusals.delete(name);
    if (!form) return;
    const fields = fieldsOf(form);
    if (fields.every((field, place) => field.value === values[place])) form.reset();
    else if (fields[0].selectionStart != null && fields[0].value.startsWith(values[0])) {
      fields[0].setRangeText("", 0, values[0].length);
    }
  }
}

/** @param {Element} form */
function nameOf(form) {
  return form.getAttribute("data-offer") ?? "";
}

/**
 * @param {Element} parent
 * @param {string} name
 */
function formIn(parent, name) {
  const forms = /** @type {HTMLFormElement[]} */ (findAll(parent, FORMS));
  return forms.find((form) => nameOf(form) === name);
}

/** @param {Element} form */
function fieldsOf(form) {
  return /** @type {HTMLInputElement[]} */ (findAll(form, "input, select, textarea"));
}

/**
 * @param {Element} form
 * @param {string[]} values
 */
function setValues(form, values) {
  for (const [place, field] of fieldsOf(form).entries()) {
    if (place < values.length && field.value !== values[place]) field.value = values[place];
  }
}

/**
 * A text field gets no `maxlength`, which would count an emoji twice and silently cut a paste.
 * @param {HTMLInputElement} field
 * @param {number[] | undefined} range
 */
function setLimits(field, range) {
  const [min, max, step] = range ?? [];
  const defaults = range ? { type: "number", min, max, step } : { dir: "auto" };
  for (const [name, value] of Object.entries({ autocomplete: "off", ...defaults })) {
    if (!field.hasAttribute(name)) field.setAttribute(name, String(value));
  }
  // A slider has already fitted its value into the limits that it had before.
  if (field.hasAttribute("value")) field.setAttribute("value", field.defaultValue);
}

/**
 * The server checks every value, but would not read a message that is far too long.
 * @param {string} name
 * @param {string} value
 * @param {Offer | undefined} offer
 */
function lengthRefusal(name, value, offer) {
  const limit = offer?.limit;
  const { length } = [...value];
  if (length <= (limit ?? LONGEST_ACTION - name.length - 1)) return "";
  if (!limit) return gettext("That is far too long.");
  return ngettext(
    "Write at most %(count)s character. This has %(length)s.",
    "Write at most %(count)s characters. This has %(length)s.",
    limit,
    { length },
  );
}
