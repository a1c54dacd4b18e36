"""`playhall checkgame`, as somebody who writes a game runs it."""

import shlex
from io import StringIO

from django.core.management import call_command

from tests.games.outside import WORDS, write
from tests.site import Site

RULES = """
from tests.games.check.samples import Pile

class Mine(Pile):
    def leave(self, seat):
        print("leaving")
        raise KeyError("[/bold] :smile:")
"""


def test_a_sound_game_gets_its_figures():
    call_command("checkgame", "Duel", "--matches", "20", stdout=(output := StringIO()))
    for part in ("2 players, rules=clash", "bytes", "µs", "no fault in 20 matches"):
        assert part in output.getvalue()


def test_a_fault_exits_with_1_and_a_command_that_plays_it_again(tmp_path):
    (tmp_path / "my game").mkdir()
    (tmp_path / "my game/rules.py").write_text(RULES)
    site = Site(tmp_path)
    first = site.run("checkgame", "my game")
    assert first.returncode == 1
    for part in ("Mine: exception", "[/bold] :smile:", 'rules.py", line 7, in leave', "Seed "):
        assert part in first.stdout
    again = site.run(*shlex.split(first.stdout.rpartition(": playhall")[2]))
    assert (again.returncode, again.stdout) == (1, f"leaving\n{first.stdout}")


def test_a_notation_that_loses_a_move_is_a_fault(tmp_path):
    write(tmp_path / "mine", notation=WORDS.replace("part.split()", "part.split()[:-1]"))
    done = Site(tmp_path).run("checkgame", "mine", "--matches", "1")
    assert (done.returncode, "Guess: bad notation" in done.stdout) == (1, True)


def test_an_unknown_game_is_an_error_without_a_traceback(tmp_path):
    done = Site(tmp_path).run("checkgame", "chess")
    assert done.returncode == 1
    assert "Cannot load the game 'chess'" in done.stderr
    assert "Traceback" not in done.stderr
