"""The bitboard, against a walk over columns and rows."""

from itertools import product

from hypothesis import given
from hypothesis import strategies as st

from games.builtin.reversi.bitboard import BITS, SQUARES, flips, from_board, moves, names, to_board

boards = st.lists(st.sampled_from("bww."), min_size=64, max_size=64).map("".join)


def flipped_by_walking(board, index):
    flipped = []
    for across, down in set(product((-1, 0, 1), repeat=2)) - {(0, 0)}:
        column, row, run = index % 8 + across, index // 8 + down, []
        while 0 <= column < 8 and 0 <= row < 8 and board[row * 8 + column] != ".":
            if board[row * 8 + column] == "b":
                flipped += run
                break
            run.append(row * 8 + column)
            column, row = column + across, row + down
    return [SQUARES[index] for index in sorted(flipped)]


@given(boards)
def test_moves_and_flips_agree_with_a_walk_on_any_board(board):
    black, white = from_board(board)
    walked = {SQUARES[at]: flipped_by_walking(board, at) for at in range(64) if board[at] == "."}
    assert {square: names(flips(black, white, BITS[square])) for square in walked} == walked
    assert names(moves(black, white)) == [square for square, run in walked.items() if run]


@given(boards)
def test_a_board_survives_the_trip_through_bits(board):
    assert to_board(*from_board(board)) == board


def test_a_line_does_not_wrap_round_the_edge():
    assert moves(BITS["g1"], BITS["h1"]) == 0
    assert flips(BITS["g1"], BITS["h1"], BITS["a2"]) == 0
