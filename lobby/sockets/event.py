"""Events' sockets. In each process, one task reads each event for all who follow it."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from django.db.models import Count, Q
from msgspec import Struct
from msgspec.structs import replace

from games.core.messages import Message
from games.core.protocol import MAX_FRAME_BYTES, CloseCode, Error, encode
from games.net.consumer import SocketConsumer
from games.net.tasks import keep_running, now_ms, per_loop, wait_and_clear
from lobby.cluster import heartbeats
from lobby.events.summary import EventRecord, MemberRow, Status, members_of
from lobby.models import Event, Pairing, Seat, User
from lobby.models.events import IN_EVENT
from lobby.sockets.database import in_database
from lobby.sockets.queue import Matched

POLL_EVERY_SECONDS = 0.2
MIN_PAUSE_SECONDS = 0.05  # Those who arrive during the pause share one extra query.
# A large event changes all the time and is long to send. Each takes at most this many bytes a
# millisecond, and a tenth of the time to be read, unless a round starts or the event is paused.
BYTES_A_MS = 4000
REST_FACTOR = 10


class You(Struct, tag="you"):
    name: str | None
    status: Status | None  # It is None for somebody who is not a member.
    hosts: bool


class Presence(Struct, tag="presence"):
    """Only hosts are sent it."""

    online: Sequence[str]  # These members have a page or a socket open on the site.
    removed: Sequence[str]


class EventConsumer(SocketConsumer):
    def __init__(self, event: int, user: User | None, *, brief: bool) -> None:
        super().__init__()
        self.event = event
        self.user = user.pk if user else None
        self.name = user.username if user else None
        self.may_step_in = bool(user and user.is_staff and user.has_perm("lobby.change_event"))
        self.brief = brief  # If true, `event` holds only the latest round.
        self._last_sent: dict[str, object] = {}

    async def connect(self) -> None:
        local_events().enter(self)

    async def disconnect(self, code: int) -> None:
        local_events().exit(self)

    def update(self, feed: "Feed") -> None:
        member = feed.members.get(self.user)
        hosts = self.may_step_in or self.user in feed.hosts
        matched = feed.rooms.get(self.user) if member and member.status == "active" else None
        if self.brief:  # A page should not have to take a long message before it can leave.
            self._send_if_new("matched", matched)
        self._send_if_new("event", feed.brief if self.brief else feed.whole)
        self._send_if_new("you", You(self.name, member.status if member else None, hosts))
        self._send_if_new("matched", matched)
        self._send_if_new("presence", feed.presence if hosts else None)

    def _send_if_new(self, kind: str, message: Struct | str | None) -> None:
        if message is not None and message != self._last_sent.get(kind):
            self.deliver(message if isinstance(message, str) else encode(message))
        self._last_sent[kind] = message


@dataclass
class Feed:
    """What this process last read of one event."""

    sockets: set[EventConsumer] = field(default_factory=set)
    members: Mapping[int | None, MemberRow] = field(default_factory=dict)  # The keys are users.
    hosts: Sequence[int] = ()
    rooms: Mapping[int | None, Matched] = field(default_factory=dict)  # The keys are users.
    presence: Presence | None = None
    whole: str = ""
    brief: str = ""
    _read_version: object = None
    _shown_version: object = None
    _shown_headline: object = None
    _rest_until: int = 0

    def refresh(self, event: Event, version: object, online: heartbeats.Online) -> None:
        if version != self._read_version:
            self._read_people(event)
            self._read_version = version
        headline = event.rounds_started, event.controls.pause, event.finished_at
        is_due = headline != self._shown_headline or now_ms() >= self._rest_until
        if version != self._shown_version and is_due:
            self._read_summary(event)
            self._shown_version, self._shown_headline = version, headline
        connected = [member for user, member in self.members.items() if user in online.users]
        self.presence = Presence(
            [member.name for member in connected if member.status in IN_EVENT],
            [member.name for member in self.members.values() if member.status == "removed"],
        )

    def _read_people(self, event: Event) -> None:
        self.members = {member.user: member for member in members_of(event).values() if member.user}
        self.hosts = list(filter(None, event.host_ids()))
        unended = event.pairings.exclude(stage="ended").values("room")
        seats = Seat.objects.filter(room__in=unended, out=False).select_related("room")
        self.rooms = {seat.user_id: Matched.to(seat.room) for seat in seats}

    def _read_summary(self, event: Event) -> None:
        began = now_ms()
        summary = EventRecord(event).summary()
        self.whole = encode(summary)
        self.brief = encode(replace(summary, rounds=summary.rounds[-1:]))
        if len(self.whole.encode()) > MAX_FRAME_BYTES:
            self.whole = self.brief
        size = sum(len(self.brief if each.brief else self.whole) for each in list(self.sockets))
        self._rest_until = began + max(REST_FACTOR * (now_ms() - began), size // BYTES_A_MS)


class EventFeeds:
    def __init__(self) -> None:
        self._feeds: dict[int, Feed] = {}
        self._newcomer = asyncio.Event()
        self._task = keep_running(self._refresh)

    def enter(self, socket: EventConsumer) -> None:
        self._feeds.setdefault(socket.event, Feed()).sockets.add(socket)
        self._newcomer.set()

    def exit(self, socket: EventConsumer) -> None:
        sockets = self._feeds[socket.event].sockets
        sockets.remove(socket)
        if not sockets:
            del self._feeds[socket.event]

    async def _refresh(self) -> None:
        await wait_and_clear(self._newcomer, POLL_EVERY_SECONDS if self._feeds else None)
        feeds = dict(self._feeds)
        # Whoever comes during the query waits for the next, which will see what they just did.
        sockets = {pk: list(feed.sockets) for pk, feed in feeds.items()}
        existing = await _read(feeds)
        for pk, feed in feeds.items():
            for socket in sockets[pk]:
                if pk in existing:
                    socket.update(feed)
                else:
                    socket.turn_away(Error.of(Message.NO_SUCH_EVENT), CloseCode.NO_SUCH_ROOM)
        await asyncio.sleep(MIN_PAUSE_SECONDS)


@in_database
def _read(feeds: Mapping[int, Feed]) -> set[int]:
    """Workers change pairings and seats without the event's version, so those are counted too."""
    events = Event.objects.in_bulk(feeds)
    unended = Pairing.objects.filter(event__in=events, stage__in=["waiting", "playing"])
    counts = unended.values_list("event").annotate(
        rooms=Count("pk", distinct=True),
        waiting=Count("pk", filter=Q(stage="waiting"), distinct=True),
        seated=Count("room__seats", filter=Q(room__seats__out=False)),
    )
    progress = {event: rest for event, *rest in counts}
    online = heartbeats.online()
    for pk, event in events.items():
        feeds[pk].refresh(event, (event.version, progress.get(pk)), online)
    return set(events)


local_events = per_loop(EventFeeds)
