"""The items of an inbox, as its socket sends them."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from games import Options
from games.core.room.records import ChallengeOutcome

# A "match" is lost by staying away. A "seat" is only kept, and a "room" is owned but not sat in.
Kind = Literal["match", "challenge", "seat", "room", "event"]
# A "received" challenge waits for the user, a "sent" one for others, and an "accepted" one only for
# its players to enter the room.
ChallengeState = Literal["received", "sent", "accepted"] | ChallengeOutcome


class Button(Struct):
    name: str
    label: str
    post: str  # This is an address in the API.


class ChallengeTerms(Struct):
    state: ChallengeState
    code: str
    socket: str
    game: str
    options: Options
    rated: bool
    challenger: str
    players: Sequence[str]


class Item(Struct, omit_defaults=True):
    """A page can show an item without knowing its type."""

    type: Kind
    url: str
    text: str
    label: str  # This is the text of the link to `url`.
    close: str | None = None  # A POST to this address ends the wait.
    follow: bool = False  # If true, other players wait for the user, so pages go to `url`.
    detail: str = ""
    buttons: Sequence[Button] = ()
    challenge: ChallengeTerms | None = None
