"""Transcripts and PGN as players have them, and the PGN that is written for them."""

import random
import re

import pytest

from games import GameRecord, Move, RecordError, Result
from games.builtin.reversi import results
from games.builtin.reversi.notation import Pgn
from games.builtin.reversi.pgn import MAX_GAME_CHARACTERS
from games.builtin.reversi.rules import Reversi
from games.builtin.reversi.written_moves import MIRROR, MIRRORED
from games.core.match.recorded import play_record
from tests.games.builtin.reversi.recorded import recorded_games
from tests.games.builtin.reversi.samples import DRAW, TWO_PASSES, WHITE_WINS, WIPE_OUT, squares

TIGER = "f5d6c3d3c4"
PGN = Pgn()


def read(text):
    return [PGN.read(part) for part in PGN.split(text)]


def moves(text):
    return ["".join(move.action for move in record.moves) for record in read(text)]


def mistake(text):
    with pytest.raises(RecordError) as caught:
        read(text)
    return caught.value


def in_pairs(transcript):
    """This is the layout of PGN that is made from the WTHOR base."""
    pairs = re.findall("(..)(..)?", transcript.upper())
    return "".join(f"{number}. {one} {other}\n" for number, (one, other) in enumerate(pairs, 1))


@pytest.mark.parametrize(
    "text",
    [
        "F5D6C3D3C4",
        "F5d6C3d3C4\n",
        "  f5 d6\tc3\N{NO-BREAK SPACE}d3  c4 ",
        "f5,d6, c3,d3 ,c4,",
        "f5;d6;c3;d3;c4",
        "f5 ; d6 ; c3 ; d3 ; c4",
        "f5-d6-c3-d3-c4",
        "+f5-d6+c3-d3+c4",
        "f5/d6|c3_d3.c4",
        '["f5", "d6", "c3", "d3", "c4"]',
        "[f5, d6, c3, d3, c4]",
        "f5\nd6\nc3\nd3\nc4",
        "f5d6\n\nc3d3\nc4",
        "1. f5 d6 2. c3 d3 3. c4",
        "1.f5 2.d6 3.c3 4.d3 5.c4",
        "1.f5d62.c3d33.c4",
        "1) f5 d6\n2) c3 d3\n3) c4 *",
        "1. f5\n1... d6\n2. c3 d3 3.\nc4",
        "1. Black: f5\n2. White: d6\nB:c3 W:d3 Black c4",
        "Black: f5\nWhite: d6\nBlack: c3\nWhite: d3\nBlack: c4",
        "1. f5! d6?! $6 2. c3 {c5\n(no) [%clk 9:58]} d3 (2... g5 (2... f4) {)} 3. e6) 3. c4",
        "f5 d6 ; or f6, which is older\nc3 d3 c4; the Tiger",
        "% made by a program\n# and f6 is better\nf5d6c3d3c4",
        "Club night, 2024-05-01: Ada 33-31 Bo\n-----\n\nf5d6c3d3c4",
        "A vs B\nf5d6c3d3c4",
        "1. Runde (Brett A1)\nFinal on board A1 of the club\nf5 d6 c3 d3 c4\nThanks for the game!",
        "Moves: f5 d6\nc3 d3 c4",
        "https://example.org/replay?moves=f5d6c3d3c4",
        "game_id,winner,game_moves\n1056798,-1,f5d6c3d3c4",
        "\uff46\uff15\uff24\uff16\u3000c3\u3001d3 c4",
        '[FEN "8/8/8/3Pp3/3pP3/8/8/8 b - - 0 1"]\nf5d6c3d3c4',
    ],
)
def test_any_spelling_gives_the_same_unfinished_game(text):
    [record] = read(text)
    assert record.moves == [Move(n % 2, square) for n, square in enumerate(squares(TIGER))]
    assert (record.reason, record.notes) == ("", [])


@pytest.mark.parametrize("between", ["", " "])
@pytest.mark.parametrize(
    "word", ["pass", "PASS", "Pa", "ps", "PP", "p", "--", "@@", "passe", "パス"]
)
def test_a_forced_pass_may_be_written_or_left_out(word, between):
    [record] = read(TWO_PASSES)
    turns = []
    for seat, square in record.moves:
        turns += [square] if len(turns) % 2 == seat else [word, square]
    assert turns.count(word) == 2
    assert read(between.join([*turns, word, word])) == [record]


def test_tags_give_the_names_and_are_kept():
    [record] = read(
        '[event "Cup {A}; (final)"][Site "?"]\n[Date "2024.??.??"]\n[Date "2024.5.1"]\n'
        '[WHITE "Bo \\"B\\" \\\\"]\n[Black “Åda "Ace" [1]”]\n[BlackElo "1073"]\n\n1. f5 *'
    )
    assert record.names == ['Åda "Ace" [1]', 'Bo "B" \\']
    assert record.tags == {"Event": "Cup {A}; (final)", "Date": "2024.5.1", "BlackElo": "1073"}


