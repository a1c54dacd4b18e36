// A socket that comes back by itself, for as long as the server allows.

/** @import { Refusal } from "../types.js" */

export const REPLACED = 4001;
export const FORBIDDEN = 4003;
const NO_SUCH_ROOM = 4004;

const FAREWELLS = ["login_ended", "removed", "no_such_room", "room_closed", "called_off"];
const PING_MS = 5000;
const FIRST_PING_MS = 500; // any sooner, and it would time the drawing of the page too
const PINGS_TO_MISS = 2;
const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 8000;

/** @typedef {"connecting" | "open" | "lost" | "stopped"} State */

/** @template Message */
export class Connection {
  /** It is open from the server's first message, not from the handshake. @type {State} */
  state = "connecting";
  /** In milliseconds. @type {number | null} */
  roundTrip = null;
  /** The close code that told it to stay away; 0 if the page stopped it. */
  stoppedBy = 0;
  /** The error in which the server said why it would close. @type {Refusal | null} */
  farewell = null;

  #url;
  #onMessage;
  #onChange;
  /** @type {WebSocket | null} */
  #socket = null;
  #failures = 0;
  #unanswered = 0;
  /** Until the next ping or, without a socket, the next try. */
  #timer = 0;

  /**
   * @param {string} path
   * @param {(message: Message) => void} onMessage
   * @param {() => void} onChange of the state or the round trip
   */
  constructor(path, onMessage, onChange) {
    this.#url = location.origin.replace(/^http/, "ws") + path;
    this.#onMessage = onMessage;
    this.#onChange = onChange;

    // A hidden tab's timers may be a minute late, and the network may be back before they are due.
    const hurry = () => {
      if (this.state === "lost" && !this.#socket && !document.hidden) this.open();
    };
    addEventListener("online", hurry);
    document.addEventListener("visibilitychange", hurry);
    // A page frozen in the back/forward cache must not seem to be in the room.
    addEventListener("pagehide", () => this.#release());
    addEventListener("pageshow", (event) => {
      if (event.persisted && this.state !== "stopped") this.open();
    });
  }

  open() {
    this.#release();
    this.#socket = new WebSocket(this.#url);
    this.#socket.onmessage = (event) => this.#receive(JSON.parse(event.data));
    this.#socket.onclose = (event) => this.#lose(event.code);
    this.#unanswered = this.stoppedBy = 0;
    this.farewell = null;
    this.#after(PING_MS, () => this.#ping());
    if (this.state !== "lost") this.#become("connecting");
  }

  /** Until the next `open`. */
  stop() {
    this.#release();
    this.#become("stopped");
  }

  /**
   * @param {object} message
   * @returns whether it was sent
   */
  send(message) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return false;
    this.#socket.send(JSON.stringify(message));
    return true;
  }

  /** @param {Message & (Refusal | { type: "pong", t: number })} message */
  #receive(message) {
    if (this.state !== "open") {
      this.#unanswered = 0;
      this.#after(FIRST_PING_MS, () => this.#ping());
      this.#become("open");
    }
    if (message.type === "pong") {
      this.#failures = this.#unanswered = 0;
      this.roundTrip = Math.round(performance.now() - message.t);
      this.#onChange();
    } else if (message.type === "error" && FAREWELLS.includes(message.code)) {
      this.farewell = message;
    } else this.#onMessage(message);
  }

  // Counts pings rather than time, so a throttled or sleeping tab does not blame the server.
  #ping() {
    if (this.#unanswered++ === PINGS_TO_MISS) return this.#lose(0);
    this.send({ type: "ping", t: performance.now() });
    this.#after(PING_MS, () => this.#ping());
  }

  /** @param {number} code */
  #lose(code) {
    this.#release();
    if ([REPLACED, FORBIDDEN, NO_SUCH_ROOM].includes(code)) {
      this.stoppedBy = code;
      this.#become("stopped");
      return;
    }
    const longest = Math.min(LONGEST_RETRY_MS, FIRST_RETRY_MS * 2 ** this.#failures++);
    this.#after((longest * (1 + Math.random())) / 2, () => this.open());
    this.#become("lost");
  }

  // On a dead link the closing handshake never ends, so nothing waits for it.
  #release() {
    clearTimeout(this.#timer);
    if (!this.#socket) return;
    this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.#socket = this.roundTrip = null;
  }

  /**
   * @param {number} milliseconds
   * @param {() => void} next
   */
  #after(milliseconds, next) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(next, milliseconds);
  }

  /** @param {State} state */
  #become(state) {
    this.state = state;
    this.#onChange();
  }
}
