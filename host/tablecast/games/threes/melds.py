"""The exact meld solver: the arrangement of a hand that leaves the fewest points.

Wilds are interchangeable, so only their number matters. The natural cards are sorted by rank, and the
lowest one left is either unmelded or the lowest of a meld. Only melds of up to five cards are tried, since
a longer one splits into such. What is best for a set of cards and a number of wilds is remembered.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations
from typing import Any

from tablecast.games.threes.cards import CARDS, RANKS, faces

SHORTEST = 3
_LONGEST = 2 * SHORTEST - 1


@dataclass(frozen=True)
class Arrangement:
    """Card indexes. A run is in order, with each wild where it stands."""

    melds: tuple[tuple[int, ...], ...]
    rest: tuple[int, ...]
    points: int

    def face_up(self) -> dict[str, Any]:
        return {
            "melds": [faces(meld) for meld in self.melds],
            "rest": faces(self.rest),
            "points": self.points,
        }


@lru_cache(maxsize=4096)
def arrange(hand: tuple[int, ...], wild: int) -> Arrangement:
    search = _Search(hand, wild)
    return search.arrangement(search.everything, search.wilds)


def discards(hand: Sequence[int], wild: int) -> dict[int, Arrangement]:
    """For each card, the best arrangement of the others. They share one search."""
    search = _Search(hand, wild)
    options = {
        card: search.arrangement(search.everything ^ 1 << place, search.wilds)
        for place, card in enumerate(search.naturals)
    }
    for card in search.wilds:
        options[card] = search.arrangement(search.everything, [w for w in search.wilds if w != card])
    return options


def best_discard(hand: Sequence[int], wild: int) -> int:
    """The card whose going leaves the fewest points. Of equals, a high natural card goes."""
    options = discards(hand, wild)
    return min(options, key=lambda card: (options[card].points, CARDS[card].rank == wild, -CARDS[card].rank))


class _Search:
    """A set of natural cards is an int, with a bit for each place in `naturals`."""

    def __init__(self, hand: Sequence[int], wild: int) -> None:
        cards = sorted(hand, key=lambda card: (CARDS[card].rank, card))
        self.wild = wild
        self.wilds = [card for card in cards if CARDS[card].rank == wild]
        self.naturals = [card for card in cards if CARDS[card].rank != wild]
        self.everything = (1 << len(self.naturals)) - 1
        self.ranks = [CARDS[card].rank for card in self.naturals]
        self.suits = [CARDS[card].suit for card in self.naturals]
        self.melds = [self._melds_from(place) for place in range(len(self.naturals))]
        # (cards, wilds) -> the fewest points, and the meld and wilds that the lowest card then takes
        self.known: dict[tuple[int, int], tuple[int, int, int]] = {}

    def _melds_from(self, low: int) -> list[tuple[int, int]]:
        """Each meld whose lowest natural card is this one, with the wilds that it needs."""
        melds = [meld for meld in (*self._sets(low), *self._runs(low)) if meld[1] <= len(self.wilds)]
        return sorted(melds, key=lambda meld: (meld[1], -meld[0].bit_count()))

    def _sets(self, low: int) -> Iterator[tuple[int, int]]:
        same = [
            1 << place for place in range(low + 1, len(self.ranks)) if self.ranks[place] == self.ranks[low]
        ]
        for more in range(min(len(same), _LONGEST - 1) + 1):
            for others in combinations(same, more):
                yield 1 << low | sum(others), max(0, SHORTEST - 1 - more)

    def _runs(self, low: int) -> Iterator[tuple[int, int]]:
        runs = [(1 << low, 1)]  # with the number of ranks that each spans
        for place in range(low + 1, len(self.ranks)):
            span = self.ranks[place] - self.ranks[low] + 1
            if span > _LONGEST:
                break
            if self.suits[place] == self.suits[low]:
                runs += [(run | 1 << place, span) for run, shorter in runs if shorter < span]
        for run, span in runs[1:]:
            yield run, max(span, SHORTEST) - run.bit_count()

    def _fewest(self, cards: int, wilds: int) -> int:
        if not cards:
            return 0
        if best := self.known.get((cards, wilds)):
            return best[0]
        low = _lowest(cards)
        best = (self.ranks[low] + self._fewest(cards ^ 1 << low, wilds), 0, 0)
        for meld, needed in self.melds[low]:
            if needed > wilds or not best[0]:
                break
            if meld & cards == meld and (points := self._fewest(cards ^ meld, wilds - needed)) < best[0]:
                best = (points, meld, needed)
        self.known[cards, wilds] = best
        return best[0]

    def arrangement(self, cards: int, wilds: Sequence[int]) -> Arrangement:
        points = self._fewest(cards, len(wilds))
        spare = list(wilds)
        melds: list[tuple[list[int], list[int]]] = []  # natural cards and wilds
        rest: list[int] = []
        while cards:
            _, meld, needed = self.known[cards, len(spare)]
            if meld:
                naturals = [card for place, card in enumerate(self.naturals) if meld >> place & 1]
                melds.append((naturals, [spare.pop() for _ in range(needed)]))
            else:
                meld = 1 << _lowest(cards)
                rest.append(self.naturals[_lowest(cards)])
            cards ^= meld
        # Spare wilds fit on any meld, so they cost points only where the hand has none.
        if len(spare) >= SHORTEST:
            melds.append(([], spare))
        elif melds:
            melds[0][1].extend(spare)
        else:
            rest += spare
            points += self.wild * len(spare)
        return Arrangement(tuple(_in_order(*meld) for meld in melds), tuple(rest), points)


def _lowest(cards: int) -> int:
    return (cards & -cards).bit_length() - 1


def _in_order(naturals: list[int], wilds: list[int]) -> tuple[int, ...]:
    by_rank = {CARDS[card].rank: card for card in naturals}
    if len(by_rank) <= 1:
        return (*naturals, *wilds)
    length = len(naturals) + len(wilds)
    first = min(*by_rank, len(RANKS) + 1 - length)
    return tuple(by_rank[rank] if rank in by_rank else wilds.pop() for rank in range(first, first + length))
