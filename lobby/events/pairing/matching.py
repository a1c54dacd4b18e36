"""The cheapest way to put players into pairs, by maximum-weight matching."""

from collections.abc import Callable, Iterator, Sequence
from heapq import nsmallest
from itertools import combinations

Pair = tuple[int, int]
# Costs are added up place by place, and an earlier place outweighs all later ones. The first place
# counts broken rules. The last is a distance, which decides who is tried first in a large field.
Cost = tuple[int, ...]
Costs = dict[Pair, Cost]

# The matching holds the GIL, and takes a second for all the pairs of 500 players. It is therefore
# given about this many pairs, which is all of them for up to 64 players.
MOST_PAIRS = 4096
NEIGHBOURS = 3


def price(players: Sequence[int], cost: Callable[[int, int], Cost | None]) -> Costs:
    """Find the cost of each pair. A pair whose cost is None may not meet."""
    return {(a, b): found for a, b in combinations(players, 2) if (found := cost(a, b))}


def cheapest(players: Sequence[int], costs: Costs) -> list[Pair]:
    """Make as many pairs as possible, break the fewest rules, and keep the other costs low."""
    if len(costs) <= MOST_PAIRS // 2:
        return _match(players, costs)
    likely = _likely(players, costs)
    pairs = _match(players, likely)
    if len(pairs) == len(players) // 2 and not any(costs[pair][0] for pair in pairs):
        return pairs
    # A matching by the rules alone is quick even among all pairs, as most of them weigh the same.
    lawful = _match(players, {pair: cost[:1] for pair, cost in costs.items()})
    return _match(players, likely | {pair: costs[pair] for pair in lawful})


def choices(players: Sequence[int], costs: Costs) -> Iterator[list[Pair]]:
    """Yield the cheapest pairs, and then the next best that are as many and break no more rules."""

    def total(pairs: list[Pair]) -> list[int]:
        return [-len(pairs), *map(sum, zip(*(costs[pair] for pair in pairs), strict=True))]

    best = cheapest(players, costs)
    yield best
    others: list[list[Pair]] = []
    for left_out in best:
        pairs = cheapest(players, {pair: cost for pair, cost in costs.items() if pair != left_out})
        if pairs not in others and total(pairs)[:2] == total(best)[:2]:
            others.append(pairs)
    yield from sorted(others, key=total)


def _likely(players: Sequence[int], costs: Costs) -> Costs:
    """Keep each player's nearest rivals, and their neighbours in the list."""
    rivals: dict[int, list[Pair]] = {player: [] for player in players}
    for pair in costs:
        rivals[pair[0]].append(pair)
        rivals[pair[1]].append(pair)
    kept: list[Pair] = []
    for place, player in enumerate(players):
        kept += nsmallest(
            MOST_PAIRS // len(players), rivals[player], key=lambda p: (costs[p][0], costs[p][-1])
        )
        kept += [(player, other) for other in players[place + 1 : place + 1 + NEIGHBOURS]]
    return {pair: costs[pair] for pair in kept if pair in costs}


def _match(players: Sequence[int], costs: Costs) -> list[Pair]:
    # Only a process that pairs a round pays for loading the library.
    import rustworkx

    bases = [
        max(cost[place] for cost in costs.values()) * len(players) + 1
        for place in range(len(next(iter(costs.values()), ())))
    ]

    def weigh(cost: Cost) -> int:
        weight = 0
        for base, part in zip(bases, cost, strict=True):
            weight = weight * base + base - 1 - part
        return weight + 1

    graph: rustworkx.PyGraph[int, Cost] = rustworkx.PyGraph()
    node = {player: graph.add_node(player) for player in players}
    for (a, b), cost in costs.items():
        graph.add_edge(node[a], node[b], cost)
    matching = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=weigh)
    return [(players[a], players[b]) for a, b in sorted(map(sorted, matching))]
