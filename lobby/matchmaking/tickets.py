"""The queues. Their tickets are in the database, so every process serves the same ones."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from itertools import islice
from typing import Any, NamedTuple, cast

from django.conf import settings
from django.db import transaction
from django.db.models import Count, F, Q, QuerySet
from django.dispatch import receiver
from django.utils import timezone

from games import Game, Level, TickGame, registry
from games.core.match.journal import Player
from games.core.messages import Message
from games.core.protocol import RefusedError
from games.core.room.commands import UnseatUser
from games.core.room.policy import ARRIVAL_MS, RoomPolicy
from lobby.matchmaking.pairing import Entrant, pair
from lobby.models import PlayerStats, Room, Seat, Ticket, User
from lobby.models.keys import among
from lobby.models.prepared import Parameter, PreparedQuery
from lobby.models.stats import FIRST_RATING
from lobby.rooms import creating, limits, policies
from lobby.rooms.signals import rooms_changed

HELD_FOR = timedelta(seconds=6)  # A ticket waits this long after its socket's last heartbeat.
KEPT_FOR = timedelta(seconds=60)  # A place outlasts a restart, or a match that was called off.
ROOMS_AT_A_TIME = 100  # A longer transaction would hold up the matches in play.

MADE_BY_QUEUE = Q(stored_policy__origin="queue")
BETWEEN_MATCHES = Q(stored_policy__reserved=True, started=False) | Q(phase="finished")


class Arrival(NamedTuple):
    user: int
    game: str
    socket: str


class Holder(NamedTuple):
    """What matching needs of a ticket. A round reads them all, and models would be too slow."""

    since: datetime
    user: int
    name: str
    is_guest: bool
    rating: int


def check_may_queue(user: User) -> None:
    """The queue's rooms have no owner, so the limit on one person's rooms counts seats there."""
    if len(_matches_from_queue(user.pk)) >= settings.PLAYHALL_MAX_ROOMS_PER_USER:
        raise RefusedError(Message.USER_MATCH_LIMIT)


@PreparedQuery
def _matches_from_queue(user: Parameter) -> QuerySet[Room, Any]:
    rooms = Room.objects.playable().filter(MADE_BY_QUEUE, seats__user=user)
    return rooms.exclude(BETWEEN_MATCHES).values_list("pk")


def seats_on_entry(user: User, room: Room) -> bool:
    """Return True if the queue sent the user to this room, which should then seat them."""
    if not _ticket_to(room.pk, user.pk):
        return False
    if seated := room.phase == "playing" and room.seats.filter(user=user).exists():
        # They sit there already, so no change of seats will use the ticket up.
        room.tickets.filter(user=user).delete()
    return not seated


@PreparedQuery
def _ticket_to(room: Parameter, user: Parameter) -> QuerySet[Ticket]:
    return Ticket.objects.filter(room=room, user=user)


def enter(arrivals: Sequence[Arrival]) -> None:
    """A user has one ticket. A newer socket takes it over, and with it the place in that queue."""
    now, newest = timezone.now(), {each.user: each for each in arrivals}
    # An account may have been deleted, or its socket may have entered already.
    rows = User.objects.filter(among(newest)).order_by("pk").values_list("pk", "ticket__socket")
    entering = {user: newest[user] for user, socket in rows if socket != newest[user].socket}
    theirs = among(entering, "user")
    stats = PlayerStats.objects.filter(theirs).values_list("user", "game", "rating")
    ratings = {(user, game): rating for user, game, rating in stats}
    kept = Ticket.objects.filter(theirs, room=None, seen_at__gt=now - KEPT_FOR)
    since = {(user, game): time for user, game, time in kept.values_list("user", "game", "since")}
    # Nobody is to wait for them in a room that the queue made earlier.
    earlier = Room.objects.open().filter(MADE_BY_QUEUE, BETWEEN_MATCHES)
    for seat in Seat.objects.filter(theirs, room__in=earlier).select_related("room"):
        seat.room.send(UnseatUser(cast(int, seat.user_id), unless_playing=True))
    # Those who enter together keep their order.
    arrived = {each: now + timedelta(microseconds=place) for place, each in enumerate(arrivals)}
    Ticket.objects.bulk_create(
        (
            Ticket(
                user_id=user,
                game=each.game,
                rating=ratings.get((user, each.game), FIRST_RATING),
                since=since.get((user, each.game), arrived[each]),
                socket=each.socket,
                seen_at=now,
            )
            for user, each in entering.items()
        ),
        update_conflicts=True,
        unique_fields=["user"],
        update_fields=["game", "rating", "since", "socket", "seen_at", "room"],
    )


def leave(sockets: Collection[str]) -> None:
    held_by(sockets).filter(room=None).delete()
    held_by(sockets).update(socket="")


def keep_alive(sockets: Collection[str]) -> None:
    now = timezone.now()
    held_by(sockets).filter(seen_at__lt=now - HELD_FOR / 3).update(seen_at=now)


def held_by(sockets: Collection[str]) -> QuerySet[Ticket]:
    return Ticket.objects.filter(among(sockets, "socket", "text"))


def waiting(game: str) -> QuerySet[Ticket]:
    tickets = Ticket.objects.filter(game=game, room=None, user__is_active=True).exclude(socket="")
    return tickets.filter(seen_at__gt=timezone.now() - HELD_FOR)


def match_up(game: str) -> bool:
    """Give rooms to those who should play now. False if some must wait for a room to free up."""
    rules = registry.installed()[game].rules
    with transaction.atomic():
        locked = waiting(game).order_by("pk").select_for_update(of=["self"])
        rows = locked.values_list("since", "user", "user__username", "user__is_guest", "rating")
        if not (queue := sorted(map(Holder._make, rows))):
            return True
        if issubclass(rules, TickGame) and rules.drop_in:
            most = ROOMS_AT_A_TIME * registry.capacity(rules, rules.queue_options)
            return _drop_in(rules, [each.user for each in queue[:most]])
        return _open_rooms(rules, queue)


def take_a_bot(socket: str, level: Level, address: str) -> None:
    with transaction.atomic():
        if ticket := Ticket.objects.filter(socket=socket, room=None).select_for_update().first():
            room = creating.play_the_computer(ticket.user, ticket.game, level, address)
            _send_to({ticket.user_id: room})


@receiver(rooms_changed)
def follow_rooms(
    playing: Mapping[int, Collection[int]],
    closed: Mapping[int, Collection[int] | None],
    **rest: object,
) -> None:
    """A ticket is used up when its user plays or its room closes, unless the user is blameless."""
    tickets = Ticket.objects.filter(room__in=[*playing, *closed]).order_by("pk").select_for_update()
    used, returned = [], []
    for pk, room, user in tickets.values_list("pk", "room", "user"):
        if user in (closed.get(room) or ()):
            returned.append(pk)
        elif room in closed or user in playing[room]:
            used.append(pk)
    # A returned ticket keeps its `since`, which puts it at the front of the queue.
    Ticket.objects.filter(pk__in=returned).update(room=None, seen_at=timezone.now())
    Ticket.objects.filter(pk__in=used).delete()


def expire_tickets() -> None:
    Ticket.objects.filter(seen_at__lt=timezone.now() - KEPT_FOR).delete()


def _open_rooms(rules: type[Game], queue: Sequence[Holder]) -> bool:
    now, options = timezone.now(), rules.with_defaults(rules.queue_options)
    entrants = [
        Entrant(each.user, each.rating, (now - each.since).total_seconds()) for each in queue
    ]
    full = creating.preferred_player_count(rules, options)
    by_user = {each.user: each for each in queue}
    groups = [
        [by_user[entrant.user] for entrant in group]
        for group in islice(pair(entrants, max(2, rules.players[0]), full), ROOMS_AT_A_TIME)
    ]
    if groups:
        limits.lock_room_count()
    free = max(0, limits.free_rooms())
    plans = [
        (_policy_for(rules, group), [Player(each.name, each.user) for each in group])
        for group in groups[:free]
    ]
    rooms = creating.create_seated_rooms(plans, private=False, game=rules.slug, options=options)
    placed = zip(rooms, groups, strict=False)
    _send_to({each.user: room for room, group in placed for each in group})
    return free >= max(1, len(groups))


def _policy_for(rules: type[Game], group: Sequence[Holder]) -> RoomPolicy:
    has_guest = any(each.is_guest for each in group)
    has_rivals = len(group) > 1 and rules.team_count != 1
    return policies.for_queue_match("guest" if has_guest else None if has_rivals else "alone")


def _drop_in(rules: type[Game], users: Sequence[int]) -> bool:
    """Send each user to the fullest room that has space, counting those on their way to it."""
    space = _space_in_drop_in_rooms(rules)
    bars = Room.barred.through.objects.filter(among(users, "user"))
    barred, rooms = set(bars.values_list("room", "user")), {}
    with suppress(RefusedError):  # Every room is in use.
        for user in users:
            room = next((each for each in space if (each.pk, user) not in barred), None)
            rooms[user] = room = room or creating.create_room(
                None, rules.slug, rules.queue_options, private=False, policy=policies.QUEUE_DROP_IN
            )
            space[room] = space.get(room, room.capacity) - 1
            if not space[room]:
                del space[room]
    _send_to(rooms)
    return len(rooms) == len(users)


def _space_in_drop_in_rooms(rules: type[Game]) -> dict[Room, int]:
    """Return the free seats of each room that has any, the fullest room first."""
    lately = timezone.now() - timedelta(milliseconds=ARRIVAL_MS)
    on_their_way = Q(tickets__matched_at__gt=lately)
    rooms = (
        Room.objects.listed()
        .filter(game=rules.slug, locked=False, held=False)
        .annotate(expected=F("players") + Count("tickets", filter=on_their_way))
        .filter(Q(expected__gt=0) | Q(MADE_BY_QUEUE, created_at__gt=lately))
        .order_by("-expected", "pk")
    )
    return {room: free for room in rooms if (free := room.capacity - room.expected) > 0}  # type: ignore[attr-defined]


def _send_to(rooms: Mapping[int, Room]) -> None:
    """Write each user's room on their ticket. An upsert does that in one query."""
    tickets = list(Ticket.objects.filter(among(rooms, "user")))
    for ticket in tickets:
        ticket.room, ticket.matched_at = rooms[ticket.user_id], timezone.now()
    Ticket.objects.bulk_create(
        tickets, update_conflicts=True, unique_fields=["pk"], update_fields=["room", "matched_at"]
    )
