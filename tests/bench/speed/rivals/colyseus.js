// The arena on Colyseus: state in schemas, a simulation at 60 a second and patches at 20.

import { defineRoom, defineServer, Room } from "@colyseus/core";
import { schema, t } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { BLANK_FIGURE, Table, TICK_MS } from "./arena.js";

// ../colyseus.py reads patches by the order and the widths of these fields.
const Figure = schema({
  x: t.uint16(),
  y: t.uint16(),
  heading: t.uint8(),
  boost: t.uint16(),
  score: t.uint16(),
  seq: t.uint32(),
  steered: t.uint16(),
});
const Pickup = schema({ x: t.uint16(), y: t.uint16(), kind: t.uint8() });
const State = schema({
  tick: t.uint16(),
  secondsLeft: t.uint8(),
  figures: t.map(Figure),
  pickups: t.map(Pickup),
});

class ArenaRoom extends Room {
  state = new State();
  patchRate = 50;
  maxMessagesPerSecond = 100;

  messages = {
    ready: (client) => this.table.ready(client.userData),
    act: (client, input) => {
      const code = this.table.act(client.userData, input);
      if (code) client.send("error", { code });
    },
  };

  onCreate(options) {
    const { state } = this;
    this.table = new Table(options, {
      placed: ({ id, x, y, kind }) => state.pickups.set(id, new Pickup({ x, y, kind })),
      removed: ({ id }) => state.pickups.delete(id),
      ticked: (arena) => {
        state.tick = arena.tick;
        state.secondsLeft = arena.secondsLeft;
      },
      ended: (arena) => {
        state.pickups.clear();
        this.broadcast("result", { standings: arena.standings() }, { afterNextPatch: true });
      },
    });
    this.setTimestep((elapsedMs) => this.table.advance(elapsedMs), TICK_MS);
  }

  onJoin(client, options) {
    if (options.watch) return;
    client.userData = new Figure(BLANK_FIGURE);
    this.table.sit(client.userData);
    this.state.figures.set(client.sessionId, client.userData);
  }

  onDispose() {
    this.table.close();
  }
}

const server = defineServer({
  transport: new WebSocketTransport(),
  rooms: { arena: defineRoom(ArenaRoom) },
  greet: false,
});
await server.listen(Number(process.argv[2]), "127.0.0.1");
