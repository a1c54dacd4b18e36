interface Window {
  /** The socket that early-socket.js has opened, with each event so far and its time. */
  earlySocket?: {
    url: string;
    socket: WebSocket;
    timer: number;
    events: [MessageEvent | CloseEvent, number][];
  };
}
