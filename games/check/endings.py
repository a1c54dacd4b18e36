"""Tells a match that cannot end from one that is only long."""

from games.check.state import copy_with, draws, snapshot
from games.check.trail import Trail
from games.core.contract import Game, TickGame, TurnGame
from games.core.rng import Rng

MOST_WORK = 100_000  # values, in all the positions that a search looks at


def is_trapped(game: TurnGame, trail: Trail) -> bool:
    """Whether it is certain that no moves lead to an end: every position ahead has been seen."""
    seen, ahead, work = {snapshot(game)}, [game], 0
    while ahead:
        position = ahead.pop()
        for seat in position.waiting_on():
            for action in position.legal(seat):
                trail.beat()
                if (after := copy_with(position, Rng(b""))) is None:
                    return False
                after.apply(seat, action)
                over = after.outcome() is not None or not after.can_go_on()
                work += len(state := snapshot(after))
                if over or draws(after.rng) or work > MOST_WORK:
                    return False
                if state not in seen:
                    seen.add(state)
                    ahead.append(after)
    return True


def may_end_otherwise(rules: type[Game]) -> bool:
    """Whether the rules look made to end by the clock, or by everybody leaving."""
    if issubclass(rules, TickGame):
        return rules.drop_in
    own = rules.__mro__[: rules.__mro__.index(TurnGame)]
    return any({"time_control", "timeout"} & vars(each).keys() for each in own)
