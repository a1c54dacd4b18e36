"""A match's journal, which holds enough to play the match again to the same state.

Entries are stored as JSON arrays, so an entry's tag and the order of its fields never change.
"""

from collections.abc import Iterable, Sequence

import msgspec
from msgspec import Struct

from games.core.contract import Action, Level, Options, Seat
from games.core.protocol import ProposalKind, Reason


class Player(Struct, frozen=True, array_like=True):
    name: str
    user: int | None
    bot: Level | None = None


NOBODY = Player("(nobody)", None)  # No account can have this name, as it holds brackets.


class Setup(Struct, frozen=True):
    id: str
    seed: bytes
    options: Options

    def __repr__(self) -> str:
        return f"<Setup {self.id}>"  # This keeps the secret seed out of logs.


class Timed(Struct, array_like=True, gc=False):
    at: int  # This counts ticks or, in a turn game, milliseconds of play.


class Started(Timed, tag="start"):
    players: Sequence[Player]  # The three lists are by seat.
    colours: Sequence[str]
    kept: Sequence[Sequence[int]] = ()  # Seats keep these from the last drop-in round.


class PlayedOn(Timed, tag="play-on"):
    """The entries before this one are copied from an earlier match. New players go on from here."""

    players: Sequence[Player]
    seed: bytes  # All later chance comes from this, as the old seed would give the old draws.
    keeper: Seat | None  # This seat keeps what it knows. All else that is hidden is dealt anew.
    timed: bool  # If false, the game's clocks are not used.

    def __repr__(self) -> str:
        return "<PlayedOn>"  # This keeps the secret seed out of logs.


class Acted(Timed, tag="act", omit_defaults=True):
    seat: Seat
    action: Action
    seq: int = 0
    lag_ms: int = 0


class ActedOptionally(Timed, tag="optional"):
    seat: Seat
    action: Action


class DeadlinePassed(Timed, tag="deadline"):
    """The phase's time is up."""


class Joined(Timed, tag="join"):
    player: Player
    colour: str


class Rejoined(Timed, tag="rejoin"):
    seat: Seat


class Left(Timed, tag="leave"):
    seats: Sequence[Seat]
    reason: Reason


class TimedOut(Timed, tag="timeout"):
    seats: Sequence[Seat]


class LetGo(Timed, tag="let-go"):
    seat: Seat


class Disconnected(Timed, tag="disconnect"):
    seat: Seat


class Stopped(Timed, tag="stop"):
    """The present scores decide: only bots are left, or an event's host has ended the match."""

    reason: Reason


class Proposed(Timed, tag="propose"):
    """The seat offers its rival a draw, or asks to take a move back."""

    seat: Seat
    kind: ProposalKind


class Declined(Timed, tag="decline"):
    """The proposal was declined, or withdrawn by the seat that made it."""

    seat: Seat
    kind: ProposalKind


class DrawAgreed(Timed, tag="draw"): ...


class TookBack(Timed, tag="takeback"):
    moves: int  # So many of the last moves are undone, with all else since the first of them.
    turn: int  # Play goes on from this turn, which no earlier frame had.


class Reached(Timed, tag="at"):
    """Only time has passed."""


SeatEntry = Acted | ActedOptionally | Joined | Rejoined | Left | TimedOut | LetGo | Disconnected
ProposalEntry = Proposed | Declined | DrawAgreed | TookBack
Entry = Started | PlayedOn | SeatEntry | ProposalEntry | DeadlinePassed | Stopped | Reached

_decoder = msgspec.json.Decoder(list[Entry])


def write_page(entries: Sequence[Entry]) -> bytes:
    return msgspec.json.encode(entries)


def read_pages(pages: Iterable[bytes]) -> list[Entry]:
    return [entry for page in pages for entry in _decoder.decode(page)]


def players_and_colours(journal: Iterable[Entry]) -> tuple[list[Player], list[str]]:
    """Return everybody who has had a seat, and their colours, by seat."""
    players: list[Player] = []
    colours: list[str] = []
    for entry in journal:
        if isinstance(entry, Started):
            players, colours = list(entry.players), list(entry.colours)
        elif isinstance(entry, PlayedOn):
            players = list(entry.players)
        elif isinstance(entry, Joined):
            players.append(entry.player)
            colours.append(entry.colour)
    return players, colours


def departures(journal: Iterable[Entry]) -> dict[Seat, Reason]:
    """Return who resigned or stayed away. Only the rules know whether a timeout put a seat out."""
    left: dict[Seat, Reason] = {}
    for entry in journal:
        if isinstance(entry, Left):
            left |= dict.fromkeys(entry.seats, entry.reason)
        elif isinstance(entry, Rejoined):
            left.pop(entry.seat, None)
    return left
