"""Does for a copy of a game what the match does for the real one."""

from collections.abc import Mapping

from games.core.contract import Result, Seat, TurnGame
from games.core.match.ranking import LOST_TOGETHER


def final_outcome(game: TurnGame) -> Mapping[Seat, Result] | None:
    """The outcome if a match would end here, which it also does when too few seats remain."""
    outcome, teams = game.outcome(), game.team_count
    if outcome is not None:
        return outcome
    one_team_remains = teams > 1 and len({seat % teams for seat in game.seats}) == 1
    if game.seats and game.can_go_on() and not one_team_remains:
        return None
    outcome = game.ranked_by_score()
    if teams == 1:
        return {seat: Result(LOST_TOGETHER, result.score) for seat, result in outcome.items()}
    return outcome


def pass_deadline(game: TurnGame) -> None:
    game.set_deadline(None)
    game.deadline_passed()
