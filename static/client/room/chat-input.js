// The field that chat is written in. It gives back what the server would not take.

import { byId, setText } from "../shared/dom.js";
import { gettext } from "../shared/text.js";

/** @import { Refusal, Said, Send } from "../types.js" */
/** @import { Visit } from "./state.js" */

export class Composer {
  #visit;
  #limit;
  #field = /** @type {HTMLInputElement} */ (byId("chat-text"));
  /** Sent, and neither heard nor refused yet. @type {string[]} */
  #unanswered = [];

  /**
   * @param {Visit} visit
   * @param {Send} send
   * @param {number} limit in characters
   */
  constructor(visit, send, limit) {
    this.#visit = visit;
    this.#limit = limit;
    this.#field.addEventListener("input", () => this.#show(""));
    this.#field.addEventListener("keydown", (event) => {
      if (event.key === "Escape" && !event.isComposing) byId("stage").focus();
    });
    byId("chat-form").addEventListener("submit", (event) => {
      event.preventDefault();
      this.#submit(send);
    });
    this.#show("");
  }

  /** @param {Said} said */
  hear({ name }) {
    if (name === this.#visit.name) this.#unanswered.shift();
  }

  /**
   * @param {Refusal} refusal
   * @returns whether it was about the chat
   */
  refused({ code, message }) {
    /** @type {Record<string, string | undefined>} */
    const reasons = {
      muted: gettext("An administrator has muted you, so nobody saw that."),
      chat_off: gettext("Chat is turned off on this site."),
      rate_limited: gettext("You are writing too fast. Wait a few seconds and send it again."),
      bad_message: message,
    };
    const reason = reasons[code];
    if (!reason || !this.#unanswered.length) return false;
    const text = this.#unanswered.shift() ?? "";
    this.#field.value ||= text;
    this.#show(reason);
    return true;
  }

  /** No answer will come to what was sent on a socket that has closed. */
  cutOff() {
    this.#unanswered = [];
  }

  /** As the server will take it, with one space for each run. */
  get #text() {
    return this.#field.value.trim().replace(/\s+/g, " ");
  }

  /** As the server counts: an emoji is one character. */
  get #length() {
    return [...this.#text].length;
  }

  /** @param {Send} send */
  #submit(send) {
    const text = this.#text;
    if (this.#length > this.#limit) {
      return this.#show(
        gettext("A message is at most %(limit)s characters.", { limit: this.#limit }),
      );
    }
    if (text && !send({ type: "chat", text })) {
      return this.#show(gettext("You are not connected, so that was not sent."));
    }
    if (text) this.#unanswered.push(text);
    this.#field.value = "";
    this.#show("");
    // A game that does not wait gets its keys back.
    if (this.#visit.active && this.#visit.game.ticked) byId("stage").focus();
  }

  /** @param {string} refusal */
  #show(refusal) {
    setText(byId("chat-refusal"), refusal);
    setText(byId("chat-length"), `${this.#length}/${this.#limit}`);
    this.#field.ariaInvalid = String(this.#length > this.#limit);
  }
}
