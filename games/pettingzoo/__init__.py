"""Gives a turn game a PettingZoo environment. It needs the extra `playhall[pettingzoo]`."""

from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path

if not find_spec("pettingzoo"):
    raise ModuleNotFoundError(
        "games.pettingzoo needs PettingZoo. Install Playhall with its extra, as in: "
        'pip install "PATH/TO/playhall[pettingzoo]"',
        name="pettingzoo",
    )

from games import Action, Game, Options, TurnGame, registry
from games.pettingzoo.environment import Environment
from games.pettingzoo.survey import run_survey

__all__ = ["Environment", "env"]


def env(
    game: str | Path | type[Game],
    *,
    players: int | None = None,
    options: Options | None = None,
    actions: Iterable[Action] | None = None,
    max_moves: int = 5000,
    render_mode: str | None = None,
) -> Environment:
    """`game` is anything that PLAYHALL_GAMES accepts, or the class of the rules."""
    rules = game if isinstance(game, type) else registry.load(game).rules
    if not issubclass(rules, TurnGame):
        raise ValueError(f"{rules.title} is a real-time game. Only turn games have an environment.")
    chosen = _checked_options(rules, options or {})
    allowed = range(rules.players.start, rules.capacity(chosen) + 1)
    players = min(max(2, allowed[0]), allowed[-1]) if players is None else players
    if players not in allowed:
        raise ValueError(f"{rules.title} takes {allowed[0]} to {allowed[-1]} players.")
    if render_mode not in (None, *Environment.metadata["render_modes"]):
        raise ValueError(f"render_mode must be None, 'ansi' or 'human', not {render_mode!r}.")
    declared = None if actions is None else tuple(dict.fromkeys(actions))
    found = run_survey(rules, players, tuple(chosen.items()), declared)
    return Environment(rules, players, chosen, found, max_moves, render_mode)


def _checked_options(rules: type[Game], options: Options) -> Options:
    for name, value in options.items():
        if not rules.is_choice(name, value):
            choices = {name: list(values) for name, values in rules.choices.items()}
            raise ValueError(f"{rules.title} has no {name}={value!r}. Its options are {choices}.")
    return rules.with_defaults(options)
