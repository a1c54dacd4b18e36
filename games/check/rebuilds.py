"""Rebuilds matches from their journals, as a worker does after a crash, and compares the frames."""

import pickle
import re
from collections.abc import Iterator, Sequence
from hashlib import blake2b
from io import BufferedReader
from time import perf_counter
from typing import NamedTuple

import msgspec

from games.check.clock import RacingClock
from games.check.plan import Plan
from games.check.probes import difference
from games.check.report import Fault, FaultError
from games.check.suspects import Suspects
from games.check.trail import Trail, raised
from games.core.contract import Game, TickGame
from games.core.match.base import Frame
from games.core.match.journal import Entry, Reached, Setup, read_pages
from games.core.protocol import MatchResult, encode
from games.core.room.state import new_match

LONGEST_KEPT = 4000  # characters; of a longer frame only a hash is kept
GLANCE = 0.05  # seconds, after which a quick witness takes up no further match
LONGEST_GLANCE = 0.5  # and after which it breaks one off
TICKS_AT_ONCE = 20


class Record(NamedTuple):
    plan: Plan
    setup: Setup
    page: bytes
    frames: Sequence[tuple[int, str]]  # how many moves came before, and a digest; the result last
    moves: Sequence[str]


def digest(shown: Frame | MatchResult) -> str:
    if isinstance(shown, MatchResult):
        text = f'{{"result":{encode(shown)}}}'
    else:
        own = "".join(f',"frame of seat {seat}":{text}' for seat, text in shown.own.items())
        text = f'{{"frame":{shown.public}{own}}}'
    if len(text) <= LONGEST_KEPT:
        return text
    ordered = msgspec.json.encode(msgspec.json.decode(text), order="sorted")
    return f'{{"the hash of a long frame":"{blake2b(ordered, digest_size=8).hexdigest()}"}}'


class Witness:
    """Works in a process with another hash seed, another heap and a clock that races."""

    def __init__(self, rules: type[Game], trail: Trail, clock: RacingClock) -> None:
        self._rules = rules
        self._trail = trail
        self._clock = clock

    def run(self, records: BufferedReader, thorough: bool) -> Fault | None:
        suspects = Suspects(self._rules, self._clock)
        began = perf_counter()
        while records.peek(1):
            record: Record = pickle.load(records)
            self._trail.begin(record.plan)
            try:
                if thorough:
                    self._rebuild_beside_another(record)
                else:
                    any(perf_counter() > began + LONGEST_GLANCE for _ in self._rebuild(record))
            except FaultError as error:
                fault = self._trail.fault(error)
                cause = suspects.likely_cause(self._rebuild(record))
                return fault._replace(message=f"{fault.message} Likely cause: {cause}.")
            if not thorough and perf_counter() > began + GLANCE:
                break
        return None

    def _rebuild_beside_another(self, record: Record) -> None:
        """A worker holds many matches at once, so a second one runs in the middle of the first."""
        for frames, _ in enumerate(self._rebuild(record)):
            if frames == (len(record.frames) - 1) // 2:
                list(self._rebuild(record))

    def _rebuild(self, record: Record) -> Iterator[Game]:
        """Pauses after each frame."""
        match = new_match(self._rules, record.setup)
        expected = iter(record.frames)
        for entry in self._journal(record):
            self._trail.beat()
            try:
                match.rebuild([entry])
            except Exception as error:
                self._trail.moves = list(record.moves[: next(expected, record.frames[-1])[0]])
                preface = "Rebuilt from its journal, the match fails where live play did not. "
                raise raised("not deterministic", error, preface) from None
            for frame in match.new_frames:
                self._compare(record, next(expected, record.frames[-1]), digest(frame))
                yield match.game
            match.new_frames.clear()
            if match.result:
                break
        ending = digest(match.result) if match.result else '{"result":null}'
        self._compare(record, next(expected, record.frames[-1]), ending)

    def _journal(self, record: Record) -> Iterator[Entry]:
        """In small steps, as a long run of ticks is no hang."""
        at = 0
        for entry in read_pages([record.page]):
            if issubclass(self._rules, TickGame):
                yield from map(Reached, range(at + TICKS_AT_ONCE, entry.at, TICKS_AT_ONCE))
            at = entry.at
            yield entry

    def _compare(self, record: Record, live: tuple[int, str], rebuilt: str) -> None:
        moves, text = live
        if text != rebuilt and (
            found := difference("", msgspec.json.decode(text), msgspec.json.decode(rebuilt))
        ):
            self._trail.moves = list(record.moves[:moves])
            path, was, now = found
            place = re.sub(r"\['([\w ]+)'\]", r".\1", path).lstrip(".") or "what comes next"
            message = f"Rebuilt from its journal, the match differs: {place} was {was}, now {now}."
            raise FaultError("not deterministic", message)
