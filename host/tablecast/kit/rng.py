"""Randomness that a seed fixes for good. Python promises no stable `shuffle` between versions."""

import struct
from collections.abc import Iterable, Sequence
from hashlib import sha256
from typing import TypeVar

T = TypeVar("T")

_SPAN = 1 << 32
_WORDS = struct.Struct(">8I").unpack


def commitment(seed: bytes) -> str:
    """Published when a game starts, so that its record can show that the seed was not changed."""
    return sha256(seed).hexdigest()


class Rng:
    """Reads 32-bit big-endian words from SHA-256(seed + label + "/" + counter), the counter in decimal."""

    __slots__ = ("_counter", "_prefix", "_words")

    def __init__(self, seed: bytes, label: str = "") -> None:
        self._prefix = seed + label.encode()
        self._counter = 0
        self._words: list[int] = []  # the rest of the last hash, the next word last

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
            if not self._words:
                self._words += reversed(_WORDS(sha256(b"%b/%d" % (self._prefix, self._counter)).digest()))
                self._counter += 1
            if (word := self._words.pop()) < fair:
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
