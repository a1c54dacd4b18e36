"""Makes a room that plays on from a position of an ended match."""

import logging
from collections.abc import Mapping
from typing import NamedTuple

import msgspec
from django.db import transaction

from games import Level, Options, Seat, TurnGame, registry
from games.core.contract import GAME_FAULTS
from games.core.match.journal import Player, write_page
from games.core.messages import Message
from games.core.protocol import RefusedError
from games.core.room.policy import RoomPolicy
from games.core.room.seat_requests import MAX_BOTS
from games.core.room.seating import bot_player
from games.positions import Found, find_position
from games.search.redrawing import lacks_redraw
from lobby.models import Match, Room, StartingPosition, User
from lobby.results.replays import last_frame
from lobby.rooms import creating, limits, policies

logger = logging.getLogger(__name__)


class Start(NamedTuple):
    """A position from which play can go on."""

    match: Match
    turn: int
    options: Options
    found: Found


def rules_to_play_on(match: Match) -> type[TurnGame]:
    """Refuse a match from which nobody can play on, as far as that shows without the rules."""
    game = registry.installed().get(match.game)
    if game is None:
        raise RefusedError(Message.GAME_NOT_INSTALLED)
    if not issubclass(rules := game.rules, TurnGame) or match.tick_rate:
        raise RefusedError(Message.NOT_TURN_BASED)
    if not match.setup_under(rules):
        raise RefusedError(Message.OTHER_RULES)
    if lacks_redraw(rules):
        raise RefusedError(Message.SECRETS_NOT_REDRAWN)
    if not match.has_whole_journal():
        raise RefusedError(Message.JOURNAL_DELETED)
    return rules


def find_start(
    match: Match, turn: int, game: str | None = None, options: Mapping[str, object] | None = None
) -> Start:
    """It runs the rules, so call it outside a transaction, which would hold up every room.

    `game` and `options` are what a request has asked for, and must agree with the match.
    """
    rules = rules_to_play_on(match)
    if game is not None and creating.rules_named(game) is not rules:
        raise RefusedError(Message.OTHER_GAME, game=rules.slug)
    setup = match.setup_under(rules)
    assert setup
    played = setup.options
    for name, value in creating.choose_options(rules, options or {}, played).items():
        if value != played[name]:
            raise RefusedError(Message.OTHER_OPTION, name=name, value=played[name])
    _check_replay_shows(match, turn)
    try:
        return Start(match, turn, played, find_position(rules, setup, match.entries(), turn))
    except RefusedError:
        raise
    except GAME_FAULTS:
        logger.exception("The rules of %s failed on the way to a position", match.game)
        raise RefusedError(Message.POSITION_LOST) from None


def _check_replay_shows(match: Match, turn: int) -> None:
    """An aborted match's journal may go further than its replay, and the rest is still secret."""
    if (frame := last_frame(match)) is None:
        raise RefusedError(Message.JOURNAL_DELETED)
    if not 0 <= turn <= frame["turn"]:
        raise RefusedError(Message.NO_SUCH_TURN, turn=turn, last=frame["turn"])


def create_room(
    owner: User,
    start: Start,
    *,
    private: bool,
    address: str,
    policy: RoomPolicy = policies.CREATED,
) -> Room:
    with transaction.atomic():
        room = creating.create_room(
            owner, start.match.game, start.options, private=private, address=address, policy=policy
        )
        set_start(room, start)
        if policy.alone:
            creating.seat_in_advance(room, [Player(owner.username, owner.pk)])
    return room


def set_start(room: Room, start: Start) -> None:
    """Call it in the transaction that made the room, before anybody is seated.

    The room gets its own copy of the moves, so that the match may be pruned or deleted.
    """
    room.stored_policy = msgspec.to_builtins(policies.playing_on(room.policy, start.found.seats))
    room.save(update_fields=["stored_policy"])
    StartingPosition.objects.create(
        room=room,
        source=Match.objects.filter(pk=start.match.pk).first(),  # It may just have been deleted.
        turn=start.turn,
        version=start.match.version,
        seed=start.match.seed,
        line=write_page(start.found.line),
    )


def against_friends(user: User, start: Start, seat: Seat, address: str) -> Room:
    """Make a private room in which the user has this seat, and the others are free."""
    _check_seat(start, seat)
    with transaction.atomic():
        room = create_room(user, start, private=True, address=address)
        creating.seat_in_advance(room, [Player(user.username, user.pk)], [seat])
    return room


def against_the_computer(user: User, start: Start, seat: Seat, level: Level, address: str) -> Room:
    _check_seat(start, seat)
    others = [each for each in start.found.seats if each != seat]
    if len(others) > MAX_BOTS:
        raise RefusedError(Message.ROOM_BOT_LIMIT, limit=MAX_BOTS)
    players = [Player(user.username, user.pk)]
    for _ in others:
        players.append(bot_player(level, players))
    with transaction.atomic():
        limits.check_new_bot_room()
        room = create_room(user, start, private=True, address=address, policy=policies.COMPUTER)
        creating.seat_in_advance(room, players, [seat, *others])
    return room


def _check_seat(start: Start, seat: Seat) -> None:
    if seat not in start.found.seats:
        raise RefusedError(Message.SIDE_IS_OUT)


def source_for(source: Match | None, room: Room | None, user: User | None) -> Match | None:
    """Return the match from which a room plays on, if the user may be led to it.

    A private match's ID is the key to its players' names, so it is shown only to those who had it.
    """
    if source is None or not source.private:
        return source
    if user and ((room and room.owner == user) or source.results.filter(user=user).exists()):
        return source
    return None
