"""The only source of chance for rules and bots."""

from collections.abc import MutableSequence, Sequence
from hashlib import blake2b
from typing import Any, TypeVar

T = TypeVar("T")


class Rng:
    """A keyed hash of a counter.

    `random` will not do: its `shuffle` may change between Python versions, which would change
    old journals, and its state can be worked out from what players see.
    """

    def __init__(self, seed: bytes) -> None:
        self.reseed(seed)

    def reseed(self, seed: bytes) -> None:
        self._seed = seed
        self._draws = 0

    @property
    def has_drawn(self) -> bool:
        return self._draws > 0

    def below(self, bound: int) -> int:
        """A whole number from 0 up to, but not including, `bound`."""
        if bound < 1:
            raise ValueError(f"no whole number from 0 is below {bound}")
        self._draws += 1
        digest = blake2b(self._draws.to_bytes(8), key=self._seed, digest_size=16).digest()
        return int.from_bytes(digest) % bound  # With 128 bits, the bias is too small to measure.

    def choice(self, items: Sequence[T]) -> T:
        return items[self.below(len(items))]

    def shuffle(self, items: MutableSequence[Any]) -> None:
        for last in range(len(items) - 1, 0, -1):
            other = self.below(last + 1)
            items[last], items[other] = items[other], items[last]
