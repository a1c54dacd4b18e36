"""What PLAYHALL_GAMES may name, and what it says of a game that it cannot load."""

import re
import sys
from inspect import getfile
from pathlib import Path

import pytest
from django.core.exceptions import ImproperlyConfigured

from games import Rng, Sight, folders, registry
from games.builtin.duel.rules import Duel
from games.core.bot import RandomBot
from tests.games.builtin.copies import copy_built_in
from tests.games.outside import GUESS, TUG, WORDS, write

CUSTOM = "from games import CustomChoices as C; custom_choices = "


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    monkeypatch.setattr(folders, "mounted", {})


def refusal(entry):
    with pytest.raises(ImproperlyConfigured) as error:
        registry.load(entry)
    return str(error.value)


@pytest.mark.parametrize("entry", ["mine", "./mine/", "~/mine", "{}/mine", " mine/rules.py "])
def test_a_folder_is_found_however_it_is_written(tmp_path, entry):
    write(tmp_path / "mine")
    game = registry.load(entry.format(tmp_path))
    assert (game.rules.slug, game.folder) == ("guess", tmp_path / "mine")
    assert (game.consumer.rules, game.bot) == (game.rules, RandomBot)


@pytest.mark.parametrize(
    "name", ["my-game", "My game", "v1.2", "囲碁", "json", "winreg", "games", "lobby", "duel"]
)
def test_a_folder_may_have_any_name_and_shadows_nothing(tmp_path, name):
    before = dict(sys.modules)
    rules = "from .words import TITLE\n" + GUESS.replace('"Guess"', "TITLE")
    entry = write(tmp_path / name, rules, words="TITLE = 'Mine'", __init__="")
    assert registry.load(entry).rules.title == "Mine"
    assert all(sys.modules[name] is module for name, module in before.items())
    assert "winreg" not in folders.mounted
    assert registry.load("duel").rules is Duel


@pytest.mark.parametrize(
    "entry", ["duel", "Duel", "games.builtin.duel", registry.BUILT_IN / "duel"]
)
def test_a_built_in_game_has_the_same_classes_however_it_is_named(entry):
    assert registry.load(entry).rules is Duel


@pytest.mark.parametrize("name", registry.built_in_names())
def test_a_copy_of_a_built_in_game_uses_only_its_own_files_and_the_contract(tmp_path, name):
    game = registry.load(copy_built_in(name, tmp_path))
    assert (game.rules.slug, game.consumer.rules) == (f"my-{name}", game.rules)
    assert {Path(getfile(each)).parent for each in (game.rules, game.bot)} == {game.folder}
    source = "".join(file.read_text() for file in game.folder.glob("*.py"))
    assert set(re.findall(r"(?:from|import) (games\S*)", source)) == {"games", "games.net.consumer"}


@pytest.mark.parametrize(
    ("rules", "notation", "told"),
    [
        (TUG, WORDS, "is no TurnGame"),
        (GUESS, WORDS.replace('name = "Words"', 'extension = ".txt"'), "Words.name is missing"),
        (GUESS, WORDS.replace("def write", "def save"), "lacks write()"),
    ],
)
def test_a_notation_that_cannot_work_stops_the_start(tmp_path, rules, notation, told):
    assert told in refusal(write(tmp_path / "mine", rules, notation=notation))


def test_a_folder_may_import_itself_by_name_and_its_namesake_is_another_game(tmp_path):
    rules = "from twin.words import TITLE\n" + GUESS.replace('"Guess"', "TITLE")
    first = registry.load(write(tmp_path / "a/twin", rules, words="TITLE = 'Mine'"))
    second = registry.load(write(tmp_path / "b/twin", TUG))
    assert (first.rules.title, second.rules.title) == ("Mine", "Tug")


def test_an_importable_package_is_found(tmp_path, monkeypatch):
    write(tmp_path / "site/acme/guess")
    monkeypatch.syspath_prepend(tmp_path / "site")
    game = registry.load("acme.guess")
    assert (game.rules.__module__, game.folder) == (
        "acme.guess.rules",
        tmp_path / "site/acme/guess",
    )


