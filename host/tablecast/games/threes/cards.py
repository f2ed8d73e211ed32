"""Playing cards. The rules pass them around by index, and each 52 indexes are one deck."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

SUITS = "CDHS"
RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
DECK = len(SUITS) * len(RANKS)


@dataclass(frozen=True)
class Card:
    index: int
    rank: int  # ace 1 to king 13
    suit: str

    def __str__(self) -> str:
        return RANKS[self.rank - 1] + self.suit

    def json(self) -> dict[str, Any]:
        return {"index": self.index, "rank": self.rank, "suit": self.suit}


CARDS = tuple(Card(index, index % 13 + 1, SUITS[index % DECK // 13]) for index in range(3 * DECK))


def faces(indexes: Iterable[int]) -> list[dict[str, Any]]:
    return [CARDS[index].json() for index in indexes]
