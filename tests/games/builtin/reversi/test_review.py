"""Reversi's review. Its endgame is compared with a search that shares no code with the game."""

import random
from functools import cache
from itertools import pairwise, product
from statistics import fmean

import pytest

from games.builtin.reversi.bot import ReversiBot
from games.builtin.reversi.rules import Reversi
from games.core.match.journal import Acted, Setup
from games.review import review
from tests.games.builtin.reversi.recorded import recorded_games
from tests.games.builtin.reversi.samples import DRAW, WIPE_OUT, squares
from tests.games.reviewed import journal

NAMES = [column + row for row, column in product("12345678", "abcdefgh")]
START = "." * 27 + "wb......bw" + "." * 27
RIVAL = {"b": "w", "w": "b"}


def ray(square, down, across):
    row, column = divmod(square, 8)
    steps = [(row + down * n, column + across * n) for n in range(1, 8)]
    return [8 * row + column for row, column in steps if 0 <= row < 8 and 0 <= column < 8]


RAYS = [
    [ray(square, *way) for way in product((-1, 0, 1), repeat=2) if any(way)] for square in range(64)
]


def boards_after(board, colour):
    """Returns the board that each legal square leads to."""
    boards = {}
    for square in (square for square, disc in enumerate(board) if disc == "."):
        turned = []
        for line in RAYS[square]:
            for length, other in enumerate(line):
                if board[other] != RIVAL[colour]:
                    turned += line[:length] if board[other] == colour else []
                    break
        if turned:
            discs = list(board)
            for each in (square, *turned):
                discs[each] = colour
            boards[NAMES[square]] = "".join(discs)
    return boards


def brute_force():
    """Returns a function that tries every line to the end, and gives the colour's final margin."""

    @cache
    def margin(board, colour, rival_passed=False):
        if boards := boards_after(board, colour).values():
            return max(-margin(each, RIVAL[colour]) for each in boards)
        if rival_passed:
            return board.count(colour) - board.count(RIVAL[colour])
        return -margin(board, RIVAL[colour], True)

    return margin


def play(choose):
    """Yields each position's board, colour and chosen square, until `choose` gives None."""
    board, colour = START, "b"
    while True:
        colour = colour if boards_after(board, colour) else RIVAL[colour]
        if not (boards := boards_after(board, colour)) or not (square := choose(list(boards))):
            return
        yield board, colour, square
        board, colour = boards[square], RIVAL[colour]


def positions_of(moves):
    remaining = iter(moves)
    return list(play(lambda legal: next(remaining, None)))


def reviewed(positions, empties=60):
    """Reviews the moves that were made with at most so many empty squares."""

    class LateBot(ReversiBot):
        def value_position(self, game, seat):
            is_late = game.view()["board"].count(".") < empties
            return super().value_position(game, seat) if is_late else 0

    moves = [Acted(0, "bw".index(colour), square) for _, colour, square in positions]
    setup = Setup("match", b"", {"clock": "none"})
    return list(review(Reversi, LateBot, setup, [*journal(), *moves]))[60 - empties :]


def assert_exact(positions, empties):
    margin, moves = brute_force(), reviewed(positions, empties)
    assert moves
    for (board, colour, square), move in zip(positions[60 - empties :], moves, strict=True):
        boards = boards_after(board, colour)
        margins = {each: -margin(after, RIVAL[colour]) for each, after in boards.items()}
        most = max(margins.values())
        assert (move.action, move.value, move.loss) == (square, margins[square], most - move.value)
        assert margins[move.best] == most
        assert (move.best == square) == (move.loss == 0)


def test_the_last_ten_squares_agree_with_brute_force():
    assert_exact(positions_of(squares(DRAW)), 10)


@pytest.mark.parametrize("seed", range(6))
def test_random_endgames_agree_with_brute_force(seed):
    assert_exact(list(play(random.Random(seed).choice)), 7)


@pytest.mark.slow
def test_recorded_endgames_with_passes_and_unfilled_squares_agree_with_brute_force():
    games = [game for game in recorded_games() if game.passes and 52 < len(game.moves) < 60]
    for game in games[:4]:
        assert_exact(positions_of(game.moves), 10)


def test_a_wipe_out_is_worth_its_discs_and_not_the_empty_squares():
    moves = reviewed(positions_of(squares(WIPE_OUT)))
    assert moves[-1].value == 13
    assert all(isinstance(move.loss, int) and 0 <= move.loss <= 128 for move in moves)


@pytest.mark.slow
def test_the_lead_does_not_swing_towards_whoever_is_to_move():
    """Each move's best value is compared with what the rival's move before it had promised."""
    moves = reviewed(positions_of(recorded_games()[20].moves[:48]))
    swings = [b.value + b.loss + a.value for a, b in pairwise(moves) if a.seat != b.seat]
    assert abs(fmean(swings)) < 0.3
    assert fmean(map(abs, swings)) < 1.2
