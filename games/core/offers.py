"""Actions that take a value, which are too many for `legal` to list one by one."""

import re
from collections.abc import Sequence
from typing import Self

from msgspec import Struct

from games.core.rng import Rng

MAX_ACTION_LENGTH = 200
MAX_NUMBER = 2**53  # A browser's numbers are exact up to here.
SAMPLE_WORDS = ("apple", "blue", "cat", "dance", "egg", "fog", "goat", "hat", "ice", "jam")


class Offer(Struct, frozen=True, omit_defaults=True):
    """It stands for every action `NAME:VALUE` whose value fits. `text` and `numbers` make one."""

    name: str
    limit: int = 0  # If it is above 0, the value is text of up to so many characters.
    ranges: tuple[tuple[int, int, int], ...] = ()  # Each number's least, greatest and step.
    optional: bool = False  # A frame sets it for the offers among a seat's optional actions.
    examples: tuple[str, ...] = ()  # Bots choose their text from these. Frames leave them out.

    @classmethod
    def text(cls, name: str, limit: int, examples: Sequence[str] = ()) -> Self:
        """Offer actions such as `say:hello`."""
        if not 0 < limit <= (most := MAX_ACTION_LENGTH - len(_checked(name)) - 1):
            raise ValueError(f"The text of {name!r} needs a limit from 1 to {most}, not {limit}.")
        return cls(name, limit, examples=tuple(examples))

    @classmethod
    def numbers(cls, name: str, *ranges: range) -> Self:
        """Offer actions such as `aim:135` or, with two ranges, `aim:135,7`."""
        if not 0 < len(ranges) <= 8 or not all(map(_is_usable, ranges)):
            raise ValueError(f"{name!r} needs 1 to 8 rising ranges that are not empty: {ranges}")
        return cls(_checked(name), ranges=tuple((each[0], each[-1], each.step) for each in ranges))

    def as_ranges(self) -> list[range]:
        return [range(least, greatest + 1, step) for least, greatest, step in self.ranges]

    def sample(self, rng: Rng) -> str:
        """Return one of the actions, at random."""
        if self.limit:
            return f"{self.name}:{rng.choice(self.examples or SAMPLE_WORDS)[: self.limit].strip()}"
        return f"{self.name}:{','.join(str(rng.choice(each)) for each in self.as_ranges())}"


def random_action(choices: Sequence[str | Offer], rng: Rng) -> str:
    """An offer is as likely to be chosen as one plain action, however many values it has."""
    chosen = rng.choice(choices)
    return chosen.sample(rng) if isinstance(chosen, Offer) else chosen


def _checked(name: str) -> str:
    if not re.fullmatch(r"[\w-]{1,30}", name):
        raise ValueError(f"An offer's name has 1 to 30 letters, digits, - and _, unlike {name!r}.")
    return name


def _is_usable(numbers: range) -> bool:
    rises = isinstance(numbers, range) and bool(numbers) and numbers.step > 0
    return rises and numbers[0] >= -MAX_NUMBER and numbers[-1] <= MAX_NUMBER
