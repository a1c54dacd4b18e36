"""Opens and closes a load's rooms on a Playhall site, over its public API and sockets."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import cycle, islice
from typing import Annotated, TypeVar

import msgspec
from msgspec import Meta, Struct

from config.tools.client import Server, ToolError
from config.tools.loadtest.player import Player, Room, explain_refusal
from games import Legal

T = TypeVar("T")


class Players(Struct):
    min: int
    max: int


class Game(Struct):
    slug: str
    players: Players


class Games(Struct):
    games: list[Game]


class NewRoom(Struct):
    socket: Annotated[str, Meta(pattern="^/")]  # Anything else could send tokens to another host.


class Refusal(Struct):
    code: str
    message: str


class Playhall(Server):
    """Tokens are dealt out in turn, so with few of them an account plays in several rooms."""

    def __init__(
        self,
        url: str,
        tokens: Sequence[str],
        game: str,
        options: Mapping[str, object] | None = None,
        actions: Legal = (),
        *,
        private: bool = False,
    ) -> None:
        super().__init__(url)
        self.actions = actions  # Players choose from these if their frames list none.
        self._tokens = tokens
        self._next_tokens = cycle(tokens)
        self._new_room = {"game": game, "options": dict(options or {}), "private": private}
        self._rooms_owned: Counter[str] = Counter()

    async def look_up_game(self) -> Game:
        """If no game was named, this chooses the site's first."""
        games = (await self._call(Games, "/api/games")).games
        for game in games:
            if self._new_room["game"] in (game.slug, ""):
                self._new_room["game"] = game.slug
                return game
        slugs = ", ".join(game.slug for game in games)
        raise ToolError(f"The site has no game {self._new_room['game']!r}. It has {slugs}.")

    async def open_room(self, room: Room) -> None:
        """Creates the room and gives it its players, who are not connected yet."""
        if len(self._tokens) < room.seats:
            raise ToolError(
                f"A room of {room.seats} needs {room.seats} tokens of different accounts, and "
                f"there are {len(self._tokens)}. `playhall token --create NAME...` makes them."
            )
        # The account that owns the fewest rooms creates this one, as the site limits each owner.
        tokens = sorted(islice(self._next_tokens, room.seats), key=self._rooms_owned.__getitem__)
        self._rooms_owned[tokens[0]] += 1
        room.path = (await self._call(NewRoom, "/api/rooms", self._new_room, tokens[0])).socket
        room.players = [Player(room, self, token, self.actions) for token in tokens]

    def spectator(self, room: Room) -> Player:
        return Player(room, self)

    async def close_room(self, room: Room) -> None:
        """Leaves the room to a bot, which closes it. An empty room would stay open."""
        owner, *others = room.players
        for spectator in room.spectators:
            spectator.drop(politely=True)
        for player in room.players:
            player.leaving, player.refusal = True, None
        for player in others:
            with suppress(ToolError):
                await player.stand()
            player.drop(politely=True)
        if not (owner.transport and owner.seat is not None):
            owner.drop()
            await owner.enter()
        owner.request("add_bot")
        await owner.stand()

    async def _call(
        self, kind: type[T], path: str, body: object = None, token: str | None = None
    ) -> T:
        status, content = await self.request(path, body, token)
        try:
            if status < 300:
                return msgspec.json.decode(content, type=kind)
            refusal = msgspec.json.decode(content, type=Refusal)
        except (msgspec.DecodeError, UnicodeError):
            hint = " A site answers only to the host in its PLAYHALL_URL." if status == 400 else ""
            message = f"{self.url} does not answer as a Playhall site does (HTTP {status}).{hint}"
            raise ToolError(message) from None
        raise ToolError(explain_refusal(refusal.code, refusal.message))
