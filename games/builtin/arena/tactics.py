"""When the arena's bot dashes: at a rival, away from one, or for a pickup."""

from collections.abc import Mapping, Sequence
from math import hypot
from typing import NamedTuple

from games import Action, Level, Rng, Seat

from .dasher import DASH, DASH_STEPS, DASH_TICKS, Dasher
from .hits import HIT_REACH, coins_lost
from .pieces import BOOSTED_STEPS, HEADINGS, PX, REACH, STEPS, Figure, Pickup, gap_squared
from .rules import Arena

DIRECTIONS = range(1, len(HEADINGS))
DASH_LENGTH = DASH_TICKS * max(DASH_STEPS)[0]
NEAR = 250 * PX  # A rival within this distance may soon be hit, or hit the bot.


class Skill(NamedTuple):
    """The first four are the chance in percent, at each frame, of taking such an opening."""

    dodges: int
    attacks: int
    turns_to_attack: int
    hurries: int  # to a pickup
    aim: int  # It attacks if it expects to come this near. Above HIT_REACH, it often misses.
    saves_dash: bool  # If true, it does not hurry while a rival is near.


# Nobody dodges every time. A bot that did could never be hit while its dash was ready.
SKILLS: dict[Level, Skill] = {
    "easy": Skill(dodges=2, attacks=5, turns_to_attack=0, hurries=2, aim=90 * PX, saves_dash=False),
    "normal": Skill(
        dodges=12, attacks=20, turns_to_attack=5, hurries=10, aim=60 * PX, saves_dash=False
    ),
    "hard": Skill(
        dodges=40, attacks=100, turns_to_attack=100, hurries=100, aim=40 * PX, saves_dash=True
    ),
}


class Tactics:
    """One seat's choices in one frame."""

    def __init__(
        self,
        dashers: Mapping[Seat, Dasher],
        scores: Sequence[int],
        seat: Seat,
        level: Level,
        rng: Rng,
    ) -> None:
        self._me = me = dashers[seat]
        self._near = [
            (rival, coins_lost(scores[other], scores[seat]))
            for other, rival in dashers.items()
            if other != seat and gap_squared(me, rival) < NEAR * NEAR
        ]
        self._skill = SKILLS[level]
        self._rng = rng

    def dodge(self) -> Action | None:
        """Answer a dash that is about to hit with a dash, or else by running out of its way."""
        me = self._me
        if me.shield or me.dash_left:
            return None
        for rival, _ in self._near:
            coming = rival.dash_left and _miss(rival, rival.facing, me, _step(me)) < HIT_REACH
            if coming and self._takes(self._skill.dodges):
                if not me.ready_in:
                    return DASH
                away = max(DIRECTIONS, key=lambda way: _miss(rival, rival.facing, me, STEPS[way]))
                return HEADINGS[away]
        return None

    def attack(self) -> Action | None:
        """Dash at a rival who has coins to lose, or turn so that the next frame allows that."""
        me = self._me
        if me.ready_in:
            return None
        rivals = [
            rival for rival, coins in self._near if coins and not (rival.shield or rival.dash_left)
        ]
        if any(_miss(me, me.facing, rival, _step(rival)) < self._skill.aim for rival in rivals):
            return DASH if self._takes(self._skill.attacks) else None
        if rivals and self._takes(self._skill.turns_to_attack):
            miss, way = min(
                (_miss(me, way, rival, _step(rival), run_up=Arena.frame_every), way)
                for rival in rivals
                for way in DIRECTIONS
            )
            if miss < self._skill.aim:
                return HEADINGS[way]
        return None

    def dashes_for(self, pickup: Pickup) -> bool:
        """Whether to dash for a pickup that lies ahead, and is too far to be overshot by much."""
        me = self._me
        if me.ready_in or (self._skill.saves_dash and self._near):
            return False
        distance = hypot(pickup.x - me.x, pickup.y - me.y)
        gain = distance - max(REACH, _miss(me, me.facing, pickup))
        return gain > DASH_LENGTH * 3 // 4 and self._takes(self._skill.hurries)

    def _takes(self, chance: int) -> bool:
        return self._rng.below(100) < chance


def _step(figure: Figure) -> tuple[int, int]:
    return (BOOSTED_STEPS if figure.boost else STEPS)[figure.heading]


def _miss(
    dasher: Dasher,
    direction: int,
    target: Figure | Pickup,
    target_step: tuple[int, int] = (0, 0),
    run_up: int = 0,
) -> float:
    """Return how near a dash comes to a target that keeps its step. Walls are ignored.

    The dash is the one that is under way, or else one that starts after `run_up` ticks of running.
    """
    (run_x, run_y), (dash_x, dash_y) = STEPS[direction], DASH_STEPS[direction]
    x = target.x - dasher.x + (target_step[0] - run_x) * run_up
    y = target.y - dasher.y + (target_step[1] - run_y) * run_up
    across, down = dash_x - target_step[0], dash_y - target_step[1]
    ticks = (x * across + y * down) / (across * across + down * down)
    ticks = min(max(ticks, 1), dasher.dash_left or DASH_TICKS)
    return hypot(x - across * ticks, y - down * ticks)
