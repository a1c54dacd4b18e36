// The arena on Socket.IO: the WebSocket transport, and whole JSON frames sent to a room.

import { createServer } from "node:http";
import { Server } from "socket.io";
import { BLANK_FIGURE, Table, TICK_MS } from "./arena.js";

const FRAME_EVERY = 3;

const http = createServer();
const io = new Server(http, { transports: ["websocket"], serveClient: false });
const rooms = new Map();

function openRoom(code, options) {
  const room = { timer: undefined };
  room.table = new Table(options, {
    began: () => {
      let last = performance.now();
      room.timer = setInterval(() => {
        const now = performance.now();
        room.table.advance(now - last);
        last = now;
      }, TICK_MS);
    },
    ticked: (arena) => {
      if (arena.tick % FRAME_EVERY === 0) io.to(code).emit("frame", arena.frame());
    },
    ended: (arena) => {
      clearInterval(room.timer);
      io.to(code).emit("result", { standings: arena.standings() });
    },
  });
  rooms.set(code, room);
  return room;
}

io.of("/").adapter.on("delete-room", (code) => {
  const room = rooms.get(code);
  clearInterval(room?.timer);
  room?.table.close();
  rooms.delete(code);
});

// As Socket.IO's guide to memory advises.
io.engine.on("connection", (connection) => {
  connection.request = null;
});

io.on("connection", (socket) => {
  const { code, watch, ...options } = socket.handshake.auth;
  const { table } = rooms.get(code) ?? openRoom(code, options);
  const figure = watch ? null : { ...BLANK_FIGURE };
  socket.join(code);
  socket.emit("welcome", { seat: figure ? table.sit(figure) : null });
  socket.on("ready", () => table.ready(figure));
  socket.on("act", (input) => {
    const refusal = table.act(figure, input);
    if (refusal) socket.emit("error", { code: refusal });
  });
});

http.listen(Number(process.argv[2]), "127.0.0.1");
