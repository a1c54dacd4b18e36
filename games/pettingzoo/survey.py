"""Finds a game's actions and features in seeded random matches, as spaces must have fixed sizes."""

import re
from collections.abc import Collection, Iterable
from functools import cache
from typing import NamedTuple

from games.core.actions import offers, plain
from games.core.contract import Action, TurnGame
from games.pettingzoo.features import features_of, seen_by
from games.random_play import OfflineMatch, random_match

FEATURE_MOVES = 1000  # Features are collected from this many moves.
QUIET_MOVES = 2000  # The list of actions is complete after so many moves without a new one,
MAX_MOVES = 30_000  # and cannot be found if that has not happened by this move.
MAX_MOVES_A_MATCH = 500
HOW_TO_DECLARE = "Give env() the list of all its actions, as actions=[...]."


class Survey(NamedTuple):
    actions: tuple[Action, ...]
    features: tuple[str, ...]


def listed_actions(match: OfflineMatch, known: Collection[Action] | None = None) -> list[Action]:
    """Return the mover's actions. If `known` is given, it must hold them all."""
    title = match.rules.title
    legal = [] if match.result else list(match.game.legal(match.mover))
    if offered := offers(legal):
        raise ValueError(
            f"{title} has the offer {offered[0].name!r}, which takes a value. "
            "An environment needs a game that lists each of its actions."
        )
    actions = plain(legal)
    if known is not None and (unknown := [each for each in actions if each not in known]):
        raise ValueError(
            f"{title} has the action {unknown[0]!r}, which is not in the environment's list. "
            + HOW_TO_DECLARE
        )
    return actions


@cache
def run_survey(
    rules: type[TurnGame],
    players: int,
    options: tuple[tuple[str, int | str], ...],
    declared: tuple[Action, ...] | None,
) -> Survey:
    known = None if declared is None else set(declared)
    actions, features = set[Action](), set[str]()
    moves = last_new = seed = 0
    # The later that an action was first met, the longer the search goes on for rarer ones.
    while moves < (FEATURE_MOVES if declared else last_new + max(QUIET_MOVES, last_new)):
        for match in random_match(rules, players, dict(options), seed, MAX_MOVES_A_MATCH):
            moves += 1
            if not actions.issuperset(legal := listed_actions(match, known)):
                actions.update(legal)
                last_new = moves
            if moves <= FEATURE_MOVES:
                features.update(features_of(seen_by(match, match.mover)))
        seed += 1
        if 2 * last_new > MAX_MOVES:
            raise ValueError(
                f"The actions of {rules.title} cannot be listed: random play had met "
                f"{len(actions):,} after {moves:,} moves, and still met new ones. {HOW_TO_DECLARE}"
            )
    if not actions:
        raise ValueError(f"{rules.title} never waited on a seat, so it has no action to list.")
    features.update(f"{name}={seat}" for name in ("seat", "waiting_on") for seat in range(players))
    return Survey(declared or _in_order(actions), _in_order(features))


def _in_order(names: Iterable[str]) -> tuple[str, ...]:
    """Numbers sort by their value, so that "bid:2" comes before "bid:10"."""
    return tuple(sorted(names, key=lambda name: (re.sub(r"\d+", _padded, name), name)))


def _padded(digits: re.Match[str]) -> str:
    return digits[0].zfill(20)
