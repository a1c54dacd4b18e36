"""`playhall newgame`."""

import shlex
import subprocess
import sys
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from games import TickGame, registry
from games.check import check_game


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def new_game(*arguments):
    """The game that the printed `checkgame` command names."""
    call_command("newgame", *arguments, stdout=(said := StringIO()))
    (line,) = [line for line in said.getvalue().splitlines() if "checkgame" in line]
    return registry.load(shlex.split(line)[-1])


@pytest.mark.parametrize(
    ("path", "slug", "title", "name"),
    [
        ("deep/er/tic_tac-toe/", "tic-tac-toe", "Tic tac toe", "TicTacToe"),
        ("Zoë's game", "zoes-game", "Zoë's game", "ZoesGame"),
        ("2048", "2048", "2048", "Rules"),
        ("result", "result", "Result", "Rules"),
        ("random", "random", "Random", "Random"),
        ("囲碁", "new-game", "囲碁", "NewGame"),
    ],
)
def test_the_game_is_named_after_its_folder(path, slug, title, name):
    game = new_game(path)
    assert (game.rules.slug, game.rules.title, game.rules.__name__) == (slug, title, name)
    assert [test.stem for test in game.folder.glob("tests/*")] == [f"test_{slug.replace('-', '_')}"]


def test_the_ticked_game_passes_the_checks():
    rules = new_game("a race", "--ticked").rules
    assert issubclass(rules, TickGame)
    check_game(rules, matches=5)


@pytest.mark.slow
def test_its_test_passes_in_a_folder_named_like_a_library_that_the_rules_import(tmp_path):
    call_command("newgame", "segno", stdout=StringIO())
    with (tmp_path / "segno/rules.py").open("a") as rules:
        rules.write("from segno import make_qr\nfrom . import words\n")
    (tmp_path / "segno/words.py").touch()
    command = [sys.executable, "-m", "pytest", "-p", "no:django", "segno"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert "1 passed" in done.stdout, done.stdout


def test_it_takes_a_fresh_repository_but_overwrites_nothing(tmp_path):
    (tmp_path / "a-game/.git").mkdir(parents=True)
    rules = new_game("a-game").folder / "rules.py"
    rules.write_text("mine")
    with pytest.raises(CommandError, match="not empty"):
        new_game("a-game")
    with pytest.raises(CommandError, match="Cannot make"):
        new_game(str(rules))
    assert rules.read_text() == "mine"


@pytest.mark.parametrize("path", ["Snake", "queue", "a,b"])
def test_a_name_that_could_not_be_installed_is_refused(tmp_path, path):
    with pytest.raises(CommandError, match="Choose"):
        new_game(path)
    assert list(tmp_path.iterdir()) == []
