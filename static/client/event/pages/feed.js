// What a page knows of its event, from the event's socket, and the page's requests to the API.

import { Connection } from "../../shared/connection.js";
import { byId, pageData, setText } from "../../shared/dom.js";
import { gettext } from "../../shared/text.js";
import { betweenPresses } from "./redraw.js";

/** @import { Game } from "../../types.js" */
/** @import { EventMessage, EventSummary, Presence, You } from "../types.js" */

const SITE_NAME = document.querySelector("meta[name=application-name]")?.getAttribute("content");

/**
 * @typedef {object} Setup
 * @property {string} user the name for which the page was drawn, or "" for a stranger
 * @property {string} socket
 * @property {string} api
 * @property {string} page the member page
 * @property {string} watchPage
 * @property {string} matchPage
 * @property {number} memberLimit
 * @property {Record<string, (Game & { fewest: number, words: Record<string, string> }) | undefined>} games
 */

const ANSWER_WITHIN_MS = 20_000;

/** @type {Setup} */
export const setup = pageData("setup");

export class EventFeed {
  /** @type {EventSummary | null} */
  event = null;
  /** @type {You | null} */
  you = null;
  /** @type {Presence} */
  presence = { type: "presence", online: [], removed: [] };

  #redraw;
  #onMatched;
  /** @type {Connection<EventMessage>} */
  #connection;

  /**
   * @param {string} query for the socket
   * @param {(event: EventSummary, you: You) => void} draw
   * @param {(url: string) => void} onMatched
   */
  constructor(query, draw, onMatched) {
    this.#onMatched = onMatched;
    this.#redraw = betweenPresses(() => {
      if (!this.event || !this.you) return;
      setText(byId("title"), this.event.title);
      document.title = `${this.event.title} · ${SITE_NAME}`;
      draw(this.event, this.you);
    });
    this.#connection = new Connection(
      setup.socket + query,
      (message) => this.#receive(message),
      () => this.#showLink(),
    );
    this.#connection.open();
    // A phone that has slept may hold a dead socket, which pings would take long to find out.
    document.addEventListener("visibilitychange", () => {
      if (!document.hidden && this.#connection.state !== "stopped") this.#connection.open();
    });
  }

  redraw() {
    this.#redraw();
  }

  /**
   * Sends an action, unless the control's last one is unanswered. Success closes the control's
   * dialog, and a refusal is shown near the control.
   * @param {Element} control
   * @param {string} action
   * @param {object} [body]
   * @param {string} [expected] the code of a refusal that the caller deals with
   * @returns {Promise<string>} "done", "busy", "unreachable" or the refusal's code
   */
  async act(control, action, body = {}, expected = "") {
    if (control.hasAttribute("aria-busy")) return "busy";
    const refusal = refusalNear(control);
    const before = this.event;
    const token = /** @type {HTMLInputElement} */ (document.querySelector("[name^=csrf]")).value;
    for (const place of document.querySelectorAll(".refusal")) place.setAttribute("hidden", "");
    control.setAttribute("aria-busy", "true");
    const answer = await request(`/${action}`, {
      method: "POST",
      headers: { "Content-Type": "application/json", "X-CSRFToken": token },
      body: JSON.stringify(body),
    });
    control.removeAttribute("aria-busy");
    if ("message" in answer) {
      if (answer.code !== expected) showRefusal(refusal, answer.message);
      return answer.code;
    }
    // What the socket has sent meanwhile may be newer. If it is older, the socket will send more.
    if (this.event === before) this.event = answer;
    control.closest("dialog")?.close();
    this.#redraw();
    return "done";
  }

  /** @param {EventMessage} message */
  #receive(message) {
    switch (message.type) {
      case "matched":
        return this.#onMatched(message.url);
      case "event":
        this.event = message;
        break;
      case "you":
        // The user has been renamed, or has logged in or out in another tab.
        if ((message.name ?? "") !== setup.user) return location.replace(location.pathname);
        this.you = message;
        break;
      case "presence":
        this.presence = message;
        break;
      case "error":
        if (message.code !== "not_found") return;
        for (const dialog of document.querySelectorAll("dialog")) dialog.close();
        byId("event").hidden = true;
        byId("gone").hidden = false;
        return;
    }
    this.#redraw();
  }

  #showLink() {
    byId("lost").hidden = this.#connection.state !== "lost";
    if (this.#connection.closeError?.code === "login_ended") location.replace(location.pathname);
  }
}

/**
 * Without arguments, this reads the event with all its rounds.
 * @param {RequestInit} [settings]
 * @returns {Promise<EventSummary | { code: string, message: string }>}
 */
export async function request(path = "", settings = {}) {
  const limit = new AbortController();
  const timer = setTimeout(() => limit.abort(), ANSWER_WITHIN_MS);
  try {
    return await (await fetch(setup.api + path, { ...settings, signal: limit.signal })).json();
  } catch {
    return { code: "unreachable", message: gettext("The site did not answer. Try again.") };
  } finally {
    clearTimeout(timer);
  }
}

/**
 * Finds the place for a refusal in the smallest part of the page that has one and holds the control.
 * @param {Element} control
 * @returns {HTMLElement}
 */
export function refusalNear(control) {
  const found = control.querySelector(":scope > .refusal");
  return found instanceof HTMLElement ? found : refusalNear(control.parentElement ?? byId("event"));
}

/**
 * @param {HTMLElement} place
 * @param {string} text
 */
export function showRefusal(place, text) {
  place.hidden = false;
  place.textContent = text;
  place.scrollIntoView({ block: "nearest" });
}

// Dialogs are used again for other members and rooms. `close` does not bubble.
addEventListener(
  "close",
  (event) => {
    const place = /** @type {Element} */ (event.target).querySelector(".refusal");
    place?.setAttribute("hidden", "");
  },
  true,
);
