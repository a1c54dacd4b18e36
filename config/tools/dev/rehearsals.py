"""A rehearsal is a test room in which the developer has every seat. Its match follows edits."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from django.conf import settings
from django.db import transaction
from django.utils.translation import gettext as _

from games import Game, Legal, TurnGame, registry
from games.core.actions import find_action
from games.core.match import journal as entries
from games.core.match.journal import Player, players_and_colours
from games.core.match.turn_match import TurnMatch
from games.core.messages import Message
from games.core.protocol import RefusedError
from games.core.room.commands import CloseRoom
from games.core.room.policy import RoomPolicy
from lobby.models import Match, Replay, ReplayChunk, Review, ReviewJob, Room, User
from lobby.rooms import creating
from lobby.rooms.finding import find_room

POLICY = RoomPolicy("rehearsal", start="arrival")

notes: dict[str, str] = {}  # For each room, this says what became of its match at the last restart.


def player(number: int) -> User:
    """Return an account without a password, which is named after the seat that it starts in."""
    name = f"Player {number}"
    return User.objects.filter(username=name).first() or User.objects.create_user(name)


@transaction.atomic
def begin(game: str, options: Mapping[str, object], players: int) -> Room:
    """Its match starts as soon as every seat's page has opened."""
    room = creating.create_room(player(0), game, options, private=True, policy=POLICY)
    if players not in (allowed := _allowed_players(room)):
        raise RefusedError(Message.WRONG_PLAYER_COUNT, fewest=allowed[0], most=allowed[-1])
    _seat(room, players)
    return room


def end(room: Room) -> None:
    room.send(CloseRoom())
    _file(room).unlink(missing_ok=True)


def find(code: str) -> Room | None:
    room = find_room(code)
    return room if room and _file(room).exists() else None


def players_in(room: Room) -> int:
    """Return how many players it began with, whoever has stood up since."""
    return int(_file(room).read_text())


@transaction.atomic
def replay_under_edited_rules() -> None:
    """Before the worker starts, let each rehearsal go on under the edited rules or begin afresh."""
    for room in Room.objects.playable():
        if not _file(room).exists():
            continue
        rules = registry.installed()[room.game].rules
        match = room.matches.order_by("-started_at").first()
        obstacle = _obstacle(match, rules, room.seats.count()) if match else ""
        if match and not obstacle:
            _reopen(room, match)
            notes[room.code] = _("The same moves were played again under the edited rules.")
        else:
            _begin_afresh(room, rules)
            notes[room.code] = obstacle and _("This is a new match: %s.") % obstacle


def _obstacle(match: Match, rules: type[Game], seated: int) -> str:
    """Say why the match cannot go on. Recovery trusts a journal, even with an illegal move."""
    if not issubclass(rules, TurnGame):
        return _("a real-time game starts again after an edit")
    if match.ended_at and match.detail_key != Message.RULES_FAILED.key:
        return _("the last one was over")
    if match.version != rules.version:
        return _("the rules’ version changed")  # noqa: RUF001
    journal = match.entries()
    again = TurnMatch(rules, match.setup)
    players, _colours = players_and_colours(journal)
    if match.options != rules.with_defaults(match.options):
        return _("the options changed")
    if seated != len(players) or seated not in rules.players:
        return _("the players changed")
    with suppress(Exception):  # The worker will meet the same fault, and report it.
        for entry in journal:
            if obstacle := _obstacle_to(entry, again):
                return obstacle
            again.rebuild([entry])
    return ""


def _obstacle_to(entry: entries.Entry, match: TurnMatch) -> str:
    number = {"number": match.moment + 1}
    match entry:
        case entries.Acted(seat=seat, action=action):
            legal = list(match.game.legal(seat)) if match.awaits(seat) else []
        case entries.ActedOptionally(seat=seat, action=action):
            playing = not match.result and seat in match.game.seats
            legal = list(match.game.optional_actions(seat)) if playing else []
        case entries.DeadlinePassed() if match.result or not match.game.phase_deadline:
            return _("move %(number)d was a deadline that is no longer set") % number
        case entries.TimedOut(seats=seats) if not all(map(match.awaits, seats)):
            return _("move %(number)d was a timeout of a seat that is no longer to move") % number
        case _:
            return ""
    if _is_allowed(action, legal):
        return ""
    return _("move %(number)d, “%(action)s”, is no longer legal") % {**number, "action": action}


def _is_allowed(action: str, legal: Legal) -> bool:
    """The rules will get the journal's spelling, so no other will do."""
    try:
        return find_action(action, legal) == action
    except RefusedError:
        return False


def _reopen(room: Room, match: Match) -> None:
    """Take back the ending that a fault gave the match. Its journal holds the move that failed."""
    match.results.all().delete()
    for model in Replay, ReplayChunk, Review, ReviewJob:
        model.objects.filter(match=match).delete()
    Match.objects.filter(pk=match.pk).update(ended_at=None, reason="", detail_key="", tries=0)
    Room.objects.filter(pk=room.pk).update(phase="playing")


def _begin_afresh(room: Room, rules: type[Game]) -> None:
    room.matches.filter(ended_at=None).delete()
    room.seats.all().delete()
    room.barred.clear()
    room.phase, room.started, room.options = "waiting", False, rules.with_defaults(room.options)
    room.save()
    allowed = _allowed_players(room)
    _seat(room, max(allowed[0], min(players_in(room), allowed[-1])))


def _seat(room: Room, players: int) -> None:
    users = map(player, range(players))
    creating.seat_in_advance(room, [Player(user.username, user.pk) for user in users])
    _file(room).write_text(str(players))


def _allowed_players(room: Room) -> range:
    return range(registry.installed()[room.game].rules.players[0], room.capacity + 1)


def _file(room: Room) -> Path:
    return Path(settings.PLAYHALL_DATA_DIR, f"rehearsal-{room.code}")
