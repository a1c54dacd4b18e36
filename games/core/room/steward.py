"""Deals with the people at a table: who comes and goes, and who may ask for what."""

from unicodedata import normalize

from games.core.match.journal import Player
from games.core.protocol import (
    Act,
    AddBot,
    Chat,
    CloseCode,
    Error,
    Ready,
    RefusedError,
    Remove,
    RemoveBot,
    Request,
    Resign,
    Sit,
    Stand,
    encode,
)
from games.core.room.chat import ChatLimits
from games.core.room.connections import Connections
from games.core.room.effects import (
    Ask,
    Command,
    Effects,
    Enter,
    Exit,
    Snapshot,
    SocketId,
    UserBarred,
)
from games.core.room.policy import Charter
from games.core.room.publisher import Publisher
from games.core.room.seating import Occupant
from games.core.room.state import RoomState

REMOVED = Error("removed", "You were removed from this room.")


def _folded(name: str) -> list[str]:
    return normalize("NFKC", name).casefold().split()


class Steward:
    def __init__(
        self,
        play: RoomState,
        audience: Connections,
        herald: Publisher,
        effects: Effects,
        charter: Charter,
    ) -> None:
        self.last_activity = 0
        self._play = play
        self._audience = audience
        self._herald = herald
        self._effects = effects
        self._space_for_bots = charter.space_for_bots
        self._chat = ChatLimits()
        self.barred: set[int | None] = set()  # for sockets that were admitted before

    def handle(self, command: Command, now: int) -> None:
        match command:
            case Ask(socket=socket, request=Act() as act):
                self.act(socket, act, now)
            case Ask(socket=socket, request=request) if socket in self._audience:
                self._answer(socket, request, now)
                self.last_activity = now
            case Enter(socket=socket) if socket in self._audience:
                self._herald.greet(socket)
            case Enter():
                self._enter(command, now)
            case Exit(socket=socket) if socket in self._audience:
                self._note_presence(self._audience.remove(socket).player, now, present=False)

    def act(self, socket: SocketId, act: Act, now: int) -> None:
        if socket in self._audience:
            self._play.act(self._seated(self._audience.player_at(socket)), act)
            self.last_activity = now

    def expel(self, user: int, why: str) -> None:
        self.barred.add(user)
        self._effects.store_first(UserBarred(user))
        if socket := self._audience.socket_of(user):
            self._audience.remove(socket)
            self._herald.whisper(socket, Error(REMOVED.code, why))
            self._herald.dismiss(socket, CloseCode.FORBIDDEN)
        self.unseat(user)

    def unseat(self, user: int | None) -> None:
        self._herald.room_changed()
        if occupant := self._play.seating.of(user):
            self._play.stand([occupant], "resigned")

    def _enter(self, enter: Enter, now: int) -> None:
        if enter.player and enter.player.user in self.barred:
            self._effects.deliveries.append(Snapshot(enter.socket, [encode(REMOVED)]))
            self._herald.dismiss(enter.socket, CloseCode.FORBIDDEN)
            return
        if older := self._audience.add(enter):
            self._herald.dismiss(older, CloseCode.REPLACED)
        if older != enter.socket:
            self._herald.greet(enter.socket)
            self._note_presence(enter.player, now, present=True)

    def _note_presence(self, player: Player | None, now: int, *, present: bool) -> None:
        if player and (occupant := self._play.seating.of(player.user)):
            self._herald.room_changed()
            self._play.rename(occupant, player)
            self._play.set_present(occupant, None if present else now)
        else:
            self._herald.spectators_changed(now)

    def _answer(self, socket: SocketId, request: Request, now: int) -> None:
        play, player = self._play, self._audience.player_at(socket)
        match request:
            case Chat(text=text):
                speaker = self._known(player)
                self._herald.chat(speaker, self._chat.admit(speaker.user, text, now))
                return
            case Sit():
                play.sit(self._known(player))
            case Ready():
                play.ready(self._seated(player))
            case Resign():
                play.resign(self._seated(player))
            case Stand():
                play.stand([self._seated(player)], "resigned")
            case AddBot(level=level):
                self._check_owner(player)
                if not play.seating.bots() and not self._space_for_bots():
                    raise RefusedError("too_many_bots", "All the site's bots are busy. Try later.")
                play.add_bot(level)
            case RemoveBot(seat=seat):
                self._check_owner(player)
                play.remove_bot(seat)
            case Remove(name=name):
                self._check_owner(player)
                self.expel(self._removable(name), "The room's owner removed you.")
        self._herald.confirm(socket, now)

    def _removable(self, name: str) -> int:
        present = [*(each.player for each in self._play.seating), *self._audience.players()]
        player = next((each for each in present if _folded(each.name) == _folded(name)), None)
        if player is None or player.user is None or player == self._audience.owner:
            raise RefusedError("illegal_action", f"No other person here is called {name!r}.")
        if occupant := self._play.seating.of(player.user):
            self._play.check_removable(occupant)
        return player.user

    def _known(self, player: Player | None) -> Player:
        if player is None:
            raise RefusedError("login_required", "Log in first. Until then you can only watch.")
        return player

    def _seated(self, player: Player | None) -> Occupant:
        if player and (occupant := self._play.seating.of(player.user)):
            return occupant
        raise RefusedError("not_seated", "You are watching, not sitting at the table.")

    def _check_owner(self, player: Player | None) -> None:
        if self._known(player) != self._audience.owner:
            raise RefusedError("not_owner", "Only the room's owner can do that.")
