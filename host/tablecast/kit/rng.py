"""Randomness that a seed fixes for good. Python promises no stable `shuffle` between versions."""

from collections.abc import Iterable, Sequence
from hashlib import sha256
from typing import TypeVar

T = TypeVar("T")

_SPAN = 1 << 32


def commitment(seed: bytes) -> str:
    """Published when a game starts, so that its record can show that the seed was not changed."""
    return sha256(seed).hexdigest()


class Rng:
    """Reads 32-bit big-endian words from SHA-256(seed + label + "/" + counter), the counter in decimal."""

    __slots__ = ("_block", "_counter", "_prefix")

    def __init__(self, seed: bytes, label: str = "") -> None:
        self._prefix = seed + label.encode()
        self._counter = 0
        self._block = b""

    @property
    def used(self) -> bool:
        """Whether anything has been drawn."""
        return self._counter > 0

    def below(self, bound: int) -> int:
        """An integer from 0 up to, but without, `bound`."""
        if not 0 < bound <= _SPAN:
            raise ValueError(f"Cannot draw a number below {bound}.")
        fair = _SPAN - _SPAN % bound  # words from here up would favour the small results
        while True:
            if not self._block:
                self._block = sha256(b"%b/%d" % (self._prefix, self._counter)).digest()
                self._counter += 1
            word, self._block = int.from_bytes(self._block[:4]), self._block[4:]
            if word < fair:
                return word % bound

    def between(self, low: int, high: int) -> int:
        """An integer from `low` to `high`, both included."""
        return low + self.below(high - low + 1)

    def choice(self, items: Sequence[T]) -> T:
        return items[self.below(len(items))]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        cards = list(items)
        for last in range(len(cards) - 1, 0, -1):
            other = self.below(last + 1)
            cards[last], cards[other] = cards[other], cards[last]
        return cards
