"""What a game's rules must provide."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from operator import index
from typing import Any, ClassVar, Literal, NamedTuple

from games.core.colours import PALETTE
from games.core.keyboards import plain_typing
from games.core.offers import Offer
from games.core.rng import Rng

Seat = int  # Seats count from 0, and a match never gives a number to two players.
Action = str
Legal = Sequence[Action | Offer]
View = dict[str, Any]  # It is JSON, and shares no object with the game's state.
Options = Mapping[str, int | str]
Level = Literal["easy", "normal", "hard"]  # This is how well a bot plays.

MAX_CUSTOM_LENGTH = 40  # A custom choice of an option has at most so many characters.
MAX_SCORE = 2**63 - 1  # The database holds no larger number.
MIN_DEADLINE_MS = 100  # Each deadline that passes is stored, and makes a frame.


class TooSlowError(BaseException):
    """The server raises it inside a call that does not return. `except Exception` lets it pass."""


GAME_FAULTS = (Exception, TooSlowError, SystemExit)  # A game's code must not stop the server.


def gettext_noop(text: str) -> str:
    """Mark text for translation. Rules do not import Django, so they cannot use its marker."""
    return text


class Result(NamedTuple):
    rank: int  # The best rank is 1, and equal ranks are a tie.
    score: int


class TimeControl(NamedTuple):
    """How long a seat may think. The default only keeps a forgotten match from lasting for ever."""

    limit_ms: int = 30 * 60_000
    increment_ms: int = 0
    per_move: bool = True  # If true, each decision starts with the whole limit again.
    shown: bool = False


class Deadline(NamedTuple):
    """A phase's length. The match tells one phase from the next by this object's identity."""

    milliseconds: int


class CustomChoices(NamedTuple):
    """The values that an option takes beyond its listed choices."""

    # It returns the one spelling of a value that is stored, or raises a ValueError.
    parse: Callable[[str], int | str]
    hint: str  # Forms and refusals show this sentence, which says what is allowed.
    examples: Sequence[int | str]  # `checkgame` plays these, so they should hold the extremes.

    def read(self, typed: object) -> int | str | None:
        """`parse` gets the text in lower case, with Latin digits and with single spaces."""
        text = " ".join(plain_typing(str(typed)).lower().split())
        try:
            return self.parse(text) if 0 < len(text) <= MAX_CUSTOM_LENGTH else None
        except ValueError:
            return None


class Game(ABC):
    """The rules and the state of one match.

    Rules are deterministic: integer arithmetic, no iteration over sets, and all chance from `rng`.
    A method that answers a question, such as `view` or `legal`, changes nothing and draws nothing.
    """

    slug: ClassVar[str]
    title: ClassVar[str]
    summary: ClassVar[str] = ""  # The hall shows this line about the rules.
    version: ClassVar[int] = 1  # Raise it when an old journal would play differently.
    players: ClassVar[range]
    choices: ClassVar[Mapping[str, Sequence[int | str]]] = {}  # An option's first is its default.
    custom_choices: ClassVar[Mapping[str, CustomChoices]] = {}  # These options take other values.
    # Forms explain an option with one sentence, or with a sentence for each of its choices.
    option_help: ClassVar[Mapping[str, str | Mapping[Any, str]]] = {}
    queue_options: ClassVar[Options] = {}  # The queue's rooms use these in place of the defaults.
    colours: ClassVar[Sequence[str]] = PALETTE
    # If it is above 0, a seat's team is `seat % team_count`. With 1, all win or lose together.
    team_count: ClassVar[int] = 0
    sends_legal: ClassVar[bool] = True  # If false, frames leave out `legal`, for a known list.
    open_ended: ClassVar[bool] = False  # If true, `checkgame` lets random play go on without end.

    def __init__(self, seats: Sequence[Seat], options: Options, rng: Rng) -> None:
        self.seats = list(seats)  # These seats are still in the match.
        self.left: list[Seat] = []
        self.options = options
        self.rng = rng

    @classmethod
    def with_defaults(cls, options: Options) -> dict[str, int | str]:
        """Use the default for each option that is missing, or is no longer among the choices."""
        return {
            name: options[name] if cls.is_choice(name, options.get(name)) else choices[0]
            for name, choices in cls.choices.items()
        }

    @classmethod
    def is_choice(cls, name: str, value: object) -> bool:
        """True if the option lists the value, or takes it in just this spelling as a custom one."""
        if value in cls.choices.get(name, ()):
            return True
        custom = cls.custom_choices.get(name)
        return custom is not None and value is not None and custom.read(value) == value

    @classmethod
    def capacity(cls, options: Options) -> int:
        """How many may sit in a room with these options."""
        return cls.players[-1]

    @classmethod
    def team_of_seat(cls, seat: Seat) -> int | None:
        return seat % cls.team_count if cls.team_count else None

    @abstractmethod
    def legal(self, seat: Seat) -> Legal:
        """What the seat may do now. It is kept as secret as the seat's hand."""

    @abstractmethod
    def apply(self, seat: Seat, action: Action) -> None:
        """Play an action. The server passes only legal ones."""

    @abstractmethod
    def view(self) -> View:
        """What a stranger may see."""

    @abstractmethod
    def outcome(self) -> Mapping[Seat, Result] | None:
        """Every seat's result once the rules end the match, and None until then.

        The rules need not mind who left: the match ends when too few remain, and ranks leavers
        below the rest (except in a drop-in game).
        """

    def secret(self, seat: Seat) -> View | None:
        """What only this seat may see."""
        return None

    def redraw(self, viewer: Seat | None) -> None:
        """Deal anew, from `rng`, all that a seat or a stranger (None) cannot know.

        It is called on the copies on which a bot tries moves or `checkgame` looks for leaks, and
        where play goes on from an ended match. If the viewer sees a change, a secret has leaked.
        """

    def score(self, seat: Seat) -> int:
        """The score so far of any seat, including one that left."""
        return 0

    def leave(self, seat: Seat) -> None:
        self.seats.remove(seat)
        self.left.append(seat)

    def can_go_on(self) -> bool:
        """Whether enough seats remain. If not, the match ends."""
        return len(self.seats) >= self.players.start

    def ranked_by_score(self) -> dict[Seat, Result]:
        """The outcome in which the highest score, or a team's sum, wins. Equals share a rank."""
        seats = sorted(self.seats + self.left)
        scores = [self.score(seat) for seat in seats]
        sides = self.team_count or len(scores)
        totals = [sum(scores[side::sides]) for side in range(sides)]
        return {
            seat: Result(1 + sum(other > totals[place % sides] for other in totals), scores[place])
            for place, seat in enumerate(seats)
        }