@pytest.mark.parametrize("head", ["Black: Ada\nwhite : Bo\n", "[Black Ada] [White 'Bo'] "])
def test_names_may_be_written_without_quotes(head):
    assert read(head + TIGER)[0].names == ["Ada", "Bo"]


@pytest.mark.parametrize(
    "each_game",
    [
        "{}\n".format,
        "{}\n\n".format,
        "{} * ".format,
        "Next game\n{}\n".format,
        "Game 7: {}\n".format,
        in_pairs,
        "2. {}\n".format,
        lambda game: f"{game[:8]}\n{game[8:40]}\n{game[40:]}\n",
        lambda game: f'[Event "Cup"]\n[Black "Ada"]\n{in_pairs(game)}',
        lambda game: f'[Black "Ada"] {game} ',
    ],
)
def test_games_are_told_apart_however_they_follow_each_other(each_game):
    games = [DRAW, WIPE_OUT, WIPE_OUT, TIGER, "f5f6e6f4e3", DRAW, WHITE_WINS, TWO_PASSES]
    assert moves("".join(map(each_game, games))) == games


@pytest.mark.parametrize(
    ("text", "move", "line", "reason"),
    [
        ("f5 d6 A1", 3, 1, "Black cannot play “A1”, as it would flip no disc"),
        ("1. f5 d6\n2. c3 h8", 4, 2, "White cannot play “h8”"),
        ("f5d6f5", 3, 1, "“f5” is already taken"),
        ("1. f5 d6\n2. f5 d6", 3, 2, "“f5” is already taken"),
        ("1. e4 e5 2. Nf3", 1, 1, "“e4” is already taken"),
        ("f5d6z9d3", 3, 1, "“z9” is not a square"),
        ("f5 d6 c33 d3", 3, 1, "“c33” is not a square"),
        ("f5 d6 3c d3", 3, 1, "“3c” is not a square"),
        ("f5;zz;c3", 2, 1, "“zz” is not a square"),
        ("f5d6c", 3, 1, "“c” is not a square"),
        ("f9\nd6\nc4", 1, 1, "“f9” is not a square"),
        ("f5 {two\nlines} d6\n2. oops", 3, 3, "“oops” is not a square"),
        ("f5 pass d6", 2, 1, "White has a legal move"),
        (TWO_PASSES[:-2] + " pass pass c1", 15, 1, "Black has a legal move"),
        (WIPE_OUT + "a1", 10, 1, "already over"),
        (DRAW[2:], 1, 1, "Black cannot play “f6”"),
        ("d6c3d3c4", 1, 1, "Black cannot play “d6”"),
        (WIPE_OUT.translate(MIRROR)[:12] + "h8", 7, 1, "Black cannot play “h8”"),
        ("f5 d6\n{never closed c3", 0, 2, "comment"),
        ("f5 d6\n(c5 f4\nc3", 0, 2, "variation"),
        ('[Black "Ada]\nf5', 0, 1, "A tag must look like"),
        ('[Black "Ada"]\n[Result "*"]\n*', 0, 0, "no moves"),
        ('[FEN "8/8/8/3PP3/3PP3/4p3/8/8 b"]\nf5', 0, 0, "standard start"),
        ("(;GM[Othello]B[f5];)", 0, 0, "GGF or SGF"),
        ('[Result "1-0"]\nf5 d6 0-1', 0, 0, "different winners"),
        ("f5 d6 {Black resigns} 1-0", 0, 0, "different winners"),
    ],
)
def test_a_mistake_has_a_move_a_line_and_a_reason(text, move, line, reason):
    error = mistake(text)
    assert (error.move, error.line) == (move, line)
    assert reason in str(error)


@pytest.mark.parametrize("wrong", ["f5d6a1", "a1" + DRAW[2:], "f5d6 oops"])
def test_a_wrong_transcript_in_a_list_spoils_no_other(wrong):
    before, middle, after = PGN.split(f"{DRAW}\n{wrong}\n{WIPE_OUT}")
    assert [len(PGN.read(part).moves) for part in (before, after)] == [60, 9]
    with pytest.raises(RecordError):
        PGN.read(middle)


@pytest.mark.parametrize("wrong", ["f5 {open", "f5 (open", "f5 a1", "f5 zz"])
def test_a_wrong_game_does_not_swallow_the_next(wrong):
    first, second = PGN.split(f'[Event "1"]\n{wrong}\n\n[Event "2"]\n{TIGER} {{shut}}')
    with pytest.raises(RecordError):
        PGN.read(first)
    assert len(PGN.read(second).moves) == 5


