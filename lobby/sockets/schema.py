"""Which messages each socket carries in each direction, and their JSON Schema."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, get_args

import msgspec
from msgspec import Struct

from games.core import protocol
from lobby.events.summary import EventSummary
from lobby.sockets.event import Presence, You
from lobby.sockets.hall import HallMessage
from lobby.sockets.inbox import InboxMessage
from lobby.sockets.queue import Matched, Waiting

ON_ANY_SOCKET = (protocol.Notice, protocol.Pong, protocol.Error)
MESSAGES: Mapping[str, Sequence[type[Struct]]] = {
    "room_client": (*get_args(protocol.Request), protocol.Ping),
    "room_server": (
        protocol.Welcome,
        protocol.Room,
        protocol.TurnFrame,
        protocol.TickFrame,
        protocol.MatchResult,
        protocol.Said,
        protocol.Outage,
        *ON_ANY_SOCKET,
    ),
    "event_client": (protocol.Ping,),
    "event_server": (EventSummary, You, Matched, Presence, *ON_ANY_SOCKET),
    "hall_client": (protocol.Ping,),
    "hall_server": (HallMessage, *ON_ANY_SOCKET),
    "inbox_client": (protocol.Ping,),
    "inbox_server": (InboxMessage, *ON_ANY_SOCKET),
    "queue_client": (protocol.AddBot, protocol.Ping),
    "queue_server": (Waiting, Matched, *ON_ANY_SOCKET),
}


@cache
def schema() -> dict[str, Any]:
    """Each struct is converted alone, as msgspec refuses a union of two frames with one tag."""
    structs = list(dict.fromkeys(struct for each in MESSAGES.values() for struct in each))
    references, definitions = msgspec.json.schema_components(structs)
    reference = dict(zip(structs, references, strict=True))
    directions = {
        name: {"oneOf": [reference[struct] for struct in messages]}
        for name, messages in MESSAGES.items()
    }
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"Playhall's socket messages, protocol {protocol.PROTOCOL}",
        "anyOf": [{"$ref": f"#/$defs/{name}"} for name in directions],
        "$defs": directions | definitions,
    }