class TurnGame(Game):
    """A game that moves only when a player does, or when a deadline passes."""

    # In a match of two, the players may agree a draw, or to take back a move.
    allows_draws: ClassVar[bool] = False
    allows_takebacks: ClassVar[bool] = False  # It is for games with no secrets and no chance.
    phase_deadline: Deadline | None = None

    @classmethod
    def time_control(cls, options: Options) -> TimeControl:
        return TimeControl()

    @abstractmethod
    def waiting_on(self) -> Sequence[Seat]:
        """Whose clocks run. Several seats may decide at once, or none until a deadline."""

    def optional_actions(self, seat: Seat) -> Legal:
        """What the seat may do at any moment now, without being waited for."""
        return ()

    def set_deadline(self, milliseconds: int | None) -> None:
        """Have `deadline_passed` called after so long, and no sooner. None cancels the call."""
        if milliseconds is not None and index(milliseconds) < MIN_DEADLINE_MS:
            raise ValueError(f"A deadline is {MIN_DEADLINE_MS} ms or more, not {milliseconds}.")
        self.phase_deadline = None if milliseconds is None else Deadline(milliseconds)

    def deadline_passed(self) -> None:
        """The phase's time is up. It may set the next deadline."""

    def timeout(self, seat: Seat) -> None:
        """The seat's time ran out: either move for it or make it leave."""
        self.leave(seat)


class TickGame(Game):
    """A game that moves with time."""

    tick_rate: ClassVar[int]
    frame_every: ClassVar[int] = 1
    drop_in: ClassVar[bool] = False  # If true, players come and go, and one round follows another.
    # If true, a player who returns to a drop-in round is joined again with the seat that they had.
    can_rejoin: ClassVar[bool] = False
    predicted: ClassVar[bool] = False  # If true, frames carry acks for the browser's prediction.
    # If true, each seat's frame has its `legal` and `secret`. One frame for everybody is cheaper.
    own_frames: ClassVar[bool] = True

    @abstractmethod
    def tick(self) -> None: ...

    def let_go(self, seat: Seat) -> None:
        """The seat lost its connection: release whatever input it was holding."""

    def player_disconnected(self, seat: Seat) -> None:
        """The seat's player has gone for now, while the match goes on. It follows `let_go`."""

    def join(self, seat: Seat) -> None:
        """A player sat down in the middle of a drop-in round."""
        self.seats.append(seat)

    def keep(self, seat: Seat) -> Sequence[int]:
        """What a seat takes from this drop-in round into the next."""
        return ()

    def carry_on(self, kept: Mapping[Seat, Sequence[int]]) -> None:
        """Take up what each seat kept from the last round. It is called before the first tick."""
