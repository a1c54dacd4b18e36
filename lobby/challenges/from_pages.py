"""What the form does beyond the API: the same people have only one challenge at a time."""

import secrets
from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from django.db import transaction

from games.core.messages import Message
from games.core.protocol import RefusedError
from games.core.room.commands import AcceptChallenge, EndChallenge
from lobby.challenges import answering
from lobby.challenges.sending import find_players, send_challenge
from lobby.models import Room, User
from lobby.rooms import creating, limits

First = Literal["me", "them", "random"]


class Sent(NamedTuple):
    room: Room
    needs_answer: bool = False  # If true, it is a rival's challenge, which came first and differs.


@transaction.atomic
def challenge_rivals(
    user: User,
    game: str,
    options: Mapping[str, object],
    rivals: Sequence[str],
    first: First,
    *,
    rated: bool,
    private: bool,
    address: str,
) -> Sent:
    """Two who challenge each other at once must not each wait in a room of their own."""
    if not rivals:
        raise RefusedError(Message.NOBODY_NAMED)
    answering.check_is_free(user)
    rules = creating.rules_named(game)
    chosen = creating.choose_options(rules, options)
    names = _in_seat_order([user.username, *rivals], first, rules.team_count)
    players = [player.pk for player in find_players(user, rules, chosen, names)]

    limits.lock_room_count()
    # A room with a command waiting has just been answered.
    earlier = Room.objects.challenges().filter(owner__in=players, seats__user=user, commands=None)
    for room in earlier.order_by("-pk"):
        seated = list(room.seats.values_list("user", flat=True))
        if set(seated) != set(players):
            continue
        if room.owner == user:
            room.send(EndChallenge(user.pk))
            continue
        terms = (room.game, room.options, room.policy.rated, room.private)
        in_order = seated == players or (first == "random" and not rules.team_count)
        is_same = terms == (rules.slug, chosen, rated, private) and not room.policy.position_seats
        if agrees := in_order and is_same:
            room.send(AcceptChallenge(user.pk))
        return Sent(room, needs_answer=not agrees)
    return Sent(
        send_challenge(user, game, chosen, names, rated=rated, private=private, address=address)
    )


def _in_seat_order(names: list[str], first: First, teams: int) -> list[str]:
    """Partners stay together, as the list is turned and not shuffled.

    If teams differ in size, the first seat belongs to a largest one, so only that one is turned.
    """
    step = teams if teams and len(names) > teams and len(names) % teams else 1
    if first == "them" and step > 1:
        raise RefusedError(Message.LARGER_TEAM_FIRST)
    turned = names[::step]
    start = {"me": 0, "them": 1, "random": secrets.randbelow(len(turned))}[first]
    seated = list(names)
    seated[::step] = turned[start:] + turned[:start]
    return seated
