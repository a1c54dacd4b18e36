"""Checks that a viewer is sent no hidden information.

The game's `redraw` deals anew all that a viewer cannot know. If that changes anything that the
viewer is sent, the information has leaked.
"""

from typing import Any

from games.check.report import FaultError
from games.check.state import copy_with, difference, snapshot
from games.core.contract import Game, Seat, TurnGame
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
        for call, given in _sent_to(game, viewer).items():
            if found := difference(call, given, redrawn[call]):
                path, was, now = found
                who = kind if viewer is None else f"seat {viewer}"
                raise FaultError(
                    "leak",
                    f"{path} tells {who} something hidden: it is {was}, "
                    f"but {now} after redraw({viewer}).",
                )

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


def _sent_to(game: Game, viewer: Seat | None) -> dict[str, Any]:
    given: dict[str, Any] = {"view()": game.view()}
    if isinstance(game, TurnGame):
        given["waiting_on()"] = list(game.waiting_on())
    if viewer is not None:
        given[f"secret({viewer})"] = game.secret(viewer)
        given[f"legal({viewer})"] = list(game.legal(viewer))
    return given
