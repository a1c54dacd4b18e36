// The chat's input field. If a message is refused or lost, its text is put back in the field.

import { byId, setText } from "../shared/dom.js";
import { gettext, messageText, ngettext } from "../shared/text.js";
import { toast } from "./overlays.js";

/** @import { ErrorMessage, ChatMessage, Send } from "../types.js" */
/** @import { RoomState } from "./state.js" */

export class ChatInput {
  #state;
  #limit;
  #field;
  /** Messages that were sent, but not yet echoed or refused. @type {string[]} */
  #unanswered = [];

  /**
   * @param {RoomState} state
   * @param {Send} send
   * @param {number} limit in characters
   */
  constructor(state, send, limit) {
    this.#field = /** @type {HTMLInputElement} */ (byId("chat-text"));
    this.#state = state;
    this.#limit = limit;
    this.#field.addEventListener("input", () => this.#show(""));
    this.#field.addEventListener("keydown", (event) => {
      if (event.key === "Escape") byId("stage").focus();
    });
    byId("chat-form").addEventListener("submit", (event) => {
      event.preventDefault();
      this.#submit(send);
    });
    this.#show("");
  }

  /** @param {ChatMessage} message */
  receive({ name }) {
    if (name === this.#state.name) this.#unanswered.shift();
  }

  /**
   * @param {ErrorMessage} error
   * @returns whether the error was about the chat, and so has been shown
   */
  showError(error) {
    /** @type {Record<string, string | undefined>} */
    const reasons = {
      muted: gettext("An administrator has muted you, so nobody saw that."),
      chat_off: messageText(error),
      rate_limited: gettext("You are writing too fast. Wait a few seconds and send it again."),
      bad_message: messageText(error),
    };
    const reason = reasons[error.code];
    if (!reason || !this.#unanswered.length) return false;
    this.#giveBack(this.#unanswered.splice(0, 1), reason);
    return true;
  }

  /** Called when the socket closes, because messages sent on it will never be answered. */
  giveBackUnanswered() {
    if (!this.#unanswered.length) return;
    const reason = gettext("The connection was lost, so your message may not have been sent.");
    this.#giveBack(this.#unanswered.splice(0), reason);
  }

  /**
   * @param {string[]} texts
   * @param {string} reason
   */
  #giveBack(texts, reason) {
    this.#field.value = [...texts, this.#field.value].filter(Boolean).join(" ");
    this.#show(reason);
    if (!this.#field.offsetParent) toast(reason); // The chat has been closed since.
  }

  /** The typed text with its white space collapsed, as the server would collapse it. */
  get #text() {
    return this.#field.value.trim().replace(/\s+/g, " ");
  }

  /** The length in code points, as the server counts it, so an emoji is one character. */
  get #length() {
    return [...this.#text].length;
  }

  /** @param {Send} send */
  #submit(send) {
    const text = this.#text;
    if (this.#length > this.#limit) {
      return this.#show(
        ngettext(
          "A message is at most %(count)s character.",
          "A message is at most %(count)s characters.",
          this.#limit,
        ),
      );
    }
    if (text && !send({ type: "chat", text })) {
      return this.#show(gettext("You are not connected, so that was not sent."));
    }
    if (text) this.#unanswered.push(text);
    this.#field.value = "";
    this.#show("");
    // A real-time game keeps running, so the focus goes back to it for steering.
    if (this.#state.active && this.#state.game.ticked) byId("stage").focus();
  }

  /** @param {string} refusal */
  #show(refusal) {
    setText(byId("chat-refusal"), refusal);
    setText(byId("chat-length"), `${this.#length}/${this.#limit}`);
    this.#field.setAttribute("aria-invalid", String(this.#length > this.#limit));
  }
}
