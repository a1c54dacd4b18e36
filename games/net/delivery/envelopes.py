"""What relays and workers send each other over the channel layer."""

from collections.abc import Sequence

import msgspec

from games.core.room.commands import Ask, Enter, Exit, Input, Quiet
from games.core.room.effects import Broadcast, DirectDelivery, Packed
from games.core.room.records import CommandOffset

WORKERS = "workers"  # Every worker is in this group.

RelayedCommand = Enter | Exit | Quiet | Ask | Input


def room_group(code: str) -> str:
    return f"room.{code}"


class Batch(Packed):
    """Commands for one room, numbered from `first`. An empty batch only asks for an `Ack`."""

    room: str
    epoch: int
    session: int
    first: int
    commands: Sequence[RelayedCommand]


class Batches(Packed):
    """A relay's batches for one worker, or for all workers if it is looking for their rooms.

    One with no batches shows the workers that people can reach them, and each worker answers it.
    """

    relay: str
    batches: Sequence[Batch]


class RoomsReleased(Packed):
    """A worker that is stopping tells the others that some or all of its rooms are free."""


class GroupMessage(Packed):
    room: str
    epoch: int
    number: int  # It counts the broadcasts so far that were not replaceable.
    broadcast: Broadcast


class DirectMessage(Packed):
    """An envelope for one relay, with deliveries for single sockets."""

    room: str
    epoch: int
    number: int
    deliveries: list[DirectDelivery]


class Ack(Packed):
    """Tells a relay how many of its commands are confirmed, and how many messages were sent."""

    room: str
    epoch: int
    session: int
    confirmed: int
    group_messages: int
    direct_messages: int
    earlier: CommandOffset | None = None  # In a new session, this is how far the last one got.


class Acks(Packed):
    worker: str
    acks: Sequence[Ack]


class NoSuchRoom(Packed):
    room: str


ToWorker = Batches | RoomsReleased
ToRelay = GroupMessage | DirectMessage | Acks | NoSuchRoom
Envelope = ToWorker | ToRelay

# Only envelopes that leave the process are packed.
pack = msgspec.msgpack.Encoder().encode
unpack = msgspec.msgpack.Decoder(list[Envelope]).decode
