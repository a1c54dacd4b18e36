"""Plays one bot on a site: in a queue, a room or an event."""

import asyncio
import re
import secrets
from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import aclosing, suppress
from functools import cache, partial
from typing import Any, NamedTuple
from urllib.parse import quote, unquote, urlsplit

import msgspec

from config.tools.bots.link import Link, Message, TurnedAwayError
from config.tools.bots.process import BotError, BotProcess, checked
from config.tools.bots.seat import Seat
from config.tools.bots.terminal import say
from config.tools.client import Server, ToolError
from games import Legal, Rng, registry
from lobby.rooms.codes import clean_code

REQUEST_SECONDS = 20
ACT_EVERY_SECONDS = 0.012  # A socket may send 100 messages a second.
DOUBT_SECONDS = 1.0  # A frame that may not show the seat's last move is answered only after this.
RESULT_SECONDS = 2.0  # An event may move on just before its room sends the result.
CALLED_OFF = ("no_first_move", "rival_never_moved")
REFUSALS = ("illegal_action", "bad_message", "rate_limited", "muted")  # Each is shown once a match.
PLACES = {
    "queue": r"(?:/ws)?/queue/([\w-]+)",
    "event": r"(?:/api|/ws/hall)?/events/([^/]+)(?:/host|/screen|/results)?",
    "room": r"(?:/rooms|/ws/[\w-]+)/([^/]+)",
    "site": r"()",
}


class Address(NamedTuple):
    server: Server
    kind: str  # This is a key of PLACES.
    name: str  # This is the queue's game, or the code of the room or event.

    @classmethod
    def of(cls, typed: str) -> "Address":
        with suppress(ToolError, ValueError):
            url = urlsplit(typed.strip() if "://" in typed else f"http://{typed.strip()}")
            server = Server(f"{re.sub('^ws', 'http', url.scheme)}://{url.netloc}")
            path = re.sub(r"\W+$", "", unquote(url.path).lower())  # A full stop may follow a link.
            for kind, pattern in PLACES.items():
                if found := re.fullmatch(pattern, path):
                    is_code = kind in ("event", "room")
                    return cls(server, kind, clean_code(found[1]) if is_code else found[1])
        raise ToolError(
            "The URL must be that of a queue, a room or an event, or the site's own with --game: "
            "such as http://127.0.0.1:8000/queue/reversi/."
        )


