"""A bot that patrols, closes in on any rival that it sees, and circles while it fires."""

from functools import cache
from math import atan2, degrees, hypot

from games import Action, Bot, Sight

from .maze import FLOOR, STEPS, TILE, fits, is_clear, is_wall
from .rules import SHELL_SPEED

RANGE, TOO_NEAR = 280, 130
# For each level: how many degrees its aim wanders, the share of a rival's motion that it allows
# for, and for how many ticks in every 90 it fires.
SKILL = {"easy": (24, 0.0, 30), "normal": (10, 0.5, 60), "hard": (2, 1.0, 90)}


class Hunter(Bot):
    def choose(self, sight: Sight) -> Action | None:
        """A bot gives one input a frame, so this one corrects whichever matters most."""
        if not sight.secret:
            return None
        tanks = {row[0]: row[1:] for row in sight.view["tanks"] + sight.secret["tanks"]}
        x, y, drive, aim, _ = tanks.pop(sight.seat)
        rivals = [rival for rival in tanks.values() if rival[4]]
        rival = min(rivals, key=lambda each: hypot(each[0] - x, each[1] - y), default=None)
        patrol = FLOOR[(sight.moment // 150 * 53 + sight.seat * 97) % len(FLOOR)]
        goal_x, goal_y = rival[:2] if rival else patrol
        dx, dy = goal_x - x, goal_y - y
        firing, reload = sight.secret["gun"]

        if not (rival and hypot(dx, dy) < RANGE and is_clear(x, y, dx, dy)):
            wanted = heading_towards(x, y, goal_x, goal_y)
            return "fire:0" if firing else None if wanted == drive else f"drive:{wanted}"

        wander, lead, eagerness = SKILL[self.level]
        flight = lead * hypot(dx, dy) / SHELL_SPEED
        across, down = STEPS[rival[2]]
        angle = round(degrees(atan2(dx + across * flight, -dy - down * flight)))
        if abs((angle - aim + 180) % 360 - 180) > wander + 20 or 0 < reload <= 4:
            return f"aim:{(angle + self.rng.below(2 * wander + 1) - wander) % 360}"
        if firing != ((sight.moment + 37 * sight.seat) % 90 < eagerness):
            return f"fire:{1 - firing}"
        across, down = STEPS[drive]
        if drive and fits(x + 4 * across, y + 4 * down) and self.rng.below(12):
            return None
        eighths = self.rng.choice((-3, -2, 2, 3) if hypot(dx, dy) < TOO_NEAR else (-2, -1, 1, 2))
        return f"drive:{(round(angle / 45) + eighths) % 8 + 1}"


def heading_towards(x: int, y: int, goal_x: int, goal_y: int) -> int:
    """The heading towards the middle of the next tile on a shortest way."""
    here = centre(x, y)
    next_x, next_y = ways_to(centre(goal_x, goal_y))[here]
    across, down = ((gap > 4) - (gap < -4) for gap in (next_x - x, next_y - y))
    speed = 3 if across and down else 4
    return STEPS.index((across * speed, down * speed))


def centre(x: int, y: int) -> tuple[int, int]:
    return x // TILE * TILE + TILE // 2, y // TILE * TILE + TILE // 2


@cache
def ways_to(goal: tuple[int, int]) -> dict[tuple[int, int], tuple[int, int]]:
    """For each tile, the next one on the way to the goal, by a breadth-first search."""
    ways, reached = {goal: goal}, [goal]
    for x, y in reached:
        for tile in ((x + TILE, y), (x - TILE, y), (x, y + TILE), (x, y - TILE)):
            if tile not in ways and not is_wall(*tile):
                ways[tile] = (x, y)
                reached.append(tile)
    return ways
