"""What a game provides so that its matches can be imported and exported as text."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple

from games.core.contract import Action, Options, Result, Seat


class Move(NamedTuple):
    seat: Seat
    action: Action


class GameRecord(NamedTuple):
    """One match, as it is read from a text or written to one."""

    names: Sequence[str]  # They are by seat.
    moves: Sequence[Move]
    # This is why the match ended where its rules would go on, as in the API's `reason`.
    reason: str = ""
    leavers: Sequence[Seat] = ()  # These seats resigned, timed out or stayed away.
    options: Options = {}
    tags: Mapping[str, str] = {}  # The match's page shows them, and an export gets them back.
    notes: Sequence[str] = ()  # These sentences tell the importer how the text was understood.


class RecordError(Exception):
    """A text is no record of a match. The site translates the sentence, and fills in the facts."""

    def __init__(self, sentence: str, /, move: int = 0, line: int = 0, **facts: int | str) -> None:
        super().__init__(sentence % facts)
        self.sentence = sentence
        self.facts = facts
        self.move = move  # Both count from 1, and are 0 if the mistake has no such place.
        self.line = line


class Notation(ABC):
    """Reads and writes a turn game's records. The site plays and stores their moves."""

    name: ClassVar[str]  # Buttons call the format this, such as "PGN".
    extension: ClassVar[str] = "txt"
    hint: ClassVar[str] = ""  # The import page says with this what can be pasted.
    # `read` gives these names to players whom a record does not name, and pages translate them.
    default_names: ClassVar[Sequence[str]] = ()

    def split(self, text: str) -> Iterable[Any]:
        """Yield a part for each game in the text, in any form that `read` takes."""
        yield text

    @abstractmethod
    def read(self, part: Any) -> GameRecord:
        """Read one game, or raise RecordError."""

    @abstractmethod
    def write(self, record: GameRecord, outcome: Mapping[Seat, Result]) -> str:
        """Write one game. `outcome` is empty if the match was aborted or is unfinished."""
