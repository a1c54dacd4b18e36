"""Opens and closes a load's rooms on a Playhall site, over its public API and sockets."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import TypeVar

import msgspec
from msgspec import Struct

from config.tools.loadtest.advice import explain
from config.tools.loadtest.client import Room
from config.tools.loadtest.player import Move, Player
from config.tools.loadtest.web import Address, Answer, LoadError

T = TypeVar("T")


class Players(Struct):
    min: int
    max: int


class Game(Struct):
    slug: str
    players: Players


class Games(Struct):
    games: list[Game]


class Opened(Struct):
    socket: str


class Refusal(Struct):
    code: str
    message: str


class Playhall:
    """Tokens are dealt out in turn, so with few of them an account plays in several rooms."""

    def __init__(
        self,
        url: str,
        tokens: Sequence[str],
        game: str,
        options: Mapping[str, object] | None = None,
        actions: Sequence[str] = (),
        *,
        private: bool = False,
    ) -> None:
        self.address = Address(url)
        self.actions = actions  # of a ticked game; without them, its frames must carry `legal`
        self._tokens = tokens
        self._request = {"game": game, "options": dict(options or {}), "private": private}
        self._dealt = 0
        self._owned: Counter[str] = Counter()

    async def look_up_game(self) -> Game:
        """The site's first game stands in for one that was not named."""
        games = self._read(await self.address.ask("/api/games"), Games).games
        for game in games:
            if self._request["game"] in (game.slug, ""):
                self._request["game"] = game.slug
                return game
        slugs = ", ".join(game.slug for game in games)
        raise LoadError(f"The site has no game {self._request['game']!r}. It has {slugs}.")

    async def check_token(self, token: str) -> bool:
        answer = await self.address.ask("/api/games", token=token)
        return answer.status != 401

    async def open_room(self, room: Room) -> None:
        tokens = self._deal(room.seats)
        self._owned[tokens[0]] += 1
        answer = await self.address.ask("/api/rooms", self._request, tokens[0])
        room.code = self._read(answer, Opened).socket
        if not room.code.startswith("/"):  # or the tokens could be led to another host
            raise self._not_playhall(answer)
        move = Move()
        for token in tokens:
            room.players.append(Player(room, self.address, token, self.actions, move))

    def spectator(self, room: Room) -> Player:
        return Player(room, self.address)

    async def close_room(self, room: Room) -> None:
        """An empty room would stay open and count against the limits. One left to a bot closes."""
        owner, *others = players = [each for each in room.players if isinstance(each, Player)]
        for spectator in room.spectators:
            spectator.drop(politely=True)
        for player in players:
            player.hold_still()
        for player in others:
            with suppress(LoadError):
                await player.stand()
            player.drop(politely=True)
        if not (owner.transport and owner.seat is not None):
            owner.drop()
            await owner.enter()
        owner.request("add_bot")
        owner.request("stand")
        await owner.until(lambda: owner.seat is None or not owner.transport)

    def _deal(self, number: int) -> list[str]:
        """With whoever owns the fewest rooms first."""
        if len(self._tokens) < number:
            raise LoadError(
                f"A room of {number} needs {number} tokens of different accounts, and there "
                f"are {len(self._tokens)}. `playhall token --create NAME...` makes them."
            )
        first, self._dealt = self._dealt, self._dealt + number
        tokens = [self._tokens[index % len(self._tokens)] for index in range(first, self._dealt)]
        return sorted(tokens, key=self._owned.__getitem__)

    def _read(self, answer: Answer, kind: type[T]) -> T:
        try:
            if answer.status < 300:
                return msgspec.json.decode(answer.body, type=kind)
            refusal = msgspec.json.decode(answer.body, type=Refusal)
        except (msgspec.DecodeError, UnicodeError):
            raise self._not_playhall(answer) from None
        raise LoadError(explain(refusal.code, refusal.message))

    def _not_playhall(self, answer: Answer) -> LoadError:
        hint = " A site answers only to the host in its PLAYHALL_URL." * (answer.status == 400)
        return LoadError(
            f"{self.address.url} does not answer as a Playhall site does "
            f"(HTTP {answer.status}).{hint}"
        )
