"""The game that the manual builds, taken from its pages."""

import pytest

from games import Rng, registry
from games.check import check_game
from tests.games.outside import connect_four, from_the_manual, write


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    return registry.load(connect_four(tmp_path_factory.mktemp("manual") / "connect-four"))


def test_it_is_short_and_passes_the_checks_with_its_bot(game):
    assert len(from_the_manual("adding-a-game", "python").splitlines()) <= 60
    check_game(game.rules, game.bot, matches=30)


@pytest.mark.slow
def test_the_checker_gives_the_manuals_imagining_bot_a_game(tmp_path):
    bot = from_the_manual("game-bots", "python", "## Trying moves")
    assert "return 0" in bot
    bot = bot.replace("return 0", "raise ValueError('no game')")
    game = registry.load(
        write(tmp_path / "greedy", from_the_manual("adding-a-game", "python"), bot=bot)
    )
    check_game(game.rules, game.bot, matches=3)


@pytest.mark.parametrize(
    ("moves", "ranks"),
    [
        ("1212121", [1, 2]),
        ("14152627", [2, 1]),
        ("12233434474", [1, 2]),
        ("76655454414", [1, 2]),
        ("111111222222333333544444455555666666777777", [1, 1]),
    ],
    ids=["column", "row", "rising", "falling", "full"],
)
def test_it_ends_with_four_in_a_line_or_a_full_board(game, moves, ranks):
    match = game.rules([0, 1], {}, Rng(b""))
    for turn, move in enumerate(moves):
        assert match.outcome() is None
        assert move in match.legal(turn % 2)
        match.apply(turn % 2, move)
    assert [result.rank for result in match.outcome().values()] == ranks
