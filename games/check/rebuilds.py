"""Rebuilds matches from their journals, as a worker does after a crash, and compares the frames."""

import pickle
import random
import sys
from collections.abc import Iterator, Sequence
from hashlib import blake2b
from io import BufferedReader
from time import perf_counter
from typing import Any, NamedTuple

import msgspec

from games.check.clock import RacingClock
from games.check.plan import Plan
from games.check.probes import difference
from games.check.report import Fault, FaultError
from games.check.state import CODE, snapshot
from games.check.trail import Trail, raised
from games.core.contract import Game, TickGame, TurnGame
from games.core.journal import Reached, Setup, read_pages
from games.core.match import Frame
from games.core.play import new_match
from games.core.protocol import MatchResult, encode

LONGEST_KEPT = 4000  # characters; of a longer frame only a hash is kept
GLANCE = 0.05  # seconds, after which a quick witness takes up no further match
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
        own = "".join(f',"seat {seat}\'s frame":{text}' for seat, text in shown.own.items())
        text = f'{{"frame":{shown.public}{own}}}'
    if len(text) <= LONGEST_KEPT:
        return text
    ordered = msgspec.json.encode(msgspec.json.decode(text), order="sorted")
    return f'{{"a long frame\'s hash":"{blake2b(ordered, digest_size=8).hexdigest()}"}}'


class Witness:
    """Works in a process with another hash seed, another heap and a clock that races."""

    def __init__(self, rules: type[Game], trail: Trail, clock: RacingClock) -> None:
        self._rules = rules
        self._trail = trail
        self._clock = clock

    def run(self, records: BufferedReader, thorough: bool) -> Fault | None:
        enough_at = perf_counter() + GLANCE
        while records.peek(1):
            record: Record = pickle.load(records)
            self._trail.begin(record.plan)
            reads, chance, shared = self._clock.reads, random.getstate(), self._shared()
            try:
                self._rebuild_beside_another(record) if thorough else list(self._rebuild(record))
            except FaultError as error:
                fault = self._trail.fault(error)
                causes = [
                    f"{name} is shared by all matches, and changes"
                    for name in self._changed(shared)
                ]
                causes += ["the rules read the clock"] * (self._clock.reads != reads)
                causes += ["the rules use `random`"] * (random.getstate() != chance)
                cause = "; ".join(causes or self._restless_readers(record)) or (
                    "the order of a set, hash(), id(), or chance that is not from self.rng"
                )
                return fault._replace(message=f"{fault.message} Likely cause: {cause}.")
            if not thorough and perf_counter() > enough_at:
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

    def _journal(self, record: Record) -> Iterator[Any]:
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
            place = path[2:-2].replace("']['", ".") if path.endswith("']") else path[2:]
            place = place.replace("']['", ".").replace("']", "") or "what comes next"
            message = f"Rebuilt from its journal, the match differs: {place} was {was}, now {now}."
            raise FaultError("not deterministic", message)

    def _shared(self) -> dict[str, Any]:
        """The containers and numbers in the rules' classes and their modules."""
        classes = [each for each in self._rules.__mro__ if each not in TurnGame.__mro__]
        owners: list[Any] = [*classes, *(sys.modules[each.__module__] for each in classes)]
        return {
            f"{owner.__name__}.{name}": snapshot(value)
            for owner in owners
            for name, value in vars(owner).items()
            if isinstance(value, list | dict | set | int) and not name.startswith("__")
            if not isinstance(value, CODE)
        }

    def _changed(self, before: dict[str, Any]) -> list[str]:
        return [name for name, value in self._shared().items() if before.get(name) != value]

    def _restless_readers(self, record: Record) -> list[str]:
        """Which of the methods that should only look change the game, up to where it differs."""
        restless: dict[str, None] = {}
        try:
            for game in self._rebuild(record):
                calls: list[tuple[str, tuple[int, ...]]] = [("view", ()), ("outcome", ())]
                calls += [("waiting_on", ())] * isinstance(game, TurnGame)
                calls += [(m, (seat,)) for m in ("legal", "secret", "score") for seat in game.seats]
                for method, arguments in calls:
                    before = snapshot(game)
                    getattr(game, method)(*arguments)
                    if snapshot(game) != before:
                        restless[f"{method}() changes the state, and a rebuild calls it less"] = (
                            None
                        )
                if restless:
                    break
        except Exception:  # the fault is known already
            pass
        return list(restless)
