"""Takes out of a game all that a seat cannot know, before its bot is given a copy."""

from collections.abc import MutableSequence, Sequence
from hashlib import blake2b
from typing import Any, TypeVar

from games.core.bot import Sight
from games.core.contract import Game, TurnGame
from games.core.copies import freeze, thaw
from games.core.rng import Rng
from games.search.openness import shows_everything

T = TypeVar("T")


def lacks_redraw(rules: type[Game]) -> bool:
    """Whether the rules have `secret`, but no `redraw` to take the secrets out of a copy."""
    return rules.secret is not Game.secret and rules.redraw is Game.redraw


def can_be_redrawn(game: TurnGame) -> bool:
    """Whether `redraw` takes out all that the game hides, which it does if nothing is hidden."""
    rules, players = type(game), len(game.seats) + len(game.left)
    if rules.redraw is not Game.redraw:
        return True
    return not lacks_redraw(rules) and shows_everything(rules, players, *game.options.items())


def with_game(sight: Sight, frozen: bytes, seed: bytes) -> Sight:
    """Return the sight with a game to imagine, or as it is if the game's secrets cannot be redrawn.

    `frozen` is the true game, from `freeze`. The bot must not be given it, nor `seed`.
    """
    game = thaw(frozen, _SortingRng(blake2b(seed, person=b"redraw").digest()))
    if not can_be_redrawn(game):
        return sight
    game.redraw(sight.seat)
    return sight._replace(redrawn=freeze(game))


class _SortingRng(Rng):
    """It sorts before it draws, so that the true order of hidden cards has no part in the deal."""

    def choice(self, items: Sequence[T]) -> T:
        if not isinstance(items, range):  # A range is in order, and may be huge.
            items = sorted(items, key=freeze)
        return super().choice(items)

    def shuffle(self, items: MutableSequence[Any]) -> None:
        for place, item in enumerate(sorted(items, key=freeze)):
            items[place] = item
        super().shuffle(items)
