"""The copies on which a bot tries moves hold nothing that its seat could not know."""

import pickle
from copy import deepcopy

import pytest

from examples.spades.rules import Spades
from games import Bot, Rng
from games.builtin.duel.rules import Duel
from games.builtin.reversi.rules import Reversi
from games.core.bot import decide
from games.core.copies import freeze, thaw
from games.search import openness
from games.search.stepping import pass_deadline
from tests.games.bots import UnhurriedSearchBot, new_game, seeded, sight, sight_with_game
from tests.games.search import samples


def after_random_moves(game, moves, rng):
    for _ in range(moves):
        if waiting := game.waiting_on():
            game.apply(waiting[0], rng.choice(game.legal(waiting[0])))
        else:
            pass_deadline(game)
    return game


@pytest.mark.parametrize(
    ("rules", "seats", "options", "lengths"),
    [
        (Spades, 4, {"hands": 1}, (0, 5, 30)),
        (Duel, 2, {"rules": "classic"}, (0, 1, 2)),
        (Duel, 2, {"rules": "clash"}, (0, 1, 3)),
        (samples.RedrawnDeck, 2, {}, (0, 1)),
    ],
)
def test_hidden_cards_and_the_seed_cannot_change_a_choice(rules, seats, options, lengths):
    for moves in lengths:
        game = after_random_moves(new_game(rules, seats, moves, **options), moves, seeded(moves))
        seat = game.waiting_on()[0]
        twin = deepcopy(game, {id(game.rng): Rng(b"another seed")})
        twin.redraw(seat)
        assert freeze(twin) != freeze(game)
        assert sight(twin, seat) == sight(game, seat)
        sights = [sight_with_game(each, seat) for each in (game, twin)]
        assert freeze(sights[0].imagine(seeded())) == freeze(sights[1].imagine(seeded()))
        for seed in range(3):
            one, other = (UnhurriedSearchBot("easy", seeded(seed)).choose(it) for it in sights)
            assert one == other


def test_the_sight_holds_neither_the_true_cards_nor_the_seed():
    game = Spades(range(4), {"hands": 1}, Rng(b"the match's seed"))
    game.helper = {"roll": game.rng.below, "own": Rng(b"a seed made from it")}
    given = sight_with_game(game, 0)
    assert b"seed" not in pickle.dumps(given)
    assert given.imagine(seeded()).hands[0] == game.hands[0]
    assert thaw(given.redrawn, seeded()).hands[1] != game.hands[1]
    deals = {tuple(given.imagine(seeded(n)).hands[1]) for n in range(5)}
    assert len(deals | {tuple(game.hands[1])}) == 6


def test_each_copy_is_new_and_has_its_own_dice():
    game = new_game(samples.Dice)
    given, rng = sight_with_game(game, 0), seeded()
    copies = [given.imagine(rng) for _ in range(20)]
    for copy in copies:
        copy.apply(0, "20")
    assert {copy.moves for copy in copies} == {1}
    assert game.moves == 0
    assert len({copy.scores[0] for copy in copies}) > 5


@pytest.mark.parametrize("rules", [samples.HiddenDeck, samples.LateMine, samples.Sealed])
def test_without_redraw_a_game_that_hides_anything_is_played_at_random(rules):
    given = sight_with_game(new_game(rules, rules.players[0]), 0)
    assert given.imagine(seeded()) is None
    for seed in range(10):
        chosen = UnhurriedSearchBot("hard", seeded(seed)).choose(given)
        assert chosen == given.random_action(seeded(seed))


def test_a_board_game_needs_no_redraw():
    game = new_game(Reversi)
    assert sight_with_game(game, 0).imagine(seeded()).view() == game.view()


def test_rules_too_slow_to_be_tried_are_trusted_only_if_they_drew_nothing(monkeypatch):
    monkeypatch.setattr(openness, "CPU_SECONDS", -1)
    try_out = openness.shows_everything.__wrapped__
    assert try_out(samples.Small, 2)
    assert not try_out(samples.HiddenDeck, 2)


def test_a_bot_that_forgets_to_declare_it_is_told_so():
    class Forgetful(Bot):
        def choose(self, sight):
            return sight.imagine(self.rng)

    with pytest.raises(TypeError, match="imagines = True"):
        decide(Forgetful, "easy", sight(new_game(samples.Small), 0), b"")
