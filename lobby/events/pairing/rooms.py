"""Rounds in which everybody plays if the numbers allow it, as in a Swiss and a party."""

from collections.abc import Iterator, Sequence

from lobby.events.pairing.matching import Costs, Pair, cheapest, choices, price
from lobby.events.pairing.record import FORBIDDEN, Record
from lobby.events.pairing.types import Pairings

# In an odd field, whoever is paired with this made-up player has the bye.
BYE = -1
# Larger fields run out of pairings only after more rounds than anybody plays.
SMALL_FIELD = 12
ROUNDS_AHEAD = 2


def split(players: Sequence[int], record: Record, sizes: range) -> list[list[int]]:
    """Cut the list into as few and as even rooms as possible.

    If some must be left out, they are the last of those who have had the fewest byes.
    """
    count = -(-len(players) // sizes[-1])
    if count * sizes[0] > len(players):
        count -= 1
    spare = max(0, len(players) - count * sizes[-1])
    last_first = players[::-1]
    byes = set(sorted(last_first, key=record.byes.__getitem__)[:spare])
    playing = [player for player in players if player not in byes]
    size, larger = divmod(len(playing), count)
    starts = [room * size + min(room, larger) for room in range(count + 1)]
    return [playing[starts[room] : starts[room + 1]] for room in range(count)]


def with_bye(players: Sequence[int]) -> list[int]:
    return [*players, BYE] if len(players) % 2 else list(players)


def in_twos(field: Sequence[int], record: Record, costs: Costs) -> Pairings:
    """Find the cheapest pairs. A small field takes the next best, if that saves a later round."""
    if len(field) > SMALL_FIELD:
        return _round(cheapest(field, costs), record)
    options = [_round(pairs, record) for pairs in choices(field, costs)]
    for rounds in range(ROUNDS_AHEAD, 0, -1):
        for option in options:
            if option.byes == options[0].byes and _can_play(field, record.after(option), rounds):
                return option
    return options[0]


def _round(pairs: list[Pair], record: Record) -> Pairings:
    return record.seat_all([pair for pair in pairs if BYE not in pair])


def _can_play(field: Sequence[int], record: Record, rounds: int) -> bool:
    """True if a way is found to play this many more rounds without breaking a rule."""
    return any(
        rounds == 1 or _can_play(field, record.after(_round(pairs, record)), rounds - 1)
        for pairs in _lawful_rounds(field, record)
    )


def _lawful_rounds(field: Sequence[int], record: Record) -> Iterator[list[Pair]]:
    clashes = record.clashes()

    def cost(a: int, b: int) -> tuple[int, int] | None:
        if b == BYE:
            return None if record.byes[a] else (0, 0)
        return None if record.met[a][b] or clashes[a][b] == FORBIDDEN else (0, clashes[a][b])

    for pairs in choices(field, price(field, cost)):
        if 2 * len(pairs) < len(field):
            return
        yield pairs
