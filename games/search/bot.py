"""The bot for turn games that bring none. It knows a game only by trying moves on copies."""

from collections.abc import Mapping
from math import inf
from time import monotonic
from typing import ClassVar

from games.core.bot import Bot, Sight, random_bot
from games.core.contract import Action, Game, Level, Result, Seat, TurnGame
from games.core.offers import random_action
from games.core.rng import Rng
from games.search.judging import Judge, scores_of, winners
from games.search.redrawing import lacks_redraw
from games.search.stepping import final_outcome, pass_deadline
from games.search.tree import Move, Node

STEPS: Mapping[Level, int] = {"easy": 400, "normal": 2500, "hard": 15_000}
STEPS_A_COPY = 3  # A copy counts as so many steps, since it costs time too.
# Random play may never end. A playout stops at the first of these lengths at which a score has
# changed, and at the last in any case.
HORIZONS = range(80, 321, 80)


class SearchBot(Bot):
    imagines = True
    # Only slow rules or a busy machine reach it, and the move then depends on more than the seed.
    most_seconds: ClassVar[float] = 3

    def choose(self, sight: Sight) -> Action | None:
        is_choice = len(sight.legal) > 1 or sight.offers
        if not is_choice or (game := sight.imagine(self.rng)) is None:
            return sight.random_action(self.rng)
        search = Search(sight, game, self.rng, monotonic() + self.seconds_for(game))
        return search.run(STEPS[self.level]) or sight.random_action(self.rng)

    def seconds_for(self, game: TurnGame) -> float:
        """The bot must not lose on a short clock, or miss a short phase."""
        control, phase = game.time_control(game.options), game.phase_deadline
        move_ms = control.limit_ms
        if not control.per_move:
            move_ms = min(move_ms, move_ms // 20 + control.increment_ms)
        return min(self.most_seconds, min(move_ms, phase.milliseconds if phase else inf) / 4000)


def default_bot(rules: type[Game]) -> type[Bot]:
    can_search = issubclass(rules, TurnGame) and not lacks_redraw(rules)
    return SearchBot if can_search else random_bot(rules)


class Search:
    """One decision. Each playout has a new copy, with its own deal and its own dice."""

    def __init__(self, sight: Sight, start: TurnGame, rng: Rng, stop_at: float) -> None:
        self._sight, self._rng, self._stop_at = sight, rng, stop_at
        self._judge = Judge(start)
        self._root = Node()
        self._steps = 0
        self._lowest, self._highest = inf, -inf

    def run(self, steps: int) -> Action | None:
        self._look_for_wins(steps // 2)
        while self._has_time(steps):
            self._play_out()
        return self._root.best(self._sight.seat, self._rng)

    def _has_time(self, steps: float = inf) -> bool:
        return self._steps < steps and monotonic() < self._stop_at

    def _copy(self) -> TurnGame:
        self._steps += STEPS_A_COPY
        game = self._sight.imagine(self._rng)
        assert game is not None
        return game

    def _look_for_wins(self, steps: int) -> None:
        """There may be more actions than playouts, and a win in one move should not be missed."""
        seat, actions = self._sight.seat, list(self._sight.legal)
        self._rng.shuffle(actions)
        for action in actions:
            if self._has_time(steps):
                (game := self._copy()).apply(seat, action)
                if seat in winners(game, final_outcome(game)):
                    self._root.moves[seat][action] = Move(1, 1, total=1, wins_at_once=1)

    def _play_out(self) -> None:
        game, began = self._copy(), self._steps
        played: list[tuple[Seat, Move]] = []
        outcome = self._descend(game, played)
        while outcome is None and self._has_time() and not self._at_horizon(game, began):
            self._steps += 1
            if waiting := game.waiting_on():
                seat = self._rng.choice(waiting) if len(waiting) > 1 else waiting[0]
                game.apply(seat, random_action(game.legal(seat), self._rng))
            else:
                pass_deadline(game)
            outcome = final_outcome(game)
        values = self._judge.values(game, outcome, self._steps - began)
        own = values[self._sight.seat]
        self._lowest, self._highest = min(self._lowest, own), max(self._highest, own)
        for seat, move in played:
            move.visits += 1
            move.total += values[seat]

    def _at_horizon(self, game: TurnGame, began: int) -> bool:
        if (length := self._steps - began) >= HORIZONS[-1]:
            return True
        return length in HORIZONS and scores_of(game) != self._judge.scores_at_start

    def _descend(
        self, game: TurnGame, played: list[tuple[Seat, Move]]
    ) -> Mapping[Seat, Result] | None:
        """Play the tree's choices as far as a new node. Return the outcome if the game ends."""
        node, waiting = self._root, sorted(game.waiting_on(), key=self._sight.seat.__ne__)
        value_range = max(0, self._highest - self._lowest)
        for _ in range(HORIZONS[0] // 2):
            node.visits += 1
            chosen = []
            for seat in waiting:
                if seat in game.waiting_on() and self._has_time():
                    action = node.select(seat, game.legal(seat), value_range, self._rng)
                    chosen.append((seat, action))
                    played.append((seat, move := node.moves[seat][action]))
                    game.apply(seat, action)
                    self._steps += 1
                    if (outcome := final_outcome(game)) is not None:
                        move.wins_at_once += seat in winners(game, outcome)
                        return outcome
            if not waiting:
                pass_deadline(game)
                self._steps += 1
                if (outcome := final_outcome(game)) is not None:
                    return outcome
            is_new = (key := tuple(chosen)) not in node.children
            node, waiting = node.children[key], list(game.waiting_on())
            if is_new:
                break
        return None
