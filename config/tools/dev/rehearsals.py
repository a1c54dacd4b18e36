"""Rehearsals: rooms where the developer has every seat, and what an edit does to their matches."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from django.conf import settings
from django.db import transaction
from django.utils.translation import gettext as _

from games import Game, TickGame, registry
from games.core.match.journal import Acted, Player, Setup, cast_of, read_pages
from games.core.protocol import RefusedError
from games.core.room.state import new_match
from games.core.room.table import FAULT
from lobby.models import Match, Order, Replay, Room, User
from lobby.rooms import creating
from lobby.rooms.finding import find_room

notes: dict[str, str] = {}  # by room: what became of its match when this process started


def player(number: int) -> User:
    """An account without a password, named after the seat that it starts in."""
    name = f"Player {number}"
    return User.objects.filter(username=name).first() or User.objects.create_user(name)


@transaction.atomic
def begin(game: str, options: Mapping[str, object], players: int) -> Room:
    """Its match starts as soon as every seat's page has opened."""
    room = creating.create_room(player(0), game, options, private=True)
    if players not in (allowed := _allowed_players(room)):
        message = _("With these options, the game takes from %(fewest)d to %(most)d players.")
        raise RefusedError("bad_option", message % {"fewest": allowed[0], "most": allowed[-1]})
    _seat(room, players)
    return room


def end(room: Room) -> None:
    Order.objects.create(room=room, kind="close")
    _file(room).unlink(missing_ok=True)


def find(code: str) -> Room | None:
    room = find_room(code)
    return room if room and _file(room).exists() else None


def players_in(room: Room) -> int:
    """How many it began with, whoever has stood up since."""
    return int(_file(room).read_text())


@transaction.atomic
def follow_the_rules() -> None:
    """Before the worker starts: each rehearsal goes on under the edited rules, or begins afresh."""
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
    """Why the match cannot go on. Recovery trusts a journal, and would play an illegal move."""
    if issubclass(rules, TickGame):
        return _("a real-time game starts again after an edit")
    if match.ended_at and match.detail != FAULT:
        return _("the last one was over")
    if match.version != rules.version:
        return _("the rules’ version changed")  # noqa: RUF001
    pages = match.journal.order_by("pk").values_list("entries", flat=True)
    journal = read_pages(map(bytes, pages))
    again = new_match(rules, Setup(match.id, bytes(match.seed), match.options))
    players, _colours = cast_of(journal)
    if match.options != rules.with_defaults(match.options):
        return _("the options changed")
    if seated != len(players) or seated not in rules.players:
        return _("the players changed")
    with suppress(Exception):  # the worker will meet the same fault, and report it
        for entry in journal:
            if isinstance(entry, Acted) and not (
                again.awaits(entry.seat) and entry.action in again.game.legal(entry.seat)
            ):
                facts = {"number": again.moment + 1, "action": entry.action}
                return _("move %(number)d, “%(action)s”, is no longer legal") % facts
            again.rebuild([entry])
    return ""


def _reopen(room: Room, match: Match) -> None:
    """Takes back the ending that a fault gave it. The journal holds the move that failed."""
    match.results.all().delete()
    Replay.objects.filter(match=match).delete()
    Match.objects.filter(pk=match.pk).update(ended_at=None, reason="", detail="", tries=0)
    Room.objects.filter(pk=room.pk).update(phase="playing")


def _begin_afresh(room: Room, rules: type[Game]) -> None:
    room.matches.filter(ended_at=None).delete()
    room.seats.all().delete()
    room.barred.clear()
    room.phase, room.options = "waiting", rules.with_defaults(room.options)
    room.save()
    allowed = _allowed_players(room)
    _seat(room, max(allowed[0], min(players_in(room), allowed[-1])))


def _seat(room: Room, players: int) -> None:
    users = map(player, range(players))
    creating.reserve_seats(room, [Player(user.username, user.pk) for user in users])
    _file(room).write_text(str(players))


def _allowed_players(room: Room) -> range:
    return range(registry.installed()[room.game].rules.players[0], room.capacity + 1)


def _file(room: Room) -> Path:
    return Path(settings.PLAYHALL_DATA_DIR, f"rehearsal-{room.code}")
