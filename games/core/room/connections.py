"""The sockets in a room, and whose they are."""

from collections.abc import Iterator

from msgspec.structs import replace

from games.core.match.journal import Player
from games.core.room.commands import Enter
from games.core.room.effects import SocketId


class Connections:
    """A user has one socket that can play. Strangers and watch pages have any number."""

    def __init__(self) -> None:
        self._sockets: dict[SocketId, Enter] = {}
        self._of_user: dict[int | None, Enter] = {}
        self._viewers: dict[SocketId, Player] = {}  # These are the watch pages of users.

    def __len__(self) -> int:
        return len(self._sockets)

    def __iter__(self) -> Iterator[SocketId]:
        return iter(self._sockets)

    def __contains__(self, socket: SocketId) -> bool:
        return socket in self._sockets

    def player_at(self, socket: SocketId) -> Player | None:
        return self._sockets[socket].player

    def socket_of(self, user: int | None) -> SocketId | None:
        entered = self._of_user.get(user)
        return entered.socket if entered else None

    def all_sockets_of(self, user: int) -> list[SocketId]:
        watching = [socket for socket, viewer in self._viewers.items() if viewer.user == user]
        return [*filter(None, [self.socket_of(user)]), *watching]

    def people(self) -> list[Player]:
        """Return everybody who is logged in and here, once each."""
        players = [entered.player for entered in self._of_user.values() if entered.player]
        return list({each.user: each for each in (*self._viewers.values(), *players)}.values())

    def add(self, enter: Enter) -> SocketId | None:
        """If the user now has two sockets, keep only the newer one and return the older."""
        other = self._of_user.get(enter.player.user) if enter.player else None
        if other and other.opened > enter.opened:
            return enter.socket
        if other:
            del self._sockets[other.socket]
        self._sockets[enter.socket] = enter
        if enter.player:
            self._of_user[enter.player.user] = enter
        elif enter.viewer:
            self._viewers[enter.socket] = enter.viewer
        return other.socket if other else None

    def remove(self, socket: SocketId) -> Player | None:
        entered = self._sockets.pop(socket)
        self._viewers.pop(socket, None)
        if entered.player:
            del self._of_user[entered.player.user]
        return entered.player

    def rename(self, player: Player) -> None:
        if entered := self._of_user.get(player.user):
            renamed = replace(entered, player=player)
            self._of_user[player.user] = self._sockets[entered.socket] = renamed
