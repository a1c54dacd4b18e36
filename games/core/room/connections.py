"""The sockets in a room, and whose they are."""

from collections.abc import Iterator

from games.core.match.journal import Player
from games.core.room.commands import Enter
from games.core.room.effects import SocketId


class Connections:
    """A user has one socket at a time. Strangers, who are not logged in, have any number."""

    def __init__(self, owner: Player | None) -> None:
        self.owner = owner
        self._sockets: dict[SocketId, Enter] = {}
        self._of_user: dict[int | None, Enter] = {}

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

    def players(self) -> list[Player]:
        return [entered.player for entered in self._of_user.values() if entered.player]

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
            if self.owner and self.owner.user == enter.player.user:
                self.owner = enter.player  # The owner may have been renamed.
        return other.socket if other else None

    def remove(self, socket: SocketId) -> Player | None:
        entered = self._sockets.pop(socket)
        if entered.player:
            del self._of_user[entered.player.user]
        return entered.player
