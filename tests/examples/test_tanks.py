"""The example game Tanks: its rules, its fog, its frames and its bot."""

import json
import math
from itertools import count

import pytest

from examples.tanks.bot import Hunter
from examples.tanks.maze import FLOOR, fits, is_wall, sine
from examples.tanks.rules import RADAR_EVERY, RADAR_LASTS, RELOAD, WRECKED, Tank, Tanks
from games.check import check_game
from games.core.bot import decide
from games.core.match.journal import Player, Setup
from games.core.match.tick_match import TickMatch
from games.core.protocol import Act
from tests.games.bots import new_game, seeded


def staged(*places):
    """A match just after the radar has gone off."""
    game = new_game(Tanks, seats=len(places))
    game.tanks = {seat: Tank(*place) for seat, place in enumerate(places)}
    game.ticks = RADAR_LASTS
    return game


def run(game, ticks, *actions):
    for action in actions:
        game.apply(0, action)
    for _ in range(ticks):
        game.tick()


def seen_by(game, seat):
    rows = game.view()["tanks"] + ([] if seat is None else game.secret(seat)["tanks"])
    return sorted(row[0] for row in rows)


def bots_play(levels, seconds, seed=b"seed", at=0):
    """Yields the match at each frame."""
    match = TickMatch(Tanks, Setup("match", seed, {"seconds": seconds}))
    match.start([Player("bot", None, level) for level in levels], ["#000000"] * len(levels), ())
    match.at = match.game.ticks = at
    match.start_clock(0)
    seqs = count(10_000)  # A busy player's inputs reach five digits in the longest match.
    while not match.result:
        for seat, level in enumerate(levels):
            if action := decide(Hunter, level, match.sight(seat), b"%d %d" % (match.at, seat)):
                match.act(seat, Act(action, seq=next(seqs)))
        match.advance(match.due())
        yield match


def test_a_tank_is_seen_only_from_nearby_and_not_through_a_wall():
    game = staged((280, 180), (280, 60), (380, 180), (620, 60))
    assert [seen_by(game, seat) for seat in (None, 0, 2, 3)] == [[], [0, 1], [2], [3]]


def test_a_shot_a_hit_and_the_radar_show_a_tank_to_everybody_for_a_while():
    game = staged((60, 60), (360, 60), (900, 660))
    run(game, 1, "aim:90", "fire:1", "fire:0")  # This click is shorter than a tick.
    assert seen_by(game, None) == [0]
    run(game, RELOAD)
    assert (seen_by(game, None), game.tanks[1].health) == ([0, 1], 2)
    run(game, RADAR_EVERY - game.ticks - 1)
    assert seen_by(game, None) == []
    run(game, 1)
    assert seen_by(game, None) == [0, 1, 2]


def test_three_bounced_shells_score_a_point_and_the_wreck_starts_again():
    game = staged((100, 100), (220, 100))
    run(game, 3 * RELOAD, "aim:45", "fire:1")
    assert (game.scores, game.tanks[1].health) == ([1, 0], 0)
    game.let_go(0)
    run(game, WRECKED)
    assert (game.scores, game.tanks[1].health, game.shells) == ([1, 0], 3, {})


def test_shells_fly_where_they_are_aimed_and_nothing_enters_a_wall():
    assert all(abs(sine(d, 1400) - 1400 * math.sin(math.radians(d))) < 4 for d in range(-90, 360))
    chance = seeded("walls")
    for _ in range(100):
        game = staged(chance.choice(FLOOR), chance.choice(FLOOR))
        run(game, 0, f"aim:{chance.below(360)}", f"drive:{chance.below(9)}", "fire:1")
        for _ in range(2 * RELOAD):
            game.tick()
            assert fits(game.tanks[0].x, game.tanks[0].y)
            assert not any(is_wall(x, y) for _, x, y in game.view()["shells"])


def test_a_frame_is_under_600_bytes_with_eight_players_in_a_fight():
    largest = most_shells = 0
    for match in bots_play(["hard"] * 8, 180, at=170 * 30):
        match.game.scores = [99] * 8
        largest = max(largest, *map(len, match.frame().own.values()))
        most_shells = max(most_shells, len(match.view["shells"]))
    assert most_shells >= 5
    assert largest < 600

    # No fight makes a larger frame than this one, where every number is as long as it can be.
    frame = json.loads(match.frame().own[0])
    frame["view"].update(
        tanks=[[7, 900, 660, 8, 359, 3]] * 8, shells=[[7, 900, 660]] * 8, seconds_left=180
    )
    frame.update(acks=[[7, 10_000, 5400]] * 8, secret={"tanks": [], "gun": [1, RELOAD]})
    assert len(json.dumps(frame, separators=(",", ":"))) < 600


@pytest.mark.slow
def test_each_level_of_the_bot_outscores_the_one_below():
    *_, match = bots_play(["easy", "normal", "hard"] * 2, 180)
    easy, normal, hard = (sum(match.game.scores[level::3]) for level in range(3))
    assert 0 < easy < normal < hard


@pytest.mark.slow
def test_checkgame_passes_it_and_finds_a_view_that_shows_hidden_tanks():
    check_game(Tanks, matches=4)
    with pytest.raises(AssertionError, match="something hidden"):
        check_game(Leaky, matches=1)


class Leaky(Tanks):
    def view(self):
        return {**super().view(), "tanks": [self.row(seat) for seat in self.seats]}
