// The members on the host's page: who is connected, and renaming, removing and naming co-hosts.

import { byId, dialog, element, setText } from "../../shared/dom.js";
import { gettext, pgettext, shownName } from "../../shared/text.js";
import { setup } from "./feed.js";
import { onButton, patch } from "./redraw.js";
import { showStandings, standings } from "./standings.js";

/** @import { EventFeed } from "./feed.js" */
/** @import { EventSummary } from "../types.js" */

export class Members {
  #feed;
  /** The member whom the open dialog is about. */
  #name = "";

  /** @param {EventFeed} feed */
  constructor(feed) {
    this.#feed = feed;
    onButton(standings.list, ({ value }) => this.#open(value));
    onButton(byId("removed-list"), (button) => feed.act(button, "readmit", { name: button.value }));
    onButton(byId("cohosts"), (button) => {
      feed.act(button, "cohost", { name: button.value, on: false });
    });
    for (const [id, action] of [
      ["make-cohost", "cohost"],
      ["remove", "remove"],
    ]) {
      byId(id).addEventListener("click", () => feed.act(byId(id), action, { name: this.#name }));
    }
    byId("ask-remove").addEventListener("click", () => {
      dialog("member").close();
      dialog("removal").showModal();
    });
    byId("rename-form").addEventListener("submit", (event) => {
      event.preventDefault();
      feed.act(byId("rename-form"), "rename", { name: this.#name, to: field("new-name").value });
    });
    byId("cohost-form").addEventListener("submit", async (event) => {
      event.preventDefault();
      const name = field("cohost").value.trim();
      const outcome = await feed.act(byId("cohost-form"), "cohost", { name });
      if (outcome === "done") field("cohost").value = "";
    });
  }

  /** @param {EventSummary} event */
  show(event) {
    const { online, removed } = this.#feed.presence;
    showStandings(event, new Set(online));
    byId("nobody").hidden = event.standings.length > 0 || event.state === "finished";
    byId("removed").hidden = !removed.length;
    const readmit = (/** @type {string} */ name) => gettext("Readmit %(name)s", { name });
    patch(byId("removed-list"), makeRows(removed, gettext("Readmit"), readmit));
    byId("cohost-form").hidden = !namesCohosts(event);
    const dismiss = (/** @type {string} */ name) => gettext("Dismiss %(name)s", { name });
    patch(byId("cohosts"), makeRows(event.cohosts, pgettext("a co-host", "Dismiss"), dismiss));
  }

  /** @param {string} name */
  #open(name) {
    const { event } = this.#feed;
    const member = event?.standings.find((each) => each.name === name);
    if (!event || !member) return;
    this.#name = name;
    for (const id of ["member-name", "removal-name"]) setText(byId(id), shownName(name));
    field("new-name").value = "";
    byId("rename-form").hidden =
      !member.guest || member.status === "left" || event.state === "finished";
    byId("make-cohost").hidden =
      !namesCohosts(event) || [event.host, ...event.cohosts].includes(name);
    dialog("member").showModal();
  }
}

/** @param {EventSummary} event */
function namesCohosts({ cohosts, state }) {
  return state !== "finished" && !cohosts.includes(setup.user);
}

/**
 * @param {string[]} names
 * @param {string} action
 * @param {(name: string) => string} label names the action with its object, for screen readers
 */
function makeRows(names, action, label) {
  return names.map((name) =>
    element(
      "li",
      { "data-key": name },
      element("bdi", {}, shownName(name)),
      element(
        "button",
        { type: "button", class: "button", value: name, "aria-label": label(name) },
        action,
      ),
    ),
  );
}

/** @param {string} id */
function field(id) {
  return /** @type {HTMLInputElement} */ (byId(id));
}
