import json

from games.builtin.reversi.rules import Reversi
from games.core.match.journal import Acted, Player, Setup, Started
from games.core.match.line import final_line
from games.core.match.replay import read_recording
from games.core.match.turn_match import TurnMatch
from games.core.protocol import Act

SETUP = Setup("m", b"seed", {"clock": "3+2"})


def played(*steps):
    """Each step takes a second, and is a square or a number of moves to take back."""
    match = TurnMatch(Reversi, SETUP)
    match.start([Player("ada", 1), Player("bo", 2)], ["", ""], ())
    for second, step in enumerate(steps, 1):
        match.advance(1000 * second)
        if isinstance(step, int):
            match.take_back(step)
        else:
            match.act(match.game.to_move, Act(step, turn=match.moment))
    return match


def test_the_final_line_has_neither_the_moves_taken_back_nor_their_time():
    start, *moves = final_line(played("d3", "c3", "c4", 2, "e3", "f4", 1, "f5").take_entries())
    assert isinstance(start, Started)
    assert moves == [Acted(1000, 0, "d3"), Acted(2000, 1, "e3"), Acted(3000, 0, "f5")]


def test_the_replay_is_that_of_a_match_with_no_takebacks_while_live_turns_go_on():
    match = played("d3", "c3", "c4", 2, "e3", "f4", 1, "f5")
    straight = played("d3", "e3", "f5")
    assert read_recording(match.recorder.finish()) == read_recording(straight.recorder.finish())
    assert [json.loads(frame.public)["turn"] for frame in match.new_frames] == list(range(9))