class Player:
    """The bot thinks in its own process, so the sockets answer pings all the while."""

    def __init__(
        self,
        server: Server,
        token: str,
        bot: BotProcess,
        thinker: Executor,
        show: Callable[[str], None],
    ) -> None:
        self.faults = 0
        self._server = server
        self._token = token
        self._bot = bot
        self._thinker = thinker  # It has one thread, which waits for the bot.
        self._show = show
        self._ended: set[str] = set()  # A room repeats its last result.
        self._games: list[str] = []

    async def play(self, address: Address, matches: int) -> None:
        # The token is not sent until the address has proved to be a site's own.
        self._games = [game["slug"] for game in (await self._ask("/api/games"))["games"]]
        if address.kind == "event":
            return await self._play_event(address.name)
        if address.kind != "room" and address.name not in self._games:
            why = f"The site has no game {address.name!r}." if address.name else "Add --game GAME."
            raise ToolError(f"{why} Its games are: {', '.join(self._games)}.")
        play = self._play_in_room if address.kind == "room" else self._play_in_queue
        for left in range(matches, 0, -1):
            if not self.faults:
                await play(address.name, stays=left > 1)
        return None

    async def _play_in_queue(self, game: str, stays: bool) -> None:
        while True:
            say(f"Waiting in the queue for {game}.")
            async with aclosing(self._link(f"/ws/queue/{game}/").messages()) as messages:
                matched = await anext(each async for each in messages if each["type"] == "matched")
            if await self._play_if_on(matched["socket"], stays=stays):
                return

    async def _play_in_room(self, code: str, stays: bool) -> None:
        """A room's link does not name its game, which its socket's path does."""
        for game in self._games:
            try:
                await self._play_match(f"/ws/{game}/{quote(code)}/", stays=stays, invited=False)
            except TurnedAwayError as refusal:
                if refusal.code != "no_such_room" or game == self._games[-1]:
                    raise
            else:
                return

    async def _play_event(self, code: str) -> None:
        event = await self._ask(f"/api/events/{quote(code)}/join", {}, self._token)
        say(f"Joined {event['title']}. The host starts each round.")
        link, name, rooms = self._link(f"{event['socket']}?brief"), None, set()
        playing: asyncio.Task[bool] | None = None
        try:
            async with asyncio.TaskGroup() as tasks, aclosing(link.messages()) as messages:
                async for message in messages:
                    match message:
                        case {"type": "you", "status": "removed" | "left"}:
                            raise ToolError("This account is no longer in the event.")
                        case {"type": "you", "status": "absent"}:
                            link.drop()  # Opening the socket again asks to be paired again.
                        case {"type": "you"}:
                            name = message["name"]
                        case {"type": "matched", "socket": path} if path not in rooms:
                            rooms.add(path)
                            await _wind_up(playing)
                            playing = tasks.create_task(self._play_if_on(path, stays=True))
                        case {"type": "event"}:
                            event = message
                    if event["state"] == "finished" and name:
                        await _wind_up(playing)
                        break
        except* ToolError as errors:
            raise errors.exceptions[0] from None
        for row in event["standings"]:
            if row["name"] == name:
                place = f"rank {row['rank']} of {len(event['standings'])}"
                self._show(f"The event has finished. {name}: {place}, points {row['points']}")

    async def _play_if_on(self, path: str, stays: bool) -> bool:
        """Play in the room to which the site has sent the bot. False if there was no match."""
        try:
            return await self._play_match(path, stays=stays, invited=True)
        except TurnedAwayError as refusal:
            if not refusal.is_gone and refusal.code not in ("room_full", "called_off"):
                raise
            say(str(refusal))
            return False

    async def _play_match(self, path: str, *, stays: bool, invited: bool) -> bool:
        link, changed = self._link(path), asyncio.Event()
        _, _, game, code, _ = path.split("/")
        seat = Seat(link.request, lambda options: _known_legal(game, *options.items()))
        told = set[str]()
        thinking = asyncio.create_task(self._think(seat, changed))
        self._bot.begin_match()
        try:
            async with aclosing(link.messages()) as messages:
                async for message in messages:
                    if thinking.done():
                        thinking.result()
                    before = len(seat.played)
                    seat.receive(message)
                    changed.set()
                    if len(seat.played) > before:
                        say(f"Playing at {self._server.url}/rooms/{code}/watch/")
                    if message.get("code") == "room_full" or (
                        message.get("key") == "no_rematch" and not invited
                    ):
                        raise TurnedAwayError(0, message)
                    if message.get("code") in REFUSALS and message["key"] not in told:
                        told.add(message["key"])
                        say(f"The site says: {message['message']}")
                    if message["type"] == "result" and self._is_own(message, seat, invited):
                        if not stays:
                            link.request("stand")
                        return self._note_result(message)
                    if seat.fault and seat.number is None and not (invited and stays):
                        break
            return True
        finally:
            thinking.cancel()
            if seat.fault:
                self.faults += 1

    def _is_own(self, result: Message, seat: Seat, invited: bool) -> bool:
        named = invited and any(each["name"] == seat.name for each in result["standings"])
        return result["match"] not in self._ended and (result["match"] in seat.played or named)

    def _note_result(self, result: Message) -> bool:
        self._ended.add(result["match"])
        if result["detail_key"] in CALLED_OFF:
            say(result["detail"])
            return False
        places = ", ".join("{rank}. {name} ({score})".format(**s) for s in result["standings"])
        page = f" {self._server.url}/matches/{result['match']}/" if result["stored"] else ""
        self._show(f"{result['reason'].capitalize()}: {places or result['detail']}{page}")
        return True

    async def _think(self, seat: Seat, changed: asyncio.Event) -> None:
        loop = asyncio.get_running_loop()
        while not seat.fault:
            changed.clear()
            if (decision := seat.decision()) is None:
                await changed.wait()
                continue
            if decision.doubtful:
                with suppress(TimeoutError):
                    await asyncio.wait_for(changed.wait(), DOUBT_SECONDS)
                    continue
            choose = partial(self._bot.choose, decision.sight, secrets.token_bytes(32))
            try:
                action = await loop.run_in_executor(self._thinker, choose)
                if (action is None and decision.is_turn) or (action and decision.knows_legal):
                    action = checked(action, decision.sight)
            except BotError as error:
                seat.resign(str(error))
            else:
                seat.answer(decision, action)
                await asyncio.sleep(ACT_EVERY_SECONDS)
        say(f"{self._bot.name} {seat.fault}. It resigns.")

    def _link(self, path: str) -> Link:
        return Link(self._server, path, self._token)

    async def _ask(self, path: str, body: object = None, token: str | None = None) -> Any:
        try:
            async with asyncio.timeout(REQUEST_SECONDS):
                status, content = await self._server.request(path, body, token)
            answer = msgspec.json.decode(content, type=dict[str, Any])
            if status != 200:
                raise ToolError(answer["message"])
            return answer if token else {"games": answer["games"]}
        except TimeoutError:
            raise ToolError(f"{self._server.url} does not answer.") from None
        except (msgspec.DecodeError, KeyError):
            raise ToolError(f"{self._server.url} does not answer as Playhall does.") from None


async def _wind_up(playing: asyncio.Task[bool] | None) -> None:
    if playing:
        await asyncio.wait([playing], timeout=RESULT_SECONDS)
        playing.cancel()


@cache
def _known_legal(slug: str, *options: tuple[str, int | str]) -> Legal:
    """Frames leave out actions that never change, so this machine's rules can list them."""
    if (game := registry.installed().get(slug)) is None:
        say(f"`sight.legal` is empty, unless PLAYHALL_GAMES here names the game {slug}.")
        return ()
    seats = range(game.rules.players.start)
    return list(game.rules(seats, game.rules.with_defaults(dict(options)), Rng(b"")).legal(0))
