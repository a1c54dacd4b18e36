"""Reviews a match: it plays the journal again, and has the game's bot value each choice."""

from collections.abc import Iterator, Sequence
from math import isfinite
from statistics import fmean

from msgspec import Struct

from games.core.bot import Bot, Sight
from games.core.contract import Action, Game, Seat, TurnGame
from games.core.copies import freeze
from games.core.match.journal import Acted, Entry, Setup
from games.core.match.turn_match import TurnMatch
from games.core.rng import Rng
from games.search.redrawing import with_game

DEALS = 16  # If a move involves chance or secrets, its value is the mean over so many copies.
VALUES_AN_OFFER = 8  # An offer has too many values to try them all.
DECIMALS = 3


class ReviewedMove(Struct):
    seat: Seat
    action: Action
    best: Action
    loss: float
    value: float  # This is the position's value for the seat after the move.
    turn: int
    frame: int  # The replay's frame with this index shows the position before the move.


def can_review(rules: type[Game], bot: type[Bot]) -> bool:
    return issubclass(rules, TurnGame) and bot.value_position is not Bot.value_position


def count_moves(journal: Sequence[Entry]) -> int:
    return sum(isinstance(entry, Acted) for entry in journal)


def review(
    rules: type[TurnGame], bot: type[Bot], setup: Setup, journal: Sequence[Entry]
) -> Iterator[ReviewedMove]:
    """Yield each move that a player made in turn, as soon as it is judged.

    The journal must be without takebacks, as `final_line` gives it.
    """
    match, frames = TurnMatch(rules, setup), 0
    for entry in journal:
        if isinstance(entry, Acted):
            seat, action = entry.seat, entry.action
            values = value_choices(bot, match.game, match.sight(seat), action)
            best = max(values, key=values.__getitem__)  # The move that was played wins a tie.
            loss = round(values[best] - values[action], DECIMALS)
            yield ReviewedMove(seat, action, best, loss, values[action], match.moment, frames - 1)
        match.rebuild([entry])
        frames += len(match.take_frames())


def value_choices(
    bot: type[Bot], game: TurnGame, sight: Sight, played: Action
) -> dict[Action, float]:
    """Return the value of the move that was played, and then those of the seat's other choices.

    Moves are tried on redrawn copies, so a player is judged only by what they could have known.
    """
    seed = b"%d" % sight.moment  # The match's own seed would foretell its draws.
    sight, rng = with_game(sight, freeze(game), seed), Rng(seed)
    sampled = [offer.sample(rng) for offer in sight.offers for _ in range(VALUES_AN_OFFER)]
    choices = dict.fromkeys([played, *sight.legal, *sampled])
    return {action: round(_value(bot, sight, action, seed), DECIMALS) for action in choices}


def _value(bot: type[Bot], sight: Sight, action: Action, seed: bytes) -> float:
    """Every choice meets the same deals and dice, so luck does not make one seem better."""
    values: list[float] = []
    deals = Rng(b"deals " + seed)
    for deal in range(DEALS):
        if (game := sight.imagine(deals)) is None:
            raise ValueError("A game that keeps secrets needs redraw() in order to be reviewed.")
        game.apply(sight.seat, action)
        is_certain = not game.rng.has_drawn
        value = bot("hard", Rng(b"%b %d" % (seed, deal))).value_position(game, sight.seat)
        if not (isinstance(value, int | float) and isfinite(value)):
            raise ValueError(f"value_position() must return a finite number, not {value!r}.")
        values.append(int(value) if isinstance(value, int) else float(value))
        if is_certain and not deal:
            return values[0]
    return fmean(values)
