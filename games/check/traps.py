"""Searches the positions that can follow one of a turn game, to show that none ends the match."""

from collections.abc import Iterator

from games.check.progress import Progress
from games.check.state import Step, copy_with, draws, is_cut_short, snapshot, take_step
from games.core.contract import Action, Seat, TurnGame
from games.core.offers import Offer
from games.core.rng import Rng

MAX_SEARCH = 100_000  # The search stops when its positions hold this many values.


def is_trapped(game: TurnGame, progress: Progress) -> bool:
    """True only if the search has seen every position ahead, and none of them ends the match."""
    seen, ahead, work = {snapshot(game)}, [game], 0
    while ahead:
        position = ahead.pop()
        steps: list[Step] = [None] if position.phase_deadline else []
        for seat, action in _actions(position):
            if isinstance(action, Offer):
                return False
            steps.append((seat, action))
        for step in steps:
            progress.reset_watchdog()
            if (after := copy_with(position, Rng(b""))) is None:
                return False
            take_step(after, step)
            work += len(state := snapshot(after))
            over = after.outcome() is not None or is_cut_short(after)
            if over or draws(after.rng) or work > MAX_SEARCH:
                return False
            if state not in seen:
                seen.add(state)
                ahead.append(after)
    return True


def _actions(game: TurnGame) -> Iterator[tuple[Seat, Action | Offer]]:
    yield from ((seat, action) for seat in game.waiting_on() for action in game.legal(seat))
    yield from ((seat, action) for seat in game.seats for action in game.optional_actions(seat))
