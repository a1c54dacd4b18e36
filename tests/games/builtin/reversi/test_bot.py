"""Reversi's bot, with its search and evaluation."""

from functools import cache

import pytest

from games.builtin.reversi.bitboard import BITS, each, flips, from_board, moves
from games.builtin.reversi.bot import ReversiBot
from games.builtin.reversi.evaluation import STAGE_SIZE, STAGES, evaluate, fitted_weights
from games.builtin.reversi.rules import Reversi
from games.builtin.reversi.search import CORNERS, after, best_move
from tests.games.bots import new_game, seeded, sight
from tests.games.builtin.reversi.samples import WIPE_OUT, squares


def random_game(seed, empties):
    game, rng = new_game(Reversi), seeded(seed)
    for _ in range(60 - empties):
        game.apply(game.to_move, rng.choice(game.legal(game.to_move)))
    return game


def position(game):
    return game.discs[game.to_move], game.discs[1 - game.to_move]


def choice(game, level="hard", seed=0):
    return ReversiBot(level, seeded(seed)).choose(sight(game, game.to_move))


def minimax():
    """A plain one, which prunes nothing: the final margin for the side to move."""

    @cache
    def margin(own, other):
        margins = []
        for move in each(moves(own, other)):
            flipped = flips(own, other, move)
            margins.append(-margin(other ^ flipped, own | flipped | move))
        if margins:
            return max(margins)
        return -margin(other, own) if moves(other, own) else own.bit_count() - other.bit_count()

    return margin


@pytest.mark.parametrize(("empties", "seed"), [(10, 0), (10, 1), *((8, n) for n in range(2, 14))])
def test_hard_plays_the_last_ten_squares_perfectly_however_few_its_nodes(
    empties, seed, monkeypatch
):
    monkeypatch.setattr("games.builtin.reversi.bot.HARD_NODES", 1)
    game, margin = random_game(seed, empties), minimax()
    while game.outcome() is None:
        square = choice(game)
        assert -margin(*after(*position(game), BITS[square])) == margin(*position(game))
        game.apply(game.to_move, square)


@pytest.mark.parametrize("nodes", [0, 5, 300])
@pytest.mark.parametrize("empties", [40, 13])
def test_a_search_that_runs_out_of_nodes_still_gives_a_move(nodes, empties):
    own, other = position(random_game(0, empties))
    legal = list(each(moves(own, other)))
    assert best_move(own, other, legal, nodes) in legal


@pytest.mark.parametrize("level", ["normal", "hard"])
def test_a_wipe_out_is_not_missed(level):
    game = new_game(Reversi)
    for square in squares(WIPE_OUT)[:-1]:
        game.apply(game.to_move, square)
    game.apply(game.to_move, choice(game, level))
    assert game.score(1) == 0


def test_easy_takes_a_corner_when_it_can():
    games = [random_game(seed, 25) for seed in range(20)]
    offered = [game for game in games if moves(*position(game)) & CORNERS]
    assert offered
    assert all(BITS[choice(game, "easy")] & CORNERS for game in offered)


def test_hard_varies_its_opening():
    def opening(seed):
        game = new_game(Reversi)
        game.apply(0, "f5")
        for turn in range(5):
            game.apply(game.to_move, choice(game, seed=(seed, turn)))
        return game.transcript

    assert len({opening(seed) for seed in range(6)}) > 2


def test_the_stored_weights_fit_the_shapes():
    assert [len(table) for table in fitted_weights()] == [STAGE_SIZE] * STAGES


@pytest.mark.parametrize("empties", [45, 25, 12])
def test_a_position_and_its_mirror_images_have_one_estimate(empties):
    board = random_game(0, empties).view()["board"]
    rows = [board[start : start + 8] for start in range(0, 64, 8)]
    images = [board, board[::-1], "".join(rows[::-1]), "".join(board[n::8] for n in range(8))]
    assert len({evaluate(*from_board(image), fitted_weights()) for image in images}) == 1
