"""Operations on rooms that pages, the API and sockets share."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from django.db import transaction
from django.utils.translation import gettext as _
from msgspec import Struct

from games import Game, Level, Options, registry
from games.core.journal import Player
from games.core.protocol import RefusedError
from games.core.seating import bot_player
from lobby import limits
from lobby.codes import clean_code, new_code
from lobby.models import Room, Seat, User

PAGE_SIZE = 50


class Listing(Struct):
    code: str
    game: str
    phase: str
    players: int
    spectators: int
    capacity: int
    owner: str | None
    options: Mapping[str, int | str]


class Page(NamedTuple):
    rooms: list[Listing]
    before: int | None  # what to ask for to get the next page


def create_room(
    owner: User | None,
    game: str,
    options: Mapping[str, object],
    *,
    private: bool,
    address: str = "",
) -> Room:
    """A room without an owner is the queue's."""
    rules = _rules_named(game)
    chosen = _choose_options(rules, options)
    with transaction.atomic():
        limits.check_new_room(owner, address)
        code = new_code(private=private)
        while Room.objects.filter(code=code).exists():
            code = new_code(private=private)
        return Room.objects.create(
            code=code,
            game=rules.slug,
            options=chosen,
            private=private,
            owner=owner,
            address=address,
        )


def play_the_computer(user: User, game: str, level: Level, address: str = "") -> Room:
    """A private room with the queue's options, whose match starts as soon as the user arrives."""
    rules = _rules_named(game)
    with transaction.atomic():
        limits.check_new_bot_room()
        room = create_room(user, game, rules.queue_options, private=True, address=address)
        players = [Player(user.username, user.pk)]
        while len(players) < full_field(rules, room.options):
            players.append(bot_player(level, players))
        reserve_seats(room, players)
    return room


def full_field(rules: type[Game], options: Options) -> int:
    """How many players make a good match: four, as far as the game allows."""
    return max(rules.players[0], min(4, rules.capacity(options)))


def capacity_of(room: Room) -> int:
    rules = registry.installed()[room.game].rules
    return rules.capacity(rules.with_defaults(room.options))


def reserve_seats(room: Room, players: Sequence[Player]) -> None:
    """Call it in the transaction that made the room, before any worker can have claimed it."""
    colours = registry.installed()[room.game].rules.colours
    Seat.objects.bulk_create(
        Seat(
            room=room,
            number=number,
            user_id=player.user,
            name=player.name,
            bot=player.bot or "",
            colour=colours[number % len(colours)],
            ready=True,
        )
        for number, player in enumerate(players)
    )
    room.players = len(players)
    room.reserved = room.owner is None
    room.save(update_fields=["players", "reserved"])


def find_room(typed: str, address: str = "", user: User | None = None) -> Room | None:
    """The open room with this code, however it was typed.

    An address that has tried too many wrong codes finds only rooms that it could know of anyway.
    """
    rooms = Room.objects.filter(code=clean_code(typed))
    room = rooms.first()
    known = room and (not room.private or (user and rooms.known_to(user).exists()))
    if not known and address:
        limits.WRONG_CODES.check(address)
        if room is None:
            limits.WRONG_CODES.spend(address)
    return room if room and not room.closed_at and room.game in registry.installed() else None


def public_rooms(before: int | None = None) -> Page:
    query = Room.objects.listed().playable().select_related("owner")
    if before is not None:
        query = query.filter(pk__lt=before)
    rooms = list(query[: PAGE_SIZE + 1])
    listings = [
        Listing(
            code=room.code,
            game=room.game,
            phase=room.phase,
            players=room.players,
            spectators=room.spectators,
            capacity=capacity_of(room),
            owner=room.owner.username if room.owner else None,
            options=room.options,
        )
        for room in rooms[:PAGE_SIZE]
    ]
    return Page(listings, rooms[PAGE_SIZE - 1].pk if len(rooms) > PAGE_SIZE else None)


def _rules_named(typed: str) -> type[Game]:
    games = registry.installed()
    if game := games.get(typed.strip().lower()):
        return game.rules
    message = _("There is no game “%(game)s”. The games are: %(games)s.")
    raise RefusedError("unknown_game", message % {"game": typed, "games": ", ".join(games)})


def _choose_options(rules: type[Game], asked: Mapping[str, object]) -> dict[str, int | str]:
    chosen = rules.with_defaults({})
    names = {_plain(name): name for name in rules.choices}
    for typed, value in asked.items():
        if (name := names.get(_plain(typed))) is None:
            message = _("There is no option “%(name)s”. The options are: %(names)s.")
            facts = {"name": typed, "names": ", ".join(rules.choices) or _("none")}
            raise RefusedError("bad_option", message % facts)
        choices = {_plain(choice): choice for choice in rules.choices[name]}
        if _plain(value) not in choices:
            message = _("The option “%(name)s” cannot be “%(value)s”. Choose from: %(choices)s.")
            facts = {"name": name, "value": str(value), "choices": ", ".join(choices)}
            raise RefusedError("bad_option", message % facts)
        chosen[name] = choices[_plain(value)]
    return chosen


def _plain(value: object) -> str:
    return "".join(str(value).lower().split())
