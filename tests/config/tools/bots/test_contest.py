"""Contests between real files, each in its own process."""

import json
import signal
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from django.core.management import CommandError, call_command
from hypothesis import given
from hypothesis import strategies as st

from config.tools.bots import process
from config.tools.bots.contest import Contest
from config.tools.bots.entrants import BuiltInEntrant, FileEntrant, bot_files, names_for
from games import Result, TurnGame, registry
from games.core.bot import RandomBot
from tests.config.tools.bots.files import ANY, EXAMPLE, Command, write_bot
from tests.site import PATIENCE, ROOT, eventually


def play(game, *files, seconds=PATIENCE, behind=None, matches=2, seed=1, **options):
    """The files play each other, and one alone plays at random against a bot without a process."""
    rules = registry.load(game).rules if isinstance(game, str | Path) else game
    entrants = [FileEntrant(file.stem, file, seconds) for file in files]
    entrants += [BuiltInEntrant(RandomBot, level) for level in ("easy", "hard")[len(files) :]]
    options = rules.with_defaults(options)
    behind = behind or seconds
    contest = Contest(rules, options, entrants, matches=matches, seed=seed, seconds=behind)
    try:
        return contest, [played for _, played in contest.play()]
    finally:
        for entrant in entrants:
            entrant.stop()


def reasons(contest):
    return [fault.reason for outcome in contest.outcomes for fault in outcome.faults]


def test_a_faulty_bot_loses_that_match_with_the_reason_and_plays_the_next(tmp_path):
    faults = {
        "1 / 0": "failed at Zoë 李.py, line 5: ZeroDivisionError: division by zero",
        "exit()": "exited at Zoë 李.py, line 5",
        "input()": "line 5: OSError: a bot cannot read input",
        "None": "returned None, but choose() must return an action",
        "[4]": "returned [4], but an action is a string",
        "'z9'": "chose 'z9', but the legal actions were ",
        "'\\ud800'": "UnicodeEncodeError",
        "__import__('helper').fail()": "failed at helper.py, line 1: KeyError: 'x'",
        "os._exit(3)": "exited with the code 3",
    }
    (tmp_path / "helper.py").write_text("def fail(): return {}['x']")
    body = "return eval(FAULTS.pop(0)) if FAULTS else None"
    bot = write_bot(tmp_path / "Zoë 李.py", body, top=f"FAULTS = {list(faults)!r}")
    contest, _ = play("reversi", bot, matches=len(faults) + 1)
    for reason, wanted in zip(reasons(contest), [*faults.values(), "Zero"], strict=True):
        assert wanted in reason
    assert [(row.name, row.points) for row in contest.standings()] == [
        ("built-in hard", 10),
        ("Zoë 李", 0),
    ]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("x = 1", "must define one subclass of games.Bot, but bot.py has none"),
        ("from games import Bot\nclass A(Bot): pass", "lacks the method choose(self, sight)"),
        ("\nx = (", "failed at bot.py, line 2: SyntaxError"),
        ("\nwhile True: pass", "took over 0.2 s to load, at bot.py, line 2"),
    ],
)
def test_a_file_that_does_not_load_loses_every_match(tmp_path, monkeypatch, text, reason):
    monkeypatch.setattr(process, "LOAD_SECONDS", 0)
    (tmp_path / "bot.py").write_text(text)
    seconds = 0.2 if "while" in text else PATIENCE
    contest, _ = play("reversi", tmp_path / "bot.py", seconds=seconds)
    assert [each[: len(reason)] for each in reasons(contest)] == [reason] * 2


@pytest.mark.slow
def test_a_bot_that_always_hangs_is_waited_for_only_three_times(tmp_path, capsys):
    bot = write_bot(tmp_path / "ループ.py", "print('asked'); return 10**10**10")
    contest, _ = play("reversi", bot, seconds=0.3, matches=20)
    assert reasons(contest) == ["took over 0.3 s to choose, at ループ.py, line 5"] * 20
    assert capsys.readouterr().err == "ループ> asked\n" * 3


