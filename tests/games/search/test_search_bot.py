"""The bot of turn games that bring none."""

from itertools import count

import pytest

from games import LEVELS, TimeControl
from games.search import bot as search
from games.search.bot import SearchBot
from tests.client import Guest, Scripts
from tests.games.bots import UnhurriedSearchBot, new_game, seeded, sight_with_game
from tests.games.outside import ConnectFour, write
from tests.games.search import samples
from tests.site import QuickSite


def choice(game, level="normal", seed=0, bot=UnhurriedSearchBot):
    return bot(level, seeded(seed)).choose(sight_with_game(game, game.waiting_on()[0]))


def connect_four(moves):
    game = new_game(ConnectFour)
    for turn, move in enumerate(moves):
        game.apply(turn % 2, move)
    return game


@pytest.mark.parametrize("level", LEVELS)
def test_it_takes_a_win_in_one_rather_than_block(level):
    assert choice(connect_four("171717"), level) == "1"


@pytest.mark.parametrize(("moves", "block"), [("17171", "1"), ("11223", "4"), ("274767", "7")])
def test_it_blocks_a_win_in_one(moves, block):
    assert {choice(connect_four(moves), seed=seed) for seed in range(3)} == {block}


def test_it_finds_a_win_among_more_actions_than_it_has_playouts():
    assert choice(new_game(samples.Haystack)) == "1"


@pytest.mark.parametrize(
    ("rules", "seats", "best"),
    [
        (samples.Small, 2, "5"),
        (samples.Small, 5, "5"),
        (samples.Solo, 1, "5"),
        (samples.Golf, 2, "0"),
        (samples.Together, 2, "5"),
        (samples.Partners, 4, "give"),
        (samples.KnockOut, 2, "2"),
        (samples.KnockOut, 3, "2"),
        (samples.Pauses, 2, "5"),
        (samples.Dice, 2, "20"),
    ],
)
def test_it_finds_the_best_move_in_each_kind_of_game(rules, seats, best):
    assert choice(new_game(rules, seats)) == best


def test_it_goes_by_the_score_when_random_play_never_ends():
    assert choice(new_game(samples.Jackpot)) == "1000"


def test_it_samples_an_offer_until_it_hits():
    assert 600 <= int(choice(new_game(samples.Aim)).removeprefix("aim:")) < 700


def test_it_does_not_fear_that_a_rival_sees_its_sealed_choice():
    assert "yield" not in {choice(new_game(samples.RedrawnSeal), seed=seed) for seed in range(3)}


def test_a_seed_decides_the_move():
    moves = [[choice(connect_four(""), "easy", seed) for seed in range(5)] for _ in range(2)]
    assert moves[0] == moves[1]
    assert len(set(moves[0])) > 1


def test_the_only_action_is_answered_without_a_copy():
    given = sight_with_game(new_game(samples.Small), 0)._replace(legal=["2"], redrawn=b"no game")
    assert SearchBot("hard", seeded()).choose(given) == "2"


@pytest.mark.parametrize(
    ("control", "seconds"),
    [(TimeControl(), 3), (TimeControl(4000), 1), (TimeControl(60_000, per_move=False), 0.75)],
)
def test_slow_rules_cut_the_search_short(monkeypatch, control, seconds):
    """On the made-up clock, each step takes a quarter of a second."""
    clock = count(step=0.25)
    monkeypatch.setattr(search, "monotonic", lambda: next(clock))
    monkeypatch.setattr(samples.Endless, "time_control", lambda *_: control)
    assert choice(new_game(samples.Endless), "hard", bot=SearchBot) in "0152"
    assert seconds <= next(clock) <= seconds + 2


NEEDLE = """
from games import TurnGame

class Needle(TurnGame):
    slug, title, players = "needle", "Needle", range(2, 3)
    said = ()

    def waiting_on(self):
        return [len(self.said) % 2]

    def legal(self, seat):
        return [str(number) for number in range(200)]

    def apply(self, seat, action):
        self.said += (action,)

    def view(self):
        return {"said": list(self.said)}

    def score(self, seat):
        return int("137" in self.said[seat::2])

    def outcome(self):
        return self.ranked_by_score() if len(self.said) == 2 else None
"""


@pytest.mark.slow
def test_it_finds_the_one_winning_move_of_an_outside_game_on_a_server(tmp_path):
    folder = write(tmp_path / "my game", NEEDLE)
    with QuickSite(tmp_path, PLAYHALL_GAMES=folder) as site, Scripts(site) as scripts:
        assert "How well should it play?" in Guest(scripts).http.get("/").text
        (token,) = scripts.tokens(1)
        player = scripts.enter(scripts.room(token, "needle"), token)
        player.send("sit")
        player.send("add_bot", level="normal")
        player.until("room", lambda room: len(room["seats"]) == 2)
        player.send("ready")
        while (message := player.next())["type"] != "result":
            if message["type"] == "frame" and message.get("legal"):
                player.send("act", action=message["legal"][0], turn=message["turn"])
        ranks = {each["name"]: each["rank"] for each in message["standings"]}
        assert (message["reason"], ranks[player.name]) == ("finished", 2)
        assert "The bot of" not in site.log()
