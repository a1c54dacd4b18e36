"""Finds hidden information in what a viewer is given: redraw it, and nothing given may change."""

from typing import Any

from games.check.probes import difference
from games.check.report import FaultError
from games.check.state import copy_with, snapshot
from games.core.contract import Game, Seat, TurnGame
from games.core.rng import Rng

ENOUGH_TRIES = 30  # before it means anything that a redraw has changed nothing


class Secrecy:
    def __init__(self, rules: type[Game]) -> None:
        self._redraws = rules.redraw is not Game.redraw
        self._tries = 0
        self._uncopyable = False
        self._changed_state = False
        self._secrets: set[tuple[Seat | None, Seat]] = set()  # a viewer, and whose secret it was
        self._redrawn: set[tuple[Seat | None, Seat]] = set()

    def probe(self, game: Game, dice: Rng) -> None:
        viewer = dice.choice([None, *game.seats])
        secrets = {seat: game.secret(seat) for seat in game.seats if seat != viewer}
        self._secrets.update((viewer, seat) for seat, secret in secrets.items() if secret)
        if not self._redraws:
            return
        if (twin := copy_with(game, Rng(b"%d" % dice.below(2**64)))) is None:
            self._uncopyable = True
            return
        self._tries += 1
        before = None if self._changed_state else snapshot(twin)
        twin.redraw(viewer)
        self._changed_state = self._changed_state or snapshot(twin) != before
        self._redrawn.update((viewer, s) for s in secrets if twin.secret(s) != secrets[s])
        redrawn = _given(twin, viewer)
        for call, given in _given(game, viewer).items():
            if found := difference(call, given, redrawn[call]):
                path, was, now = found
                raise FaultError(
                    "leak",
                    f"{path} tells {_name(viewer)} something hidden: it is {was}, "
                    f"but {now} after redraw({viewer}).",
                )

    def conclude(self) -> list[str]:
        """Warnings about what went unchecked."""
        if not self._redraws:
            unchecked = "The game has secrets but no redraw(), so leaks were not looked for."
            return [unchecked] if self._secrets else []
        if self._uncopyable:
            return ["deepcopy() fails on the game, so leaks were not looked for."]
        if not self._changed_state:
            message = f"redraw() changed nothing in {self._tries} positions, so it shows no leak."
            if self._tries >= ENOUGH_TRIES:
                raise FaultError("idle redraw", message)
            return [message]
        # By kind of viewer: at a large table, most pairs of seats are tried too seldom to tell.
        asked, redrawn = (
            {viewer is None for viewer, _ in pairs} for pairs in (self._secrets, self._redrawn)
        )
        return [
            f"redraw() never changed a secret that {'a stranger' if stranger else 'a rival'} "
            "cannot see, so a leak of one would be missed."
            for stranger in sorted(asked - redrawn)
        ]


def _given(game: Game, viewer: Seat | None) -> dict[str, Any]:
    given: dict[str, Any] = {"view()": game.view()}
    if isinstance(game, TurnGame):
        given["waiting_on()"] = list(game.waiting_on())
    if viewer is not None:
        given[f"secret({viewer})"] = game.secret(viewer)
        given[f"legal({viewer})"] = list(game.legal(viewer))
    return given


def _name(viewer: Seat | None) -> str:
    return "a stranger" if viewer is None else f"seat {viewer}"