@pytest.mark.slow
def test_a_real_time_bot_must_keep_up_with_the_game(tmp_path):
    bot = write_bot(tmp_path / "slow.py", "time.sleep(0.2)")
    contest, _ = play("arena", bot, behind=1, matches=1)
    assert reasons(contest) == ["fell 1 s behind the game, which has a frame every 50 ms"]


def test_the_same_seed_gives_the_same_matches_even_to_a_bot_that_uses_random(tmp_path):
    bot = write_bot(tmp_path / "random.py", "return random.choice(sight.legal)", "import random")
    runs = [play("reversi", bot, seed=seed)[1] for seed in (1, 1, 2)]
    first, again, other = ([each.result.view["transcript"] for each in run] for run in runs)
    assert first == again
    assert len({*first, *other}) == 4


@pytest.mark.parametrize(
    ("game", "sides"),
    [
        ("duel", "eh"),
        ("snake", "eh"),
        (ROOT / "examples/quips", "ehe"),
        (ROOT / "examples/spades", "eheh"),
    ],
)
def test_each_kind_of_game_is_played_to_its_end_from_both_sides(game, sides):
    contest, played = play(game, rounds=1, hands=1)
    seated = ["".join(each.name[9] for each in one.seated) for one in played]
    assert seated == [sides, sides.translate(str.maketrans("eh", "he"))]
    assert {each.result.reason for each in played} == {"finished"}
    for outcome, each in zip(contest.outcomes, played, strict=True):
        assert sum(outcome.points) == 1
        if len({standing.name for standing in each.result.standings if standing.rank == 1}) == 1:
            assert outcome.points[outcome.players.index(each.result.standings[0].name)] >= 0.5


class Endless(TurnGame):
    players = range(2, 3)
    ending = None

    def waiting_on(self):
        return [0]

    def legal(self, seat):
        return ["go"]

    def apply(self, seat, action):
        pass

    def view(self):
        return {}

    def score(self, seat):
        return 7

    def outcome(self):
        return self.ending


@pytest.mark.parametrize(
    ("changes", "points"),
    [
        ({}, [1, 1]),
        ({"ending": {0: Result(2, 0), 1: Result(1, 0)}}, [1, 1]),
        ({"team_count": 1, "ending": dict.fromkeys([0, 1], Result(1, 0))}, [2, 2]),
        ({"team_count": 1, "ending": dict.fromkeys([0, 1], Result(2, 0))}, [0, 0]),
        ({"players": range(1, 2)}, [14, 14]),
    ],
)
def test_endless_cooperative_and_solo_games_have_points(monkeypatch, changes, points):
    monkeypatch.setattr("config.tools.bots.match.MAX_TURNS", 10)
    contest, _ = play(type("Game", (Endless,), changes))
    assert [row.points for row in contest.standings()] == points


@pytest.mark.slow
def test_a_bot_imagines_its_own_hand_and_holds_no_seed_or_other_hand(tmp_path, capsys):
    body = (
        "from games.core.copies import thaw; held = thaw(sight.redrawn, None).hands; "
        "assert sight.imagine(self.rng).hands[sight.seat] == sight.secret['hand']; "
        f"sight.moment < 4 and print(json.dumps([os.getpid(), sight.seat, held])); {ANY}"
    )
    bot = write_bot(tmp_path / "spy.py", body, "import json, games; games.Bot.imagines = True")
    contest, [played] = play(ROOT / "examples/spades", bot, matches=1, hands=1)
    assert reasons(contest) == []
    rules, setup = played.match.rules, played.match.setup
    dealt = rules(range(4), setup.options, type(played.match.game.rng)(setup.seed)).hands
    told = [json.loads(line[5:]) for line in capsys.readouterr().err.splitlines()]
    assert len({pid for pid, _, _ in told}) == 2
    for _, seat, held in told:
        assert [hand == true for hand, true in zip(held, dealt, strict=True)] == [
            each == seat for each in range(4)
        ]


