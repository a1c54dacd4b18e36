"""Each fault is caught in a game made to have it, and games that are right pass.

The games are in other modules, since each of a check's six processes imports the one that has them.
"""

import os
import subprocess
import sys

import pytest

from games.builtin.duel.rules import Duel
from games.check import check_game, examine, processes
from tests.games.check import broken, samples
from tests.site import ROOT

QUICK = {"matches": 24, "longest": 200}
FAULTS = {
    broken.Nameless: ("bad declaration", "Nameless.players is 2"),
    broken.ViewsBySeat: ("bad declaration", "must be the method view(self)"),
    broken.AsksAnInstanceForItsClock: ("bad declaration", "needs @classmethod"),
    broken.HasANumberForAMethod: ("bad declaration", "must be the method timeout(self, seat)"),
    broken.TakesBackWithSecrets: ("bad declaration", "allows_takebacks must be False"),
    broken.DrawsWithItself: ("bad declaration", "is cooperative"),
    broken.TakesBackAHiddenMove: ("broken contract", "allows_takebacks must be False"),
    broken.TakesBackADie: ("broken contract", "allows_takebacks must be False"),
    broken.SkipsTheBasesInit: ("broken contract", "call super().__init__"),
    broken.HidesAMethod: ("broken contract", "self.secret is 7"),
    broken.LetsNobodyLeave: ("broken contract", "call super().leave"),
    broken.SeatsTooMany: ("broken contract", "is 9, and players is range(2, 5)"),
    broken.CountsTimeInFloats: ("broken contract", "whole milliseconds"),
    broken.Raises: ("exception", "10 // (self.pile - 3)"),
    broken.RaisesWithOneChoice: ("exception", "size=9"),
    broken.RaisesAtAFullTable: ("exception", "4 players"),
    broken.RaisesOnTimeout: ("exception", "time runs out"),
    broken.RaisesOnJoin: ("exception", "joins"),
    broken.RaisesInTheNextRound: ("exception", "the next round begins"),
    broken.RaisesWhenASocketDrops: ("exception", "loses its socket"),
    broken.Exits: ("exception", "status 3"),
    broken.Endless: ("never ends", "not over after 200 moves"),
    broken.EndlessTicks: ("never ends", "not over after 200 ticks"),
    broken.Trapped: ("never ends", "no moves lead from this position"),
    broken.IgnoresTheClock: ("never ends", "timeout() changed nothing"),
    broken.WaitsOnNobody: ("nobody to move", "waiting_on() is empty"),
    broken.WaitsOnANumber: ("nobody to move", "must be a list, not 0"),
    broken.WaitsOnALeaver: ("nobody to move", "which has left"),
    broken.HasNoMove: ("nobody to move", "has no legal action"),
    broken.NumbersAsActions: ("bad action", "legal(0) is [1]"),
    broken.UsesRandom: ("not deterministic", "use `random`"),
    broken.UsesTheDate: ("not deterministic", "read the clock"),
    broken.UsesAStopwatch: ("not deterministic", "frame.view.extra was False, now True"),
    broken.UsesSetOrder: ("not deterministic", "order of a set"),
    broken.UsesObjectOrder: ("not deterministic", "id()"),
    broken.CountsInItsClass: ("not deterministic", "CountsInItsClass.ids is shared"),
    broken.SharesAListThatItClears: ("not deterministic", ".history is shared"),
    broken.DrawsInLegal: ("not deterministic", "legal() draws from rng"),
    broken.ChangesInView: ("not deterministic", "view() changes the state"),
    broken.ShowsIntKeys: ("not JSON", "view()['extra'] has the key 0"),
    broken.ShowsNan: ("not JSON", "view()['extra'][0] is nan"),
    broken.ShowsASet: ("not JSON", "no such set"),
    broken.ShowsAnObject: ("not JSON", "no such Piece"),
    broken.HasBytesAsASecret: ("not JSON", "secret(0)['hand'] is b'ace'"),
    broken.KeepsText: ("not JSON", "is ['far']"),
    broken.ShowsTooMuch: ("frame too large", "A frame has 300,"),
    broken.ShowsItsOwnList: ("shared state", "view()['extra'] is the game's own list"),
    broken.ShowsAModulesList: ("shared state", "has changed since"),
    broken.LeaksInView: ("leak", "view()['extra'] tells"),
    broken.LeaksInSecret: ("leak", "['best'] tells seat"),
    broken.LeaksInLegal: ("leak", "legal("),
    broken.RedrawsNothing: ("idle redraw", "changed nothing"),
    broken.RanksOnlyTheWinner: ("bad outcome", "has the seats [0]"),
    broken.ForgetsLeavers: ("bad outcome", "with any that left"),
    broken.ScoresInHalves: ("bad outcome", "not a Result of two ints"),
    broken.ScoresTooMuch: ("bad outcome", "too large to be stored"),
}
BAD_BOTS = {
    broken.GreedyBot: "chose '2', which is not legal",
    broken.HardRaisesBot: "The hard bot",
    broken.SilentBot: "chose None",
    broken.MeddlingBot: "changed sight.view",
}


@pytest.fixture
def without_rebuilds(monkeypatch):
    """Warnings and figures come from playing alone, so their tests can skip five processes."""
    monkeypatch.setattr(processes, "STAGES", ["play"])


