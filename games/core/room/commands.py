"""The commands that go into a table: from sockets, from the rest of the site, and from bots."""

from typing import ClassVar, NamedTuple

from msgspec import Struct

from games.core.contract import Action
from games.core.match.journal import Player
from games.core.protocol import Act, Request
from games.core.room.effects import BotRequest, Packed, SocketId
from games.core.room.policy import HostControls


class SocketCommand(Packed):
    """A command that reaches the table through a relay, which repeats it until it is confirmed."""

    socket: SocketId
    # If true, the relay sends the command again after the room has moved to another worker.
    survives_takeover: ClassVar[bool] = True


class Enter(SocketCommand):
    """A socket has opened or, if the table knows it already, wants a new snapshot."""

    player: Player | None
    opened: int  # This orders one user's sockets, whichever of them the table hears of first.
    viewer: Player | None = None  # A watch page has no player, but it may belong to a user.
    browser: str = ""  # This tells browsers apart, whoever is logged in. Scripts have none.
    survives_takeover = False  # The relay enters all its sockets afresh at a new table.


class Exit(SocketCommand):
    """A socket has closed."""


class Quiet(SocketCommand):
    """A socket is open but has stopped answering or, if `on` is false, answers again."""

    on: bool


class Ask(SocketCommand):
    """A socket has sent a request."""

    request: Request
    lag_ms: int = 0  # This is the socket's round trip, as the server has measured it.
    muted: bool = False  # If true, an administrator has muted the sender, who may write no text.


class Input(Ask):
    """An action in a ticked game. It changes nothing in the room but the next frame."""

    survives_takeover = False  # It answered frames that are long gone by then.


def command_for(
    socket: SocketId, request: Request, ticked: bool, lag_ms: int = 0, muted: bool = False
) -> Ask:
    return (Input if ticked and type(request) is Act else Ask)(socket, request, lag_ms, muted)


class RoomCommand(Struct, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """A command from the rest of the site. It comes through the database, so it cannot be lost.

    It is stored as JSON under its tag, so a change of a tag or a field needs a migration.
    """

    id: int = 0  # The worker fills in the key of the stored row.


class CloseRoom(RoomCommand, tag="close_room"):
    by_owner: bool = False  # An owner cannot close a room to escape from its match.
    by_host: bool = False


class AbortMatch(RoomCommand, tag="abort_match"):
    match: str | None = None  # None stands for whichever match is counting down or being played.


class EndMatch(RoomCommand, tag="end_match"):
    """The present scores decide the match. If it has not begun, it is called off."""


class SetControls(RoomCommand, tag="set_controls"):
    """Its sender also stores the controls with the room, for whichever table comes next."""

    controls: HostControls


class RemoveUser(RoomCommand, tag="remove_user"):
    """The user leaves the room, and may not come back."""

    user: int
    by_host: bool = False


class UnbarUser(RoomCommand, tag="unbar_user"):
    """A user who was removed may come back."""

    user: int


class RenameUser(RoomCommand, tag="rename_user"):
    user: int
    name: str


class UnseatUser(RoomCommand, tag="unseat_user"):
    """The user gives up their seat, and may sit again."""

    user: int
    unless_playing: bool = False


class AcceptChallenge(RoomCommand, tag="accept_challenge"):
    """It is the user's `ready`, from outside the room. It never asks for a rematch."""

    user: int


class EndChallenge(RoomCommand, tag="end_challenge"):
    """The user declines the challenge or, if they made it, withdraws it. None calls it off."""

    user: int | None = None


ChallengeCommand = AcceptChallenge | EndChallenge
UserCommand = RemoveUser | UnbarUser | RenameUser | UnseatUser
AnyRoomCommand = CloseRoom | AbortMatch | EndMatch | SetControls | UserCommand | ChallengeCommand


class BotAnswer(NamedTuple):
    request: BotRequest
    action: Action | None


Command = SocketCommand | AnyRoomCommand | BotAnswer