@pytest.mark.slow
def test_a_games_own_bot_file_can_enter():
    contest, _ = play("duel", ROOT / "games/builtin/duel/bot.py")
    assert (len(contest.outcomes), reasons(contest)) == (2, [])


def test_a_folder_stands_for_its_bots_and_namesakes_are_told_apart(tmp_path):
    for name in ("ada/bot.py", "bo/bot.py", "cy v2.0.py", "_helper.py", "._cy.py", "notes.txt"):
        write_bot(tmp_path / name)
    files = bot_files(str(tmp_path)) + bot_files(str(tmp_path / "cy v2.0.py"))
    assert names_for(files) == ["ada/bot", "bo/bot", "cy v2.0", "cy v2.0 (2)"]


@given(st.lists(st.sampled_from(["/a/x.py", "/b/x.py", "/a/x", "/x (2).py", "/x.py", "/y.py"])))
def test_no_two_entrants_have_one_name(files):
    assert len({"y", *names_for([Path(file) for file in files], ["y"])}) == len(files) + 1


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["missing.py"], "There is no file missing.py"),
        ([ROOT / "docs"], "has no .py files"),
        ([EXAMPLE, "--option", "clock=0"], "cannot be “0”"),
        ([EXAMPLE, "--matches", "0"], "a whole number from 1"),
        ([EXAMPLE, "--time-limit", "nan"], "from 0.01 to 3600"),
        ([EXAMPLE, "--save", ROOT / "docs"], "is not empty"),
    ],
)
def test_wrong_arguments_are_refused_before_any_match(monkeypatch, arguments, said):
    monkeypatch.setattr(signal, "signal", lambda *arguments: None)
    with pytest.raises(CommandError, match=said):
        call_command("contest", "reversi", *map(str, arguments))


@pytest.mark.slow
def test_the_manuals_bot_wins_and_prints_leave_the_json_whole(tmp_path):
    assert EXAMPLE.read_text().partition("\n\n")[2] in (ROOT / "docs/contests.md").read_text()
    body = f"os.write(1, b'[1, 2]\\x1b\\n'); {ANY}"
    write_bot(tmp_path / "loud one.py", body, top="print(os.environ.get('PLAYHALL_SECRET_KEY'))")
    arguments = ["reversi", EXAMPLE, "loud one.py", "--json", "--seed=1", "--matches=20"]
    with Command(tmp_path, "contest", *arguments, PLAYHALL_SECRET_KEY="short") as command:
        standings = json.loads(command.output())["standings"]
    assert [(row["name"], row["faults"]) for row in standings] == [("corners", 0), ("loud one", 0)]
    assert standings[0]["points"] > 10
    assert standings[0]["points"] + standings[1]["points"] == 20
    assert "loud one> None\nloud one> [1, 2]\\x1b\n" in command.errors
    assert not (tmp_path / "data").exists()


def has_gone(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


@pytest.mark.slow
def test_ctrl_c_shows_the_standings_so_far_and_leaves_no_process(tmp_path):
    write_bot(tmp_path / "a.py")
    write_bot(tmp_path / "b.py", "return 1 / 0")
    start = (
        "import subprocess; subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(99)'])"
    )
    write_bot(tmp_path / "c.py", "print('stuck'); time.sleep(99)", top=start)
    with Command(tmp_path, "contest", "reversi", ".", "--time-limit=99") as command:
        command.wait_for("c> stuck")
        children = command.process.children(recursive=True)
        command.process.send_signal(signal.SIGINT)
        assert "In 2 matches, b failed at b.py, line 5" in command.output(130)
    assert "Stopped after 2 of 6 matches." in command.errors
    assert len(children) == 4
    eventually(lambda: all(map(has_gone, children)))