def test_a_class_that_the_game_builds_on_is_not_a_second_game(tmp_path):
    entry = write(tmp_path / "a-game", GUESS + "class Variant(Guess): pass")
    assert registry.load(entry).rules.__name__ == "Variant"


@pytest.mark.parametrize(
    ("right", "wrong", "reason"),
    [
        ('slug = "guess"', "", "Guess.slug is missing"),
        ('title = "Guess"', "", "Guess.title is missing"),
        ("players = range(2, 3)", "", "Guess.players is missing"),
        ('"guess"', '"My Game"', "Guess.slug is 'My Game'"),
        ('"guess"', '"queue"', "Guess.slug is 'queue'"),
        ("range(2, 3)", "2", "range(2, 3) for exactly two"),
        ("range(2, 3)", "range(2, 2)", "Guess.players is range(2, 2)"),
        ("[9, 5]", "[]", "Guess.choices is"),
        ('["sudden_death"]', '"fast"', "Guess.choices is"),
        ("choices =", "queue_options = {'mode': 1}; choices =", "mode=1, which is not among"),
        ("choices =", "option_help = {'mode': 1}; choices =", "Guess.option_help is"),
        ("choices =", "custom_choices = {'mode': int}; choices =", "Guess.custom_choices is"),
        ("choices =", f"{CUSTOM}{{'node': C(int, '', [1])}}; choices =", "'node', which is not"),
        ("choices =", f"{CUSTOM}{{'mode': C(int, '', ['1'])}}; choices =", "but reads as 1."),
        ("choices =", "option_help = {'node': ''}; choices =", "'node', which is not among"),
        ("choices =", "option_help = {'mode': {1: ''}}; choices =", "mode=1, which is not among"),
        ("def view", "def look", "lacks view()"),
        ("(TurnGame)", "", "must define one TurnGame or TickGame, but has none"),
        ("def view(self):", "def view(self)", 'rules.py", line 24'),
        ("from games", "import nothing_known\nfrom games", "No module named 'nothing_known'"),
        ("from games", "import words\nfrom games", "from .words import"),
    ],
)
def test_a_mistake_is_named(tmp_path, right, wrong, reason):
    said = refusal(write(tmp_path / "a-game", GUESS.replace(right, wrong), words=""))
    assert reason in said
    assert str(tmp_path / "a-game" / "rules.py") in said
    assert "importlib" not in said


def test_a_ticked_game_needs_its_rate(tmp_path):
    entry = write(tmp_path / "a-game", TUG.replace("tick_rate = 30", ""))
    assert "Tug.tick_rate is missing" in refusal(entry)


@pytest.mark.parametrize("entry", ["chess", "a.b.c", "json", "duel snake", "~nobody-at-all/x"])
def test_what_is_no_game_is_refused_with_the_games_that_there_are(entry):
    assert "neither a built-in game (arena, duel, reversi, snake)" in refusal(entry)


def test_a_folder_without_rules_or_with_python_in_public_is_refused(tmp_path):
    assert "has no rules.py" in refusal(tmp_path)
    write(tmp_path / "a-game/static/old")
    assert "out of static/" in refusal(write(tmp_path / "a-game"))


def test_one_game_may_be_named_twice_but_two_may_not_share_a_slug(tmp_path, settings):
    one, other = write(tmp_path / "game-1"), write(tmp_path / "game-2")
    settings.PLAYHALL_GAMES = [one, "Duel", f"{one}/"]
    assert list(registry.installed()) == ["guess", "duel"]
    assert registry.installed() is registry.installed()
    settings.PLAYHALL_GAMES = [one, other]
    with pytest.raises(ImproperlyConfigured, match=r"game-1 and .*game-2 both have the slug"):
        registry.installed()


@pytest.mark.parametrize("tick_rate", [3, 12, 60])
def test_the_default_bot_of_a_ticked_game_makes_three_inputs_a_second(tmp_path, tick_rate):
    game = registry.load(write(tmp_path / "a-game", TUG.replace("30", str(tick_rate))))
    bot, sight = game.bot("easy", Rng(b"seed")), Sight(0, {}, 0, {}, None, ["up"])
    inputs = [bot.choose(sight) for _ in range(200 * tick_rate)].count("up")
    assert inputs / 200 == pytest.approx(3, abs=0.4)
