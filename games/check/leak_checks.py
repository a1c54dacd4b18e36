"""Checks that a viewer is sent no hidden information.

The game's `redraw` deals anew all that a viewer cannot know. If that changes anything that the
viewer is sent, the information has leaked.
"""

from contextlib import suppress
from typing import Any

from msgspec.structs import asdict

from games.check.report import FaultError
from games.check.state import Step, copy_with, difference, snapshot, take_step
from games.core.actions import plain, shown_offers
from games.core.contract import Game, Legal, Seat, TurnGame
from games.core.offers import random_action
from games.core.rng import Rng

ENOUGH_TRIES = 30  # A redraw that changes nothing is a fault only after this many tries.


class LeakChecker:
    def __init__(self, rules: type[Game]) -> None:
        self._has_redraw = rules.redraw is not Game.redraw
        self._tries = 0
        self._uncopyable = False
        self._changed_state = False
        # These hold kinds of viewer and not seats, because at a large table most pairs of seats
        # are tried too seldom to tell anything.
        self._met_secret: set[str] = set()
        self._saw_secret_redrawn: set[str] = set()

    def check(self, game: Game, rng: Rng) -> None:
        viewer = rng.choice([None, *game.seats])
        secrets = {seat: game.secret(seat) for seat in game.seats if seat != viewer}
        kind = "a stranger" if viewer is None else "a rival"
        if any(secrets.values()):
            self._met_secret.add(kind)
        if not self._has_redraw:
            return
        if (copy := copy_with(game, Rng(b"%d" % rng.below(2**64)))) is None:
            self._uncopyable = True
            return
        self._tries += 1
        before = None if self._changed_state else snapshot(copy)
        copy.redraw(viewer)
        self._changed_state = self._changed_state or snapshot(copy) != before
        if any(copy.secret(seat) != secret for seat, secret in secrets.items()):
            self._saw_secret_redrawn.add(kind)
        redrawn = _sent_to(copy, viewer)
        who = kind if viewer is None else f"seat {viewer}"
        for call, given in _sent_to(game, viewer).items():
            if found := difference(call, given, redrawn[call]):
                path, was, now = found
                raise FaultError(
                    "leak",
                    f"{path} tells {who} something hidden: it is {was}, "
                    f"but {now} after redraw({viewer}).",
                )
        if isinstance(game, TurnGame) and type(game).deadline_passed != TurnGame.deadline_passed:
            assert isinstance(copy, TurnGame)
            _check_next_deadline(game, copy, viewer, who, rng)

    def conclude(self) -> list[str]:
        """Called after the last match. Returns warnings about what could not be checked."""
        if not self._has_redraw:
            unchecked = "The game has secrets but no redraw(), so leaks were not looked for."
            return [unchecked] if self._met_secret else []
        if self._uncopyable:
            return ["deepcopy() fails on the game, so leaks were not looked for."]
        if not self._changed_state:
            message = f"redraw() changed nothing in {self._tries} positions, so it shows no leak."
            if self._tries >= ENOUGH_TRIES:
                raise FaultError("idle redraw", message)
            return [message]
        return [
            f"redraw() never changed a secret that {kind} cannot see, "
            "so a leak of one would be missed."
            for kind in sorted(self._met_secret - self._saw_secret_redrawn)
        ]


def _check_next_deadline(
    game: TurnGame, redrawn: TurnGame, viewer: Seat | None, who: str, rng: Rng
) -> None:
    """A deadline is set once, so no redraw changes it. Take one more step in both games instead.

    The step may rightly reveal something. It is a leak only if the deadline alone differs.
    """
    steps: list[Step] = [None] if game.phase_deadline else []
    for seat in game.seats:
        in_redrawn = set(_open_to(redrawn, seat))
        in_both = [each for each in _open_to(game, seat) if each in in_redrawn]
        steps += [(seat, random_action(in_both, rng))] if in_both else []
    if not steps:
        return
    step, seed = rng.choice(steps), b"%d" % rng.below(2**64)
    after = []
    with suppress(Exception):  # A redrawn game need not be one that play could have reached.
        for each in (game, redrawn):
            copy = copy_with(each, Rng(seed))
            assert copy
            before = copy.phase_deadline
            take_step(copy, step)
            if copy.outcome() is None and (viewer is None or viewer in copy.seats):
                deadline = copy.phase_deadline
                length = f"{deadline.milliseconds:,} ms" if deadline else "none"
                after.append(
                    (_sent_to(copy, viewer), "unchanged" if deadline is before else length)
                )
    if len(after) == 2 and after[0][0] == after[1][0] and after[0][1] != after[1][1]:
        event = f"seat {step[0]} plays {step[1]!r}" if step else "this deadline passes"
        raise FaultError(
            "leak",
            f"The deadline tells {who} something hidden: if {event} next, it is {after[0][1]}, "
            f"but {after[1][1]} after redraw({viewer}).",
        )


def _open_to(game: TurnGame, seat: Seat) -> Legal:
    return [*(game.legal(seat) if seat in game.waiting_on() else ()), *game.optional_actions(seat)]


def _sent_to(game: Game, viewer: Seat | None) -> dict[str, Any]:
    given: dict[str, Any] = {"view()": game.view()}
    if isinstance(game, TurnGame):
        given["waiting_on()"] = list(game.waiting_on())
    if viewer is not None:
        awaited = viewer in given.get("waiting_on()", game.seats)
        given[f"secret({viewer})"] = game.secret(viewer)
        given[f"legal({viewer})"] = _as_sent(list(game.legal(viewer)) if awaited else [])
        if isinstance(game, TurnGame):
            given[f"optional_actions({viewer})"] = _as_sent(list(game.optional_actions(viewer)))
    return given


def _as_sent(actions: Legal) -> list[Any]:
    """No frame has an offer's examples, so they may hold the answer to a riddle."""
    return [*plain(actions), *(asdict(offer) for offer in shown_offers(actions))]
