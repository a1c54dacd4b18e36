// A WebSocket that reconnects by itself, unless the server closes it with a final code.

/** @import { ErrorMessage } from "../types.js" */

export const REPLACED = 4001;
export const FORBIDDEN = 4003;
const NO_SUCH_ROOM = 4004;

const CLOSING_ERRORS = [
  "login_ended",
  "removed",
  "no_such_room",
  "room_closed",
  "room_locked",
  "called_off",
  "challenge_ended",
  "match_is_on",
];
const PING_MS = 5000;
// An earlier ping would also measure the time that the page takes to draw.
const FIRST_PING_MS = 500;
const PINGS_TO_MISS = 2;
const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 8000;

/** @typedef {"connecting" | "open" | "lost" | "stopped"} State */

/** How long the message that is being handled has waited for the page's script, in milliseconds. */
let waited = 0;

/** When the message that is being handled arrived, by `performance.now`. Clocks count from then. */
export function arrivalTime() {
  return performance.now() - waited;
}

/** @template Message */
export class Connection {
  /**
   * The state becomes "open" with the server's first message, not with the handshake.
   * @type {State}
   */
  state = "connecting";
  /** The last ping's round trip, in milliseconds. @type {number | null} */
  roundTrip = null;
  /** The close code that stopped the connection, or 0 if the page stopped it. */
  stoppedBy = 0;
  /** The error that the server sent to explain why it is closing. @type {ErrorMessage | null} */
  closeError = null;

  #url;
  #onMessage;
  #onChange;
  /** @type {WebSocket | null} */
  #socket = null;
  #failures = 0;
  #unanswered = 0;
  /** The timer for the next ping or, if there is no socket, for the next attempt to connect. */
  #timer = 0;
  /** @type {AbortController | null} */
  #listening = null;

  /**
   * @param {string} path
   * @param {(message: Message) => void} onMessage
   * @param {() => void} onChange called when `state` or `roundTrip` changes
   */
  constructor(path, onMessage, onChange) {
    this.#url = location.origin.replace(/^http/, "ws") + path;
    this.#onMessage = onMessage;
    this.#onChange = onChange;
  }

  open() {
    this.#listening ??= this.#followPage();
    this.#closeSocket();
    this.#socket = this.#takeEarlySocket() ?? new WebSocket(this.#url);
    this.#socket.onmessage = (event) => this.#handle(event);
    this.#socket.onclose = (event) => this.#handle(event);
    this.#unanswered = this.stoppedBy = 0;
    this.closeError = null;
    this.#schedule(PING_MS, () => this.#ping());
    if (this.state !== "lost") this.#setState("connecting");
  }

  /** Closes the socket, and does not reconnect until `open` is called. */
  stop() {
    this.#closeSocket();
    this.#setState("stopped");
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

  /** Takes over the socket that early-socket.js has opened, if it is to the same address. */
  #takeEarlySocket() {
    if (window.earlySocket?.url !== this.#url) return null;
    const { socket, timer, events } = window.earlySocket;
    window.earlySocket = undefined;
    clearTimeout(timer);
    // Microtasks run after the script that called `open`, but before the socket's next event.
    for (const [event, time] of events) {
      queueMicrotask(() => {
        waited = performance.now() - time;
        try {
          if (this.#socket === socket) this.#handle(event);
        } finally {
          waited = 0;
        }
      });
    }
    return socket;
  }

  /** @param {MessageEvent | CloseEvent} event */
  #handle(event) {
    if ("data" in event) this.#receive(JSON.parse(event.data));
    else this.#handleClose(event.code);
  }

  #followPage() {
    const listening = new AbortController();
    const { signal } = listening;
    // Reconnect as soon as the network or the tab is back, since a hidden tab's timers can be a
    // minute late.
    const retryNow = () => {
      if (this.state === "lost" && !this.#socket && !document.hidden) this.open();
    };
    addEventListener("online", retryNow, { signal });
    document.addEventListener("visibilitychange", retryNow, { signal });
    // Close the socket when the page is left, or a page in the back/forward cache would still look
    // connected.
    addEventListener("pagehide", () => this.#closeSocket(), { signal });
    addEventListener("pageshow", (event) => event.persisted && this.open(), { signal });
    return listening;
  }

  /** @param {Message & (ErrorMessage | { type: "pong", t: number })} message */
  #receive(message) {
    if (this.state !== "open") {
      this.#unanswered = 0;
      this.#schedule(FIRST_PING_MS, () => this.#ping());
      this.#setState("open");
    }
    if (message.type === "pong") {
      this.#failures = this.#unanswered = 0;
      this.roundTrip = Math.round(performance.now() - message.t);
      this.#onChange();
    } else if (message.type === "error" && CLOSING_ERRORS.includes(message.code)) {
      this.closeError = message;
    } else this.#onMessage(message);
  }

  // This counts unanswered pings instead of time, so that a throttled or sleeping tab does not
  // conclude that the server is gone.
  #ping() {
    if (this.#unanswered++ === PINGS_TO_MISS) return this.#handleClose(0);
    this.send({ type: "ping", t: performance.now() });
    this.#schedule(PING_MS, () => this.#ping());
  }

  /** @param {number} code */
  #handleClose(code) {
    this.#closeSocket();
    if ([REPLACED, FORBIDDEN, NO_SUCH_ROOM].includes(code)) {
      this.stoppedBy = code;
      this.#setState("stopped");
      return;
    }
    const longest = Math.min(LONGEST_RETRY_MS, FIRST_RETRY_MS * 2 ** this.#failures++);
    this.#schedule((longest * (1 + Math.random())) / 2, () => this.open());
    this.#setState("lost");
  }

  // This does not wait for the closing handshake, which never finishes on a dead network.
  #closeSocket() {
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
  #schedule(milliseconds, next) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(next, milliseconds);
  }

  /** @param {State} state */
  #setState(state) {
    this.state = state;
    if (state === "stopped") {
      // The page's listeners would keep this connection, and all that it calls, in memory.
      this.#listening?.abort();
      this.#listening = null;
    }
    this.#onChange();
  }
}
