"""Makes rooms, for the pages, the API, the queue and events."""

from collections.abc import Mapping, Sequence
from typing import Any

import msgspec
from django.db import transaction
from django.db.models import QuerySet

from games import Game, Level, Options, registry
from games.core.keyboards import plain_typing
from games.core.match.journal import Player
from games.core.messages import Message
from games.core.protocol import RefusedError
from games.core.room.policy import RoomPolicy
from games.core.room.seat_requests import MAX_BOTS
from games.core.room.seating import bot_player
from lobby.languages.games import game_text
from lobby.models import Event, Room, Seat, User
from lobby.models.keys import among
from lobby.models.prepared import Parameter, PreparedQuery
from lobby.rooms import limits, policies
from lobby.rooms.codes import new_code
from lobby.text import joined


def create_room(
    owner: User | None,
    game: str,
    options: Mapping[str, object],
    *,
    private: bool,
    address: str = "",
    policy: RoomPolicy = policies.CREATED,
) -> Room:
    rules = rules_named(game)
    chosen = choose_options(rules, options)
    with transaction.atomic():
        limits.check_new_room(owner, address)
        return Room.objects.create(
            code=unused_codes(1, private=private)[0],
            game=rules.slug,
            options=chosen,
            private=private,
            stored_policy=msgspec.to_builtins(policy),
            owner=owner,
            address=address,
        )


def create_seated_rooms(
    plans: Sequence[tuple[RoomPolicy, Sequence[Player]]], *, private: bool, **fields: object
) -> list[Room]:
    """Make many rooms with no owner in a few queries. The caller has checked the site's limit."""
    codes = unused_codes(len(plans), private=private)
    rooms = Room.objects.bulk_create(
        Room(
            code=code,
            private=private,
            stored_policy=msgspec.to_builtins(policy),
            players=len(players),
            **fields,
        )
        for code, (policy, players) in zip(codes, plans, strict=True)
    )
    Seat.objects.bulk_create(
        seat
        for room, (_, players) in zip(rooms, plans, strict=True)
        for seat in _seats_for(room, players)
    )
    return rooms


def unused_codes(count: int, *, private: bool) -> list[str]:
    """People type the codes of rooms and of events into the same field, so no two are alike."""
    codes: set[str] = set()
    while len(codes) < count:
        codes |= {new_code(private=private) for _ in range(count - len(codes))}
        codes -= {code for (code,) in _used_codes(codes)}
    return list(codes)


@PreparedQuery
def _used_codes(codes: Parameter) -> QuerySet[Room, Any]:
    used = among(codes, "code", "text")
    of_events = Event.objects.filter(used).values_list("code")
    return Room.objects.filter(used).values_list("code").union(of_events)


def play_the_computer(
    user: User,
    game: str,
    level: Level,
    address: str = "",
    options: Mapping[str, object] | None = None,
) -> Room:
    """Make a private room in which bots have the other seats. Options default to the queue's."""
    rules = rules_named(game)
    asked = {**rules.queue_options, **(options or {})}
    with transaction.atomic():
        limits.check_new_bot_room()
        room = create_room(
            user, game, asked, private=True, address=address, policy=policies.COMPUTER
        )
        count = preferred_player_count(rules, room.options)
        if room.capacity > rules.capacity(rules.with_defaults(rules.queue_options)):
            count = max(count, min(room.capacity, 1 + MAX_BOTS))  # They asked for more seats.
        players = [Player(user.username, user.pk)]
        while len(players) < count:
            players.append(bot_player(level, players))
        seat_in_advance(room, players)
    return room


def preferred_player_count(rules: type[Game], options: Options) -> int:
    """A good match has four players, or the nearest number that the game allows."""
    return max(rules.players[0], min(4, registry.capacity(rules, options)))


def seat_in_advance(room: Room, players: Sequence[Player], numbers: Sequence[int] = ()) -> None:
    """Call it in the transaction that made the room, before any worker can have claimed it."""
    Seat.objects.bulk_create(_seats_for(room, players, numbers))
    room.players = len(players)
    room.save(update_fields=["players"])


def _seats_for(room: Room, players: Sequence[Player], numbers: Sequence[int] = ()) -> list[Seat]:
    """Without `numbers`, the players take the room's seats in order."""
    colours, policy = registry.installed()[room.game].rules.colours, room.policy
    numbers = numbers or policy.position_seats or range(len(players))
    return [
        Seat(
            room=room,
            number=number,
            user_id=player.user,
            name=player.name,
            bot=player.bot or "",
            colour=colours[number % len(colours)],
            # Whoever sends a challenge has accepted it.
            ready=policy.start == "arrival"
            or (policy.is_challenge and player.user == room.owner_id),
        )
        for number, player in zip(numbers, players, strict=False)
    ]


def rules_named(typed: str) -> type[Game]:
    games = registry.installed()
    if game := games.get(typed.strip().lower()):
        return game.rules
    raise RefusedError(Message.NO_SUCH_GAME, game=typed, games=joined(games))


def choose_options(
    rules: type[Game], asked: Mapping[str, object], defaults: Options | None = None
) -> dict[str, int | str]:
    chosen = rules.with_defaults(defaults or {})
    names = {_plain(name): name for name in rules.choices}
    for typed, value in asked.items():
        if (name := names.get(_plain(typed))) is None:
            why = Message.NO_SUCH_OPTION if names else Message.NO_OPTIONS
            raise RefusedError(why, name=typed, names=joined(rules.choices))
        chosen[name] = _choose(rules, name, value)
    return chosen


def _choose(rules: type[Game], name: str, typed: object) -> int | str:
    shown = {_plain(game_text(str(choice), rules.slug)): choice for choice in rules.choices[name]}
    choices = shown | {_plain(choice): choice for choice in rules.choices[name]}
    custom = rules.custom_choices.get(name)
    if custom and (value := custom.read(typed)) is not None:
        return value
    if _plain(typed) in choices:
        return choices[_plain(typed)]
    listed = joined(game_text(str(choice), rules.slug) for choice in rules.choices[name])
    name, text = game_text(name, rules.slug), str(typed)
    if custom:
        raise RefusedError(
            Message.NO_SUCH_CUSTOM_CHOICE,
            name=name,
            value=text,
            hint=game_text(custom.hint, rules.slug),
            choices=listed,
        )
    raise RefusedError(Message.NO_SUCH_CHOICE, name=name, value=text, choices=listed)


def _plain(value: object) -> str:
    return "".join(plain_typing(str(value)).lower().split())
