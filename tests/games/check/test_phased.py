"""The check understands offers, optional actions, phases and teams.

Most of these tests play in this process, as starting one costs more than their matches do.
"""

import faulthandler
from io import BytesIO, StringIO
from unittest.mock import Mock

import pytest
from django.core.management import call_command

from examples.quips.rules import Quips
from examples.spades.rules import Spades
from games import Rng
from games.check import Effort, check_game
from games.check.plan import Job
from games.check.progress import Progress
from games.check.runner import Runner
from games.check.traps import is_trapped
from games.core.bot import RandomBot
from tests.games.check import phased
from tests.site import ROOT

FAULTS = {
    phased.SplitsAtEveryColon: ("exception", "too many values to unpack"),
    phased.ExpectsAscii: ("exception", "UnicodeEncodeError"),
    phased.HasNoRoomForTheLongestText: ("exception", "len(value) < 40"),
    phased.MissesTheGreatestNumber: ("exception", ",999'"),
    phased.MissesTheLeastNumber: ("exception", "'aim:-500,"),
    phased.ExpectsDifferentTexts: ("exception", "in self.said.values()"),
    phased.RaisesOnAnOptionalAction: ("exception", "plays 'say'"),
    phased.ExpectsEveryAnswer: ("exception", "the deadline passes"),
    phased.ExpectsItsEnumBack: ("exception", "'str' object has no attribute 'name'"),
    phased.SetsNoNextDeadline: ("nobody to move", "no deadline is set"),
    phased.HasNoDeadlinePassed: ("broken contract", "no method deadline_passed(self)"),
    phased.SetsADeadlineInView: ("broken contract", "view() calls set_deadline()"),
    phased.HasItsOwnPhaseDeadline: ("broken contract", "self.phase_deadline is 3"),
    phased.HasItsOwnSetDeadline: ("broken contract", ".set_deadline hides a name"),
    phased.CountsTeamsInAMatch: ("broken contract", "self.team_count is 2"),
    phased.FlagsAPassedDeadline: ("broken contract", "self.deadline_passed is False"),
    phased.HasTwoOffersOfOneName: ("bad action", "two offers named 'aim'"),
    phased.HasAnOfferInBothLists: ("bad action", "optional_actions(0) has two offers named 'say'"),
    phased.HidesAnOptionalActionBehindAnOffer: ("bad action", "would take that for the offer"),
    phased.MakesAnOfferByHand: ("bad action", "Make an offer with Offer.text()"),
    phased.HasABlankExample: ("bad action", "the example ' '"),
    phased.ForgetsToReturnItsOptionalActions: ("bad action", "must be a list, not None"),
    phased.ListsAnActionOnlyOffTurn: ("bad action", "'taunt' only off turn"),
    phased.ListsHalfACharacter: ("bad action", r"no client could send '\ud83d'"),
    phased.ListsOffersOnce: ("bad action", "the server refuses it"),
    phased.WaitsForAnAnswerForEver: ("never ends", "leads back to the same position"),
    phased.NeverCountsTheLastRound: ("never ends", "does deadline_passed() ever lead"),
    phased.TrappedInAPhase: ("never ends", "and no deadline does"),
    phased.LeaksInAnOffer: ("leak", "['limit'] tells seat"),
    phased.LeaksInOptionalActions: ("leak", "optional_actions("),
    phased.LeaksInADeadline: ("leak", "The deadline tells"),
}


@pytest.fixture
def play(tmp_path, monkeypatch):
    monkeypatch.setattr("games.check.progress.faulthandler", Mock(faulthandler))  # It ends pytest.

    def play(rules, matches=24, longest=100, bot=None):
        job = Job(rules, bot, Effort(matches=matches, longest=longest))
        return Runner(job, Progress(tmp_path, 60), BytesIO()).run()

    return play


@pytest.mark.parametrize("rules", FAULTS)
def test_a_mistake_is_caught_and_named(play, rules):
    report = play(rules)
    assert report.fault, report
    assert (report.fault.kind, FAULTS[rules][1] in str(report)) == (FAULTS[rules][0], True), report


@pytest.mark.parametrize("rules", [phased.Words, phased.Riddle, phased.Sprint, phased.Snap])
def test_a_sound_game_with_phases_passes_without_a_warning(play, rules):
    report = play(rules, matches=4, longest=2000, bot=RandomBot)
    assert (report.fault, report.warnings) == (None, [])
    assert sum(row.matches for row in report.wins) == 2


def test_an_action_that_is_listed_on_and_off_turn_draws_a_warning(play):
    [warning] = play(phased.OffersADrawOffTurn, matches=8).warnings
    assert "also lists '0' off turn" in warning


def test_a_position_that_an_optional_action_or_a_deadline_ends_is_no_trap():
    pile = phased.EndsByOptionalAction([0, 1], {"size": 1}, Rng(b""))
    assert not is_trapped(pile, Mock())
    assert not is_trapped(phased.Snap([0, 1], {}, Rng(b"")), Mock())


def test_a_teams_win_is_no_draw_and_a_joint_loss_is_neither(play):
    report = play(phased.Pairs)
    assert (report.fault, report.warnings, len(report.wins) > 2) == (None, [], True)
    for row in report.wins:
        assert (row.by_team, row.draws) == ([row.matches, 0], 0)
        assert row.by_seat == [row.matches, 0, row.matches, 0][: len(row.by_seat)]
    rows = play(phased.Together).wins
    assert all(row.by_team[0] + row.losses == row.matches and not row.draws for row in rows)
    assert 0 < sum(row.losses for row in rows) < sum(row.matches for row in rows)


@pytest.mark.slow
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("rules", [Quips, Spades])
def test_the_examples_pass_without_a_warning(rules):
    assert check_game(rules, RandomBot, matches=8).wins


@pytest.mark.slow
def test_the_command_shows_wins_by_team():
    call_command("checkgame", ROOT / "examples/spades", "--matches=1", stdout=(said := StringIO()))
    assert "Wins by team" in said.getvalue()
