"""The queues. Their tickets are in the database, so every process serves the same ones."""

from collections.abc import Collection, Mapping, Sequence
from datetime import timedelta
from itertools import islice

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
from lobby.models import PlayerStats, Room, Ticket, User
from lobby.models.rooms import RoomQuerySet
from lobby.models.stats import FIRST_RATING
from lobby.rooms import creating, limits, policies
from lobby.rooms.signals import rooms_changed

HELD_FOR = timedelta(seconds=6)  # A ticket waits this long after its socket's last heartbeat.
KEPT_FOR = timedelta(seconds=60)  # A place outlasts a restart, or a match that was called off.
ROOMS_AT_A_TIME = 25  # A longer transaction would hold up the matches in play.

MADE_BY_QUEUE = Q(stored_policy__origin="queue")
BETWEEN_MATCHES = Q(stored_policy__reserved=True, started=False) | Q(phase="finished")


def check_may_queue(user: User) -> None:
    """The queue's rooms have no owner, so the limit on one person's rooms counts seats there."""
    playing_in = _queue_rooms_of(user.pk).playable().exclude(BETWEEN_MATCHES)
    if playing_in.count() >= settings.PLAYHALL_MAX_ROOMS_PER_USER:
        raise RefusedError(Message.USER_MATCH_LIMIT)


def seats_on_entry(user: User, room: Room) -> bool:
    """Return True if the queue sent the user to this room, which should then seat them."""
    tickets = room.tickets.filter(user=user)
    if not tickets.exists():
        return False
    if seated := room.phase == "playing" and room.seats.filter(user=user).exists():
        tickets.delete()  # They sit there already, so no change of seats will use the ticket up.
    return not seated


def enter(user: int, game: str, socket: str) -> None:
    """A user has one ticket. A newer socket takes it over, and with it the place in that queue."""
    now = timezone.now()
    if not User.objects.filter(pk=user).exclude(ticket__socket=socket).exists():
        return  # The account has been deleted, or this socket has entered already.
    stats = PlayerStats.objects.filter(user=user, game=game).first()
    kept = Ticket.objects.filter(
        user=user, game=game, room=None, seen_at__gt=now - KEPT_FOR
    ).first()
    # Nobody is to wait for them in a room that the queue made earlier.
    for room in _queue_rooms_of(user).filter(BETWEEN_MATCHES):
        room.send(UnseatUser(user, unless_playing=True))
    Ticket.objects.update_or_create(
        user_id=user,
        defaults={
            "game": game,
            "rating": stats.rating if stats else FIRST_RATING,
            "since": kept.since if kept else now,
            "socket": socket,
            "seen_at": now,
            "room": None,
        },
    )


def leave(sockets: Collection[str]) -> None:
    Ticket.objects.filter(socket__in=sockets, room=None).delete()
    Ticket.objects.filter(socket__in=sockets).update(socket="")


def keep_alive(sockets: Collection[str]) -> None:
    now = timezone.now()
    Ticket.objects.filter(socket__in=sockets, seen_at__lt=now - HELD_FOR / 3).update(seen_at=now)


def waiting(game: str) -> QuerySet[Ticket]:
    tickets = Ticket.objects.filter(game=game, room=None, user__is_active=True).exclude(socket="")
    return tickets.filter(seen_at__gt=timezone.now() - HELD_FOR)


def match_up(game: str) -> bool:
    """Give rooms to those who should play now. False if some must wait for a room to free up."""
    rules = registry.installed()[game].rules
    with transaction.atomic():
        locked = waiting(game).select_related("user").select_for_update(of=["self"])
        tickets = sorted(locked.order_by("pk"), key=lambda ticket: ticket.since)
        if issubclass(rules, TickGame) and rules.drop_in:
            return all(_drop_in(rules, ticket) for ticket in tickets[:ROOMS_AT_A_TIME])
        if limits.site_is_full():
            return False
        now, by_user = timezone.now(), {ticket.user_id: ticket for ticket in tickets}
        queue = [Entrant(t.user_id, t.rating, (now - t.since).total_seconds()) for t in tickets]
        full = creating.preferred_player_count(rules, rules.with_defaults(rules.queue_options))
        for group in islice(pair(queue, max(2, rules.players[0]), full), ROOMS_AT_A_TIME):
            if not _open_room(rules, [by_user[entrant.user] for entrant in group]):
                return False
    return True


def take_a_bot(socket: str, level: Level, address: str) -> None:
    with transaction.atomic():
        if ticket := Ticket.objects.filter(socket=socket, room=None).select_for_update().first():
            room = creating.play_the_computer(ticket.user, ticket.game, level, address)
            _send_to(room, [ticket])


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


def _queue_rooms_of(user: int) -> RoomQuerySet:
    return Room.objects.open().filter(MADE_BY_QUEUE, seats__user=user)


def _new_room(rules: type[Game], policy: RoomPolicy) -> Room | None:
    """Return None if every room is in use."""
    try:
        return creating.create_room(
            None, rules.slug, rules.queue_options, private=False, policy=policy
        )
    except RefusedError:
        return None


def _open_room(rules: type[Game], tickets: Sequence[Ticket]) -> bool:
    has_guest = any(ticket.user.is_guest for ticket in tickets)
    has_rivals = len(tickets) > 1 and rules.team_count != 1
    policy = policies.for_queue_match("guest" if has_guest else None if has_rivals else "alone")
    if room := _new_room(rules, policy):
        creating.seat_in_advance(
            room, [Player(each.user.username, each.user_id) for each in tickets]
        )
        _send_to(room, tickets)
    return room is not None


def _drop_in(rules: type[Game], ticket: Ticket) -> bool:
    """Send the user to the fullest room that has space, counting those on their way to it."""
    lately = timezone.now() - timedelta(milliseconds=ARRIVAL_MS)
    on_their_way = Q(tickets__matched_at__gt=lately)
    candidates = (
        Room.objects.listed()
        .filter(game=rules.slug, locked=False, held=False)
        .exclude(barred=ticket.user_id)
        .annotate(expected=F("players") + Count("tickets", filter=on_their_way))
        .filter(Q(expected__gt=0) | Q(MADE_BY_QUEUE, created_at__gt=lately))
        .order_by("-expected", "pk")
    )
    room = next((r for r in candidates if r.expected < r.capacity), None)  # type: ignore[attr-defined]
    if room := room or _new_room(rules, policies.QUEUE_DROP_IN):
        _send_to(room, [ticket])
    return room is not None


def _send_to(room: Room, tickets: Sequence[Ticket]) -> None:
    chosen = Ticket.objects.filter(pk__in=[ticket.pk for ticket in tickets])
    chosen.update(room=room, matched_at=timezone.now())
