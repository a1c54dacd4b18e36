"""Events that are run through the host's controls, for tests that need no server."""

from django.utils import timezone

from lobby.events import members, outcomes, rounds
from lobby.events.creating import EventRequest, create_event
from lobby.models import Event, Member, Pairing, User
from tests.lobby.people import play


def account(name):
    return User.objects.filter(username=name).first() or User.objects.create_user(name)


def new_event(*names, host="Host", **fields):
    fields = {"title": "Friday", "format": "swiss", "game": "reversi", **fields}
    event = create_event(account(host), EventRequest(**fields))
    for name in names:
        members.join(event, account(name))
    return event


def start_round(event, **fields):
    rounds.start_round(event, rounds.RoundRequest(**fields))
    return list(event.pairings.filter(round=event.rounds_started))


def end(pairing, absent=()):
    """Ends a room as its worker would. Names that come earlier in the alphabet rank better."""
    room = pairing.room
    came = [seat.user for seat in room.seats.all() if seat.name not in absent]
    match = None
    if len(came) > 1:
        outcomes.follow_rooms(playing={room.pk: [user.pk for user in came]}, closed={})
        ranks = [sorted(user.username for user in came).index(user.username) + 1 for user in came]
        rated = room.policy.rated
        match = play(
            *came, ranks=ranks, game=room.game, room=room, private=room.private, rated=rated
        )
        outcomes.score_matches([match.id])
    room.closed_at = timezone.now()
    room.save()
    outcomes.follow_rooms(playing={}, closed={room.pk: [user.pk for user in came]})
    return match


def play_round(event, absent=(), **fields):
    return [end(pairing, absent) for pairing in start_round(event, **fields)]


def large_event(size, round_count, code="BGBGBG"):
    """Stores an event directly, as pairing it would be slow. Its members are new accounts."""
    event = Event.objects.create(
        code=code, title="Open", format="swiss", game="reversi", rounds_started=round_count
    )
    names = [f"{code.lower()} {number}" for number in range(size)]
    users = User.objects.bulk_create(User(username=name, key=name) for name in names)
    joined = Member.objects.bulk_create(Member(event=event, user=u, paired=True) for u in users)
    first, second = ([member.pk for member in joined[half::2]] for half in (0, 1))
    for number in range(1, round_count + 1):
        event.rounds.create(number=number, game="reversi")
        pairs = zip(first, second[number:] + second[:number], strict=True)
        Pairing.objects.bulk_create(
            Pairing(
                event=event,
                round=number,
                number=room,
                members=pair,
                stage="ended",
                ranks=[[1, 2], [2, 1], [1, 1]][room * number % 3],
            )
            for room, pair in enumerate(pairs, 1)
        )
    return event