@pytest.mark.parametrize(
    ("text", "reason", "leavers", "notes"),
    [
        ("f5 d6 1-0", "resigned", [1], []),
        ("f5 d6 0\N{EN DASH}1 Well played", "resigned", [0], []),
        ('[Result "64-0"] f5 d6', "resigned", [1], []),
        ("f5 d6\nResult: 0 - 1", "resigned", [0], []),
        ("f5 d6 resigns", "resigned", [0], []),
        ("f5 d6\nWhite resigned.", "resigned", [1], []),
        ("f5 d6 {White resigns} 40-24", "resigned", [1], []),
        ("f5 d6 {White wins on time}", "timeout", [0], []),
        ('[Termination "Time forfeit"] f5 d6 33-31', "timeout", [1], []),
        ("f5 d6 ½-½", "agreed", [], []),
        ("f5 d6 {Black should resign}", "", [], []),
        ("f5 {White resigns} d6", "", [], []),
        ('[Result "34-30"] f5 d6', "", [], [results.STOPS_SHORT]),
        (f"{WIPE_OUT} 13-0", "", [], []),
        (f"{WIPE_OUT} 64-0 and a1 was never needed", "", [], []),
        (f"{WHITE_WINS} 2-62", "", [], []),
        (f"{DRAW} 1/2-1/2", "", [], []),
        (f"{WIPE_OUT} 0-1", "", [], [results.DIFFERS]),
        (f"{DRAW} 33-31", "", [], [results.DIFFERS]),
    ],
)
def test_the_record_decides_only_a_game_that_the_board_does_not(text, reason, leavers, notes):
    [record] = read(text)
    assert (record.reason, list(record.leavers), record.notes) == (reason, leavers, notes)


def test_a_game_from_the_mirrored_start_is_turned_over_with_a_note():
    [record] = read(WHITE_WINS.translate(MIRROR))
    assert (record.moves, record.notes) == (read(WHITE_WINS)[0].moves, [MIRRORED])


def test_the_written_pgn_has_the_usual_tags_and_numbers_each_of_blacks_turns():
    played = read(TWO_PASSES)[0].moves
    tags, options = {"Date": "2025.03.09"}, {"clock": "3+2"}
    record = GameRecord(['A_da "A"', "Bo"], played, options=options, tags=tags)
    assert PGN.write(record, {0: Result(1, 17), 1: Result(2, 2)}) == (
        '[Event "?"]\n[Site "?"]\n[Date "2025.03.09"]\n[Round "-"]\n[Black "A_da \\"A\\""]\n'
        '[White "Bo"]\n[Result "17-2"]\n[TimeControl "180+2"]\n\n'
        "1. c4 e3 2. f4 g5 3. f2 d2 4. f6 c5 5. b6 e7 6. h6 h4 7. g7 -- 8. d8 -- 9. c1\n17-2\n"
    )


@pytest.mark.parametrize("filler", ["f5", "f5 ", "{", "(", "[a '] ", '[a "', "1", "; \n", "pa"])
def test_a_game_without_an_end_is_refused_at_the_limit(filler):
    error = mistake("f5 " + filler * (MAX_GAME_CHARACTERS // len(filler) + 1))
    assert error.facts == {"limit": MAX_GAME_CHARACTERS}


def test_damaged_text_is_read_as_legal_moves_or_refused():
    rng = random.Random(1)
    whole = (
        f'[Black "Ada"]\n[Result "1-0"]\n{in_pairs(WIPE_OUT)[:-7]} {{resigns}} (a1) 1-0\n{TIGER}'
    )
    accepted = 0
    for _ in range(500):
        text = list(whole)
        for _ in range(rng.randint(1, 3)):
            text[rng.randrange(len(text))] = rng.choice([*'[]{}()";*-.:\n\\ 1a٣', "", "pa"])
        try:
            records = read("".join(text))
        except RecordError:
            continue
        accepted += 1
        for record in records:
            play_record(Reversi, record, "match", b"seed")
    assert accepted > 50


def test_tournament_games_are_read_from_either_start_and_written_back():
    games = recorded_games()
    games = games[:12] + games[12::10]  # The awkward ones come first.
    transcripts = ["".join(game.moves) for game in games]
    assert moves("\n".join(transcripts).translate(MIRROR)) == transcripts
    records = read("".join(f'[Event "Cup"]\n{in_pairs(each)}\n' for each in transcripts))
    for game, record in zip(games, records, strict=True):
        outcome = play_record(Reversi, record, "match", b"seed").game.outcome()
        assert (outcome[0].score, outcome[1].score) == (game.black, game.white)
        text = PGN.write(record, outcome)
        assert text.count("--") == game.passes
        assert read(text) == [record._replace(tags={"Event": "Cup", "Result": text.split()[-1]})]
