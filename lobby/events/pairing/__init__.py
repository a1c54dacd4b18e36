"""Who plays whom in an event's next round. This package uses no Django, clock or I/O."""

from collections.abc import Sequence
from random import Random

from lobby.events.pairing import party, round_robin, swiss
from lobby.events.pairing.record import Record
from lobby.events.pairing.round_robin import round_robin_rounds
from lobby.events.pairing.types import Entrant, Format, NoPairingsError, Pairings

__all__ = ["Entrant", "Format", "NoPairingsError", "Pairings", "pair", "round_robin_rounds"]


def pair(
    format: Format,  # noqa: A002
    entrants: Sequence[Entrant],
    history: Sequence[Pairings],
    sizes: range,
    *,
    meetings: int = 1,
    repeat: bool = False,
    seed: int = 0,
) -> Pairings:
    """Pair the entrants, who come best standing first, into rooms that each take `sizes` players.

    The result depends on the arguments alone. A Swiss in rooms of two and a round robin raise
    `NoPairingsError` when their pairings have run out, unless `repeat` is set.
    """
    members = [entrant.member for entrant in entrants]
    record = Record.of(members, history)
    in_twos = sizes[-1] == 2
    match format:
        case "round_robin":
            return round_robin.pair(sorted(members), record, history, meetings, repeat)
        case "swiss" if in_twos:
            return swiss.pair(entrants, record, repeat)
        case "swiss":
            return swiss.heats(members, record, sizes)
        case "party":
            random = Random(f"{seed} {len(history)}")
            random.shuffle(members)
            if in_twos:
                return party.pair(members, record)
            return party.mix(members, record, sizes, random)
