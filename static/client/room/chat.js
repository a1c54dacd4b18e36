// What people say in a room, and what the reader can do about a speaker.

import { dialog } from "../shared/dialogs.js";
import { byId, element, setText } from "../shared/dom.js";
import { gettext } from "../shared/text.js";
import { Feed } from "./feed.js";
import { mutedPeople, setMuted } from "./mutes.js";

/** @import { Owner } from "./owner-controls.js" */
/** @import { Said } from "../types.js" */
/** @import { Visit } from "./state.js" */

export class Chat {
  #visit;
  #log = byId("chat-lines");
  #feed = new Feed(this.#log);
  #toggle = byId("chat-toggle");
  /** Each speaker's name, as the button on their newest line. @type {Map<string, HTMLElement>} */
  #speakers = new Map();
  /** Whom the dialog is about. */
  #chosen = "";

  /**
   * @param {Visit} visit
   * @param {Owner} owner
   */
  constructor(visit, owner) {
    this.#visit = visit;
    // A small screen shows the newest line alone, until the chat is opened.
    this.#toggle.addEventListener("click", () => {
      this.#toggle.ariaExpanded = String(this.#toggle.ariaExpanded !== "true");
      this.#toggle.classList.remove("unread");
    });
    byId("speaker-mute").addEventListener("click", () => this.#mute(this.#chosen, true));
    byId("speaker-remove").addEventListener("click", () => owner.askToRemove(this.#chosen));
    addEventListener("storage", () => this.#hideMuted());
  }

  /** @param {Said} said */
  hear({ name, text, aside }) {
    const own = name === this.#visit.name;
    const line = this.#feed.tell(
      own ? element("b", { class: "speaker" }, element("bdi", {}, name)) : this.#speaker(name),
      " ",
      ...(aside ? [asideMark(), " "] : []),
      element("bdi", { class: "words" }, text),
    );
    if (!own) line.dataset.speaker = name;
    this.#hideMuted();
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
      byId("speaker-remove").hidden = !this.#visit.mayRemove(name);
      dialog("speaker").showModal();
    });
    this.#speakers.get(name)?.setAttribute("tabindex", "-1"); // one stop for the Tab key is enough
    this.#speakers.set(name, button);
    return button;
  }

  /**
   * @param {string} name
   * @param {boolean} muted
   */
  #mute(name, muted) {
    setMuted(name, muted);
    this.#hideMuted();
  }

  #hideMuted() {
    const muted = mutedPeople();
    for (const line of this.#log.querySelectorAll("p")) {
      line.hidden = line.dataset.speaker !== undefined && muted.has(line.dataset.speaker);
    }
    const list = byId("chat-muted");
    const names = [...this.#speakers.keys()].filter((name) => muted.has(name));
    if (list.dataset.names === names.join("\n")) return;
    list.dataset.names = names.join("\n");
    list.replaceChildren(...names.map((name) => this.#unmuteButton(name)));
  }

  /** @param {string} name */
  #unmuteButton(name) {
    const button = element("button", {}, gettext("Unmute %(name)s", { name }));
    button.addEventListener("click", () => {
      this.#mute(name, false);
      this.#log.focus();
    });
    return button;
  }
}

function asideMark() {
  const title = gettext("Said by a spectator. The players do not see it.");
  return element("span", { class: "aside-mark", title }, gettext("aside"));
}
