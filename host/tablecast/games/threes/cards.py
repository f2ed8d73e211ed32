"""Playing cards. The rules pass them around by index: three decks of 52, and then the jokers."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

SUITS = "CDHS"
RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
JOKER, ACE, JACK, KING = 0, 1, 11, 13  # ranks
DECK = len(SUITS) * len(RANKS)
JOKERS = range(3 * DECK, 3 * DECK + 8)  # indexes


@dataclass(frozen=True)
class Card:
    index: int
    rank: int
    suit: str  # one of SUITS, or "JOKER"

    def __str__(self) -> str:
        return self.suit if self.rank == JOKER else RANKS[self.rank - 1] + self.suit

    def is_wild(self, wild: int) -> bool:
        """Whether it stands for any card, in the round in which the rank `wild` does."""
        return self.rank in (wild, JOKER)

    def json(self) -> dict[str, Any]:
        return {"index": self.index, "rank": self.rank, "suit": self.suit}


CARDS = (
    *(Card(index, index % 13 + 1, SUITS[index % DECK // 13]) for index in range(3 * DECK)),
    *(Card(index, JOKER, "JOKER") for index in JOKERS),
)


def faces(indexes: Iterable[int]) -> list[dict[str, Any]]:
    return [CARDS[index].json() for index in indexes]
