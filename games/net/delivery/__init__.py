"""The protocol between a relay and the worker that runs a room. Neither end does any I/O.

The channel layer may lose any envelope, and a room may move to another worker at any time. The two
ends, `RelaySession` and `WorkerSessions`, make up for that by these rules:

1. Every envelope carries the epoch of the room's lease. One from an older epoch is ignored.
2. The relay numbers its commands, and repeats them until an `Ack` confirms them. The worker takes
   each number once and in order, and confirms a command only when its effects are committed.
3. The worker numbers its messages. When the relay sees a gap, in the messages or in an `Ack`, it
   sends `Enter` again for each of its sockets, and the table answers with snapshots.
4. A relay that does not know a room's worker sends an empty `Batch` to all workers. The one that
   has the room answers with an `Ack`, which starts a new session unless it knows this relay.
5. In a new session the relay enters all its sockets afresh, says which are `Quiet`, and then sends
   those unconfirmed commands that say `survives_takeover`.
6. When the worker commits the effects of a request that is not `idempotent`, it stores how many
   commands it has taken. The next session's first `Ack` has that offset, so the relay skips them.
7. A quiet relay sends an empty `Batch` as a heartbeat. A worker that hears nothing for
   `SILENCE_MS` takes the relay's sockets for closed. A relay that gets no `Ack` for
   `OUTAGE_AFTER_MS` tells its sockets of an outage.
"""
