"""Turns the outcome that the rules give into a match's ranks."""

from collections.abc import Collection, Mapping

from games.core.contract import Game, Result, Seat

LOST_TOGETHER = 2


def ranks_of(game: Game, outcome: Mapping[Seat, Result], last: Collection[Seat]) -> list[int]:
    """Return the ranks by seat. The seats in `last` rank below all others.

    A team has its best member's place, and a rank counts the players or teams that did better.
    """
    places = [(seat in last, outcome[seat].rank) for seat in range(len(game.seats + game.left))]
    if not (count := game.team_count):
        return [1 + sum(other < place for other in places) for place in places]
    teams = [min(places[team::count]) for team in range(count)]
    if count == 1:
        return [1 if teams[0] == (False, 1) else LOST_TOGETHER] * len(places)
    return [1 + sum(other < teams[seat % count] for other in teams) for seat in range(len(places))]


def one_team_remains(game: Game) -> bool:
    count = game.team_count
    return count > 1 and len({seat % count for seat in game.seats}) == 1
