"""Operations on rooms that pages, the API and sockets share."""

from collections.abc import Mapping, Sequence

from django.db import transaction
from django.utils.translation import gettext as _

from games import Game, Level, Options, registry
from games.core.match.journal import Player
from games.core.protocol import RefusedError
from games.core.room.seating import bot_player
from lobby.models import Room, Seat, User
from lobby.rooms import limits
from lobby.rooms.codes import new_code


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
