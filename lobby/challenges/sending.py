"""Makes a challenge: a room whose seats are reserved for people who have yet to accept."""

from collections.abc import Mapping, Sequence
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from games import Game, Options, registry
from games.core.match.journal import Player
from games.core.messages import Message
from games.core.protocol import RefusedError
from lobby.challenges import consent
from lobby.languages.games import title_of
from lobby.models import Challenge, Room, User
from lobby.rooms import creating, limits, playing_on, policies

LIMIT_WINDOW = timedelta(minutes=10)
MAX_DECLINED = 3  # One person may decline so many of another's challenges within the window.


@transaction.atomic
def send_challenge(
    challenger: User,
    game: str,
    options: Mapping[str, object],
    names: Sequence[str],
    *,
    rated: bool,
    private: bool,
    address: str = "",
    start: playing_on.Start | None = None,
) -> Room:
    """`names` is in seat order, and holds the challenger's own only if they play."""
    consent.check_may_challenge(challenger)
    rules = creating.rules_named(game)
    if start and len(names) != len(start.found.seats):
        raise RefusedError(Message.CHALLENGE_FIXED_SIZE, count=len(start.found.seats))
    players = find_players(challenger, rules, creating.choose_options(rules, options), names)
    invited = [user for user in players if user != challenger]
    consent.check_take_challenges(challenger, invited)
    if rated:
        _check_may_be_rated(rules, players)
    _check_limits(challenger, invited)
    policy = policies.for_challenge(rated=rated)
    room = creating.create_room(
        challenger, game, options, private=private, address=address, policy=policy
    )
    if start:
        playing_on.set_start(room, start)
    creating.seat_in_advance(room, [Player(user.username, user.pk) for user in players])
    Challenge.objects.create(room=room).invited.add(*invited)
    return room


def find_players(
    challenger: User, rules: type[Game], options: Options, names: Sequence[str]
) -> list[User]:
    fewest, most = max(2, rules.players[0]), registry.capacity(rules, options)
    if most < fewest:
        raise RefusedError(Message.CHALLENGE_FOR_ONE, game=title_of(rules.slug))
    players: list[User] = []
    for name in names[: most + 1]:
        if (user := User.objects.filter(username=name).first()) is None:
            raise RefusedError(Message.UNKNOWN_PLAYER, name=name)
        if user in players:
            why = Message.SELF_CHALLENGE if user == challenger else Message.PLAYER_TWICE
            raise RefusedError(why, name=user.username)
        players.append(user)
    if not fewest <= len(names) <= most:
        if fewest == most:
            raise RefusedError(Message.CHALLENGE_FIXED_SIZE, count=most)
        raise RefusedError(Message.CHALLENGE_SIZE, fewest=fewest, most=most)
    return players


def has_ratings(rules: type[Game]) -> bool:
    return rules.team_count != 1 and not getattr(rules, "drop_in", False)


def _check_may_be_rated(rules: type[Game], players: Sequence[User]) -> None:
    if not has_ratings(rules):
        raise RefusedError(Message.GAME_NOT_RATED, game=title_of(rules.slug))
    if guest := next((user for user in players if user.is_guest), None):
        raise RefusedError(Message.GUEST_NOT_RATED, name=guest.username)


def _check_limits(challenger: User, invited: Sequence[User]) -> None:
    """A challenge that led to a match bothered nobody, so it does not count."""
    limits.lock_room_count()  # Two requests must count one by one.
    recent = Challenge.objects.filter(
        room__owner=challenger, room__started=False, sent_at__gt=timezone.now() - LIMIT_WINDOW
    )
    declined_by = list(recent.values_list("declined_by", flat=True))
    if len(declined_by) >= settings.PLAYHALL_MAX_CHALLENGES:
        raise RefusedError(Message.CHALLENGE_LIMIT)
    for user in invited:
        if declined_by.count(user.pk) >= MAX_DECLINED:
            raise RefusedError(Message.DECLINED_LIMIT, name=user.username)
