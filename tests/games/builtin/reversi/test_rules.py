"""The rules of Reversi, against known counts and tournament games."""

import pickle
from collections import Counter

import pytest

from games import Result, Rng, TimeControl
from games.builtin.reversi.rules import Reversi
from tests.games.builtin.reversi.recorded import recorded_games
from tests.games.builtin.reversi.samples import DRAW, TWO_PASSES, WHITE_WINS, WIPE_OUT, squares

# The four ways to lay the board down that leave the opening position as it is.
MIRRORINGS = {
    "as played": lambda column, row: (column, row),
    "half turn": lambda column, row: (7 - column, 7 - row),
    "a1-h8": lambda column, row: (row, column),
    "h1-a8": lambda column, row: (7 - row, 7 - column),
}


def mirrored(square, mirroring):
    column, row = MIRRORINGS[mirroring]("abcdefgh".index(square[0]), int(square[1]) - 1)
    return f"{'abcdefgh'[column]}{row + 1}"


def after(moves=()):
    game = Reversi([0, 1], {"clock": "10+5"}, Rng(b"unused"))
    for square in moves:
        [seat] = game.waiting_on()
        assert game.outcome() is None
        assert square in game.legal(seat)
        game.apply(seat, square)
    return game


def rows(game):
    board = game.view()["board"]
    return [board[start : start + 8] for start in range(0, 64, 8)]


def test_the_board_opens_with_white_on_d4_and_e5_and_black_on_d5_and_e4():
    assert after().view() == {
        "board": "." * 24 + "...wb..." + "...bw..." + "." * 24,
        "to_move": 0,
        "transcript": "",
        "flipped": [],
        "passed": None,
        "passes": [],
    }


def test_seat_0_is_black_and_moves_first():
    game = after()
    assert Reversi.colours[0] == "#111111"
    assert game.waiting_on() == [0]
    assert game.legal(0) == ["d3", "c4", "f5", "e6"]
    assert game.legal(1) == []


def test_two_play_and_have_no_secrets():
    assert list(Reversi.players) == [2]
    assert after().secret(0) is None


def test_a_move_flips_what_it_encloses_and_hands_over():
    game = after(["f5"])
    assert rows(game)[3:5] == ["...wb...", "...bbb.."]
    assert game.view()["flipped"] == ["e5"]
    assert (game.score(0), game.score(1)) == (4, 1)
    assert (game.legal(0), game.legal(1)) == ([], ["f4", "d6", "f6"])


def test_positions_after_one_to_seven_plies_match_the_perft_figures():
    positions = Counter()

    def count(game, ply):
        [seat] = game.waiting_on()
        legal = game.legal(seat)
        positions[ply] += len(legal)
        if ply < 7:
            saved = pickle.dumps(game)
            for square in legal:
                branch = pickle.loads(saved)
                branch.apply(seat, square)
                count(branch, ply + 1)

    count(after(), 1)
    assert [positions[ply] for ply in range(1, 8)] == [4, 12, 56, 244, 1396, 8200, 55092]


def test_a_player_without_a_move_is_passed_for_and_the_view_says_whose_pass_it_was():
    game = after(squares(TWO_PASSES)[:13])
    assert game.waiting_on() == [0]
    assert game.legal(1) == []
    assert (game.view()["passed"], game.view()["passes"]) == (1, [13])


def test_a_pass_stays_in_the_list_but_is_news_only_until_the_next_move():
    view = after(squares(TWO_PASSES)).view()
    assert (view["passed"], view["passes"]) == (None, [13, 14])


def test_the_transcript_is_the_squares_played_without_passes():
    assert after(squares(TWO_PASSES)).view()["transcript"] == TWO_PASSES


@pytest.mark.parametrize(
    ("transcript", "black", "white"),
    [
        (WIPE_OUT, Result(1, 13), Result(2, 0)),
        (TWO_PASSES, Result(1, 17), Result(2, 2)),
        (WHITE_WINS, Result(2, 2), Result(1, 18)),
        (DRAW, Result(1, 32), Result(1, 32)),
    ],
    ids=["wipe-out", "black wins", "white wins", "draw"],
)
def test_it_ends_when_neither_can_move_and_ranks_by_discs(transcript, black, white):
    game = after(squares(transcript))
    assert game.outcome() == {0: black, 1: white}
    assert game.waiting_on() == game.legal(0) == game.legal(1) == []
    assert game.view()["to_move"] is None


@pytest.mark.parametrize("mirroring", MIRRORINGS)
def test_every_recorded_game_ends_with_its_discs_and_passes(mirroring):
    for recorded in recorded_games():
        game = after([mirrored(square, mirroring) for square in recorded.moves])
        view, outcome = game.view(), game.outcome()
        discs = (recorded.black, recorded.white)
        assert (outcome[0].score, outcome[1].score) == discs, recorded
        assert (view["board"].count("b"), view["board"].count("w")) == discs, recorded
        assert len(view["passes"]) == recorded.passes, recorded


def test_each_clock_is_minutes_plus_seconds_a_move_and_the_default_is_10_plus_5():
    controls = [Reversi.time_control({"clock": clock}) for clock in Reversi.choices["clock"]]
    assert controls == [
        TimeControl(600_000, 5000, per_move=False, shown=True),
        TimeControl(300_000, 0, per_move=False, shown=True),
        TimeControl(180_000, 2000, per_move=False, shown=True),
        TimeControl(60_000, 0, per_move=False, shown=True),
        TimeControl(30 * 60_000, 0, per_move=True, shown=False),
    ]


def test_a_player_out_of_time_leaves_with_their_discs_as_the_score():
    game = after(["f5"])
    game.timeout(1)
    assert (game.left, game.score(1)) == ([1], 1)