@pytest.mark.parametrize("rules", FAULTS)
def test_a_broken_game_is_caught(rules):
    kind, said = FAULTS[rules]
    report = examine(rules, **QUICK)
    assert report.fault, report
    assert report.fault.kind == kind, str(report)
    assert said in str(report)


@pytest.mark.parametrize("bot", BAD_BOTS)
def test_a_broken_bot_is_caught(bot):
    report = examine(samples.Pile, bot, matches=300)
    assert report.fault.kind == "bad bot"
    assert BAD_BOTS[bot] in str(report)


@pytest.mark.parametrize(
    ("rules", "line"), [(broken.Hangs, "in apply"), (broken.HangsInC, "sum(itertools.repeat(0))")]
)
def test_a_call_that_never_returns_is_stopped_and_shown(rules, line):
    fault = examine(rules, patience=0.3).fault
    assert (fault.kind, fault.plan.seed) == ("hang", 0)
    assert line in fault.traceback
    assert rules is broken.HangsInC or fault.moves[-1].endswith("plays '2'")


@pytest.mark.parametrize(
    "rules", [broken.DuelThatShowsAChosenCard, broken.DuelThatShowsTheNextDraw]
)
def test_the_duels_redraw_shows_up_a_leak(rules):
    assert examine(rules, **QUICK).fault.kind == "leak"


@pytest.mark.parametrize(
    "rules", [broken.WaitsOnALeaver, broken.LeaksInSecret, broken.UsesSetOrder, broken.Endless]
)
def test_the_seed_alone_shows_the_same_fault_with_the_same_moves(rules):
    fault = examine(rules, **QUICK).fault
    assert examine(rules, seed=fault.plan.seed, longest=200).fault == fault


def test_a_match_whose_frames_keep_growing_is_given_up_sooner():
    assert "not over after 1,000 moves" in examine(broken.EndlessWithALog).fault.message


def test_a_fault_fails_a_test_with_the_report():
    with pytest.raises(
        AssertionError, match=r"(?s)ZeroDivisionError.*plays.*add seed=\d"
    ) as caught:
        check_game(broken.Raises)
    assert str(caught.value).count("File ") == 1  # the rules' own line, and none of the site's


@pytest.mark.parametrize("rules", [samples.Quirky, samples.Race, samples.OpenRally])
def test_a_game_that_is_right_passes_without_a_warning(rules):
    report = examine(rules, matches=24, longest=60)
    assert (report.fault, report.warnings, report.matches) == (None, [], 24)


@pytest.mark.parametrize(
    ("rules", "bot", "matches"),
    [
        (samples.TimedRally, None, 2),
        (samples.Sandbox, None, 2),
        (samples.Marathon, None, 12),
        (samples.Climb, samples.UpwardBot, 2),
    ],
)
def test_a_game_that_is_long_or_ends_by_clock_or_leaving_only_draws_a_warning(rules, bot, matches):
    with pytest.warns(UserWarning, match="had no outcome after 400"):
        check_game(rules, bot, matches=matches, longest=400)


@pytest.mark.parametrize(
    ("rules", "matches", "said"),
    [
        (
            samples.WithoutRedraw,
            1,
            ["no redraw()", "No match was played with size=9", "passes 2**53"],
        ),
        (samples.Tangled, 6, ["deepcopy() fails"]),
        (samples.KnocksOutAndRedrawsTheDeck, 6, ["a rival", "a stranger", "when 2 remained"]),
    ],
)
def test_what_went_unchecked_is_said(without_rebuilds, rules, matches, said):
    warnings = examine(rules, matches=matches).warnings
    assert all(part in warning for part, warning in zip(said, warnings, strict=True))


def test_the_figures_show_that_the_first_seat_wins_most_classic_duels(without_rebuilds):
    report = examine(Duel, matches=400)
    (classic,) = [row for row in report.wins if "classic" in row.set_up and "wins=1" in row.set_up]
    assert sum(classic.by_seat) + classic.draws == classic.matches
    assert 0.6 < classic.by_seat[0] / classic.matches < 0.8
    assert 200 < report.frame_bytes.median <= report.frame_bytes.most < 400
    assert 0 < report.microseconds.median <= report.microseconds.most


def test_what_cannot_be_checked_is_refused_in_plain_words():
    class Local(samples.Pile): ...

    with pytest.raises(ValueError, match="top level of a module"):
        check_game(Local)
    with pytest.raises(TypeError, match="subclass of TurnGame"):
        check_game("duel")
    with pytest.raises(ValueError, match="matches must be above 0"):
        check_game(Duel, matches=0)


def test_a_games_own_test_needs_no_django_and_finds_the_bot_beside_the_rules(tmp_path):
    (tmp_path / "mine").mkdir()
    for module, source, base in [("rules", samples, "Pile"), ("bot", broken, "SilentBot")]:
        text = f"from {source.__name__} import {base}\nclass Mine({base}): ..."
        (tmp_path / "mine" / f"{module}.py").write_text(text)
    script = (
        "import sys; from games.check import examine; from mine.rules import Mine;"
        "print(examine(Mine).fault.kind, 'django' in sys.modules)"
    )
    variables = {**os.environ, "PYTHONPATH": str(ROOT), "DJANGO_SETTINGS_MODULE": ""}
    output = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, env=variables)
    assert output.split() == [b"bad", b"bot", b"False"]
