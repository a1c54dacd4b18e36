// Shows a room's chat, and lets the reader mute or remove a speaker.

import { byId, dialog, element, setText } from "../shared/dom.js";
import { mutedPeople, onMutesChange, setMuted } from "../shared/mutes.js";
import { gettext, pgettext } from "../shared/text.js";
import { Feed } from "./feed.js";

/** @import { OwnerControls } from "./owner-controls.js" */
/** @import { ChatMessage } from "../types.js" */
/** @import { RoomState } from "./state.js" */

export class Chat {
  #state;
  #log = byId("chat-lines");
  #feed = new Feed(this.#log);
  #toggle = byId("chat-toggle");
  /** The name button on each speaker's newest line. @type {Map<string, HTMLElement>} */
  #speakers = new Map();
  /** The name of the speaker whose dialog is open. */
  #chosen = "";

  /**
   * @param {RoomState} state
   * @param {OwnerControls} owner
   */
  constructor(state, owner) {
    this.#state = state;
    // A small screen shows only the newest line until the chat is opened.
    this.#toggle.addEventListener("click", () => {
      this.#toggle.ariaExpanded = String(byId("room").classList.toggle("chat-open"));
      this.#toggle.classList.remove("unread");
    });
    byId("speaker-mute").addEventListener("click", () => setMuted(this.#chosen, true));
    byId("speaker-remove").addEventListener("click", () => owner.askToRemove(this.#chosen));
    onMutesChange(() => this.showMutes());
  }

  /** @param {ChatMessage} message */
  receive({ name, text, aside }) {
    const own = name === this.#state.name;
    const line = this.#feed.add(
      own ? element("b", { class: "speaker" }, element("bdi", {}, name)) : this.#speaker(name),
      " ",
      ...(aside ? [asideMark(), " "] : []),
      element("bdi", { class: "words" }, text),
    );
    if (!own) line.dataset.speaker = name;
    this.showMutes();
    if (!own && !line.hidden && this.#toggle.ariaExpanded !== "true") {
      this.#toggle.classList.add("unread");
    }
  }

  /** @param {string} name */
  #speaker(name) {
    const button = element(
      "button",
      { class: "speaker", "aria-haspopup": "dialog" },
      element("bdi", {}, name),
    );
    button.addEventListener("click", () => {
      this.#chosen = name;
      setText(byId("speaker-name"), name);
      byId("speaker-remove").hidden = !this.#state.mayRemove(name);
      dialog("speaker").showModal();
    });
    // Only a speaker's newest button can be reached with Tab, so that a long chat is quick to pass.
    this.#speakers.get(name)?.setAttribute("tabindex", "-1");
    this.#speakers.set(name, button);
    return button;
  }

  /** Hides the lines of muted people, and offers to unmute those who speak or sit here. */
  showMutes() {
    const muted = mutedPeople();
    const lines = [...this.#log.querySelectorAll("p")];
    for (const line of lines) {
      line.hidden = line.dataset.speaker !== undefined && muted.has(line.dataset.speaker);
    }
    const newest = lines.findLast((line) => !line.hidden);
    for (const line of lines) line.classList.toggle("newest", line === newest);
    byId("room").classList.toggle("has-chat", newest !== undefined);
    const list = byId("chat-muted");
    const seated = this.#state.room.seats.map(({ name }) => name);
    const names = [...new Set([...this.#speakers.keys(), ...seated])].filter((n) => muted.has(n));
    if (list.dataset.names === names.join("\n")) return;
    list.dataset.names = names.join("\n");
    list.replaceChildren(...names.map((name) => this.#unmuteButton(name)));
  }

  /** @param {string} name */
  #unmuteButton(name) {
    const button = element("button", {}, gettext("Unmute %(name)s", { name }));
    button.addEventListener("click", () => {
      setMuted(name, false);
      this.#log.focus();
    });
    return button;
  }
}

function asideMark() {
  const title = gettext("Said by a spectator. The players do not see it.");
  return element(
    "span",
    { class: "aside-mark", title },
    pgettext("marks a spectator's message", "aside"),
  );
}
