"""What relays and workers send each other. Any of it may be lost, so all of it is numbered."""

from collections.abc import Sequence
from typing import Any

import msgspec

from games.core.room.effects import Broadcast, Command, CommandOffset, Message, Private

WORKERS = "workers"  # the group of all of them
HEARTBEAT_MS = 2000  # how often a quiet relay shows that it is alive
SILENCE_MS = 10_000  # after which a worker takes a relay's sockets for closed


def room_group(code: str) -> str:
    return f"room.{code}"


class Batch(Message):
    """Commands for one room, numbered from `first`. An empty one only asks for a receipt."""

    room: str
    epoch: int
    line: int
    first: int
    commands: Sequence[Command]


class Batches(Message):
    """From a relay to a worker, or to all of them when it does not know whose a room is.

    One without batches shows all workers that people can reach them, and each answers it.
    """

    relay: str
    batches: Sequence[Batch]


class Vacancy(Message):
    """From a worker that has given up its rooms, to the others."""


class GroupMessage(Message):
    """To a room's group, and so only what a stranger may see."""

    room: str
    epoch: int
    number: int  # counts the broadcasts that are not passing, this one included
    broadcast: Broadcast


class DirectMessage(Message):
    """To one relay, for single sockets."""

    room: str
    epoch: int
    number: int
    contents: list[Private]


class Ack(Message):
    """Where a relay stands with a room."""

    room: str
    epoch: int
    line: int  # a new one means that the table knows none of this relay's sockets
    confirmed: int  # commands carried out and stored
    bulletins: int
    letters: int
    earlier: CommandOffset | None = None  # how far its last line had got, if this one is new


class Acks(Message):
    worker: str
    receipts: Sequence[Ack]


class NoSuchRoom(Message):
    room: str


ToWorker = Batches | Vacancy
ToRelay = GroupMessage | DirectMessage | Acks | NoSuchRoom

_encoder = msgspec.msgpack.Encoder()
_to_worker: msgspec.msgpack.Decoder[ToWorker] = msgspec.msgpack.Decoder(ToWorker)
_to_relay: msgspec.msgpack.Decoder[ToRelay] = msgspec.msgpack.Decoder(ToRelay)


def seal(post: ToWorker | ToRelay) -> dict[str, Any]:
    return {"type": "post", "data": _encoder.encode(post)}


def open_at_worker(message: dict[str, Any]) -> ToWorker:
    return _to_worker.decode(message["data"])


def open_at_relay(message: dict[str, Any]) -> ToRelay:
    return _to_relay.decode(message["data"])
