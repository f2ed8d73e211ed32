"""The exact meld solver: the arrangement of a hand that leaves the fewest points.

Wilds are interchangeable, so only their number matters. The search works up through the ranks: either a card
of the lowest rank left starts a run, or all that remain of that rank make one set or stay unmelded. Only runs
of up to five cards are tried, since a longer one splits into such. The best for each remainder is remembered.

A high ace is searched from the lowest rank too: its runs go down from the king, where others go up.
What a wild costs plays no part in the search, because a spare wild fits on any meld.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from tablecast.games.threes.cards import ACE, CARDS, KING, faces
from tablecast.games.threes.house import STANDARD, House, costs

SHORTEST = 3
_LONGEST = 2 * SHORTEST - 1
_DOWN_FROM_ACE = (ACE, *range(KING, KING + 1 - _LONGEST, -1))
_POINT = 16  # the weight of one point in the search: more than the cards in any hand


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
def arrange(hand: tuple[int, ...], wild: int, house: House = STANDARD) -> Arrangement:
    search = _Search(hand, wild, house)
    return search.arrangement(search.everything, search.wilds)


def discards(hand: Sequence[int], wild: int, house: House = STANDARD) -> dict[int, Arrangement]:
    """For each card, the best arrangement of the others. They share one search."""
    search = _Search(hand, wild, house)
    options = {
        card: search.arrangement(search.everything ^ 1 << place, search.wilds)
        for place, card in enumerate(search.naturals)
    }
    for card in search.wilds:
        options[card] = search.arrangement(search.everything, [w for w in search.wilds if w != card])
    return options


def best_discard(hand: Sequence[int], wild: int, house: House = STANDARD) -> int:
    """The discard that goes out, or else leaves the fewest points. Of equals, a dear natural card goes."""
    options, cost = discards(hand, wild, house), costs(wild, house)

    def order(index: int) -> tuple[int, ...]:
        kept, card = options[index], CARDS[index]
        return kept.points, bool(kept.rest), card.is_wild(wild), -cost[card.rank]

    return min(options, key=order)


@lru_cache(maxsize=1024)
def _weights(cost: tuple[int, ...]) -> tuple[int, ...]:
    """What the search minimises. A card that costs nothing weighs a little, so it is melded if it can be."""
    return tuple(points * _POINT or 1 for points in cost)


class _Search:
    """A set of natural cards is an int, with a bit for each place in `naturals`."""

    def __init__(self, hand: Sequence[int], wild: int, house: House) -> None:
        cards = sorted(hand, key=lambda card: (CARDS[card].rank, card))
        self.costs = costs(wild, house)
        self.weights = _weights(self.costs)
        self.wilds = [card for card in cards if CARDS[card].is_wild(wild)]
        self.naturals = [card for card in cards if card not in self.wilds]
        self.everything = (1 << len(self.naturals)) - 1
        self.ranks = [CARDS[card].rank for card in self.naturals]
        self.of_rank = dict.fromkeys(self.ranks, 0)
        copies: dict[tuple[int, str], int] = {}
        for place, card in enumerate(CARDS[index] for index in self.naturals):
            self.of_rank[card.rank] |= 1 << place
            copies[card.rank, card.suit] = copies.get((card.rank, card.suit), 0) | 1 << place
        # By rank, for each suit that could start a run there: the copies of that card and of the next four.
        self.ladders: dict[int, list[list[int]]] = {rank: [] for rank in self.ranks}
        stretches: list[tuple[Sequence[int], str]] = [
            (range(rank, rank + _LONGEST), suit) for rank, suit in copies
        ]
        if house.aces_high:
            stretches += [(_DOWN_FROM_ACE, suit) for rank, suit in copies if rank == ACE]
        for ranks, suit in stretches:
            ladder = [copies.get((rank, suit), 0) for rank in ranks]
            if sum(map(bool, ladder)) >= max(2, SHORTEST - len(self.wilds)):
                self.ladders[ranks[0]].append(ladder)
        # (cards, wilds) -> the least weight, and the first meld (0 for none) with the wilds that it takes
        self.known: dict[tuple[int, int], tuple[int, int, int]] = {}

    def _runs(self, cards: int, rank: int) -> Iterator[tuple[int, int]]:
        """The runs whose lowest natural card has this rank, longest first, with the wilds that each needs."""
        for ladder in self.ladders[rank]:
            # Copies of a card are interchangeable, so a run takes the first that is left.
            first, *higher = ((left := cards & copies) & -left for copies in ladder)
            runs = [(first, SHORTEST - 1)] if first else []
            for span, card in enumerate(higher, 2):
                if card:
                    runs += [(run | card, max(span, SHORTEST) - run.bit_count() - 1) for run, _ in runs]
            yield from reversed(runs[1:])

    def _lowest(self, cards: int) -> tuple[int, int]:
        """The lowest rank among the cards, and those of them that have it."""
        rank = self.ranks[(cards & -cards).bit_length() - 1]
        return rank, cards & self.of_rank[rank]

    def _lightest(self, cards: int, wilds: int) -> int:
        if not cards:
            return 0
        if best := self.known.get((cards, wilds)):
            return best[0]
        rank, same = self._lowest(cards)
        best = (self.weights[rank] * same.bit_count() + self._lightest(cards ^ same, wilds), 0, 0)
        for meld, needed in ((same, max(0, SHORTEST - same.bit_count())), *self._runs(cards, rank)):
            if needed <= wilds:
                weight = self._lightest(cards ^ meld, wilds - needed)
                if weight < best[0]:
                    best = (weight, meld, needed)
                if not weight:
                    break
        self.known[cards, wilds] = best
        return best[0]

    def arrangement(self, cards: int, wilds: Sequence[int]) -> Arrangement:
        self._lightest(cards, len(wilds))
        spare = list(wilds)
        melds: list[tuple[list[int], list[int]]] = []  # natural cards and wilds
        rest: list[int] = []
        while cards:
            _, meld, needed = self.known[cards, len(spare)]
            taken = meld or self._lowest(cards)[1]
            naturals = [card for place, card in enumerate(self.naturals) if taken >> place & 1]
            if meld:
                melds.append((naturals, [spare.pop() for _ in range(needed)]))
            else:
                rest += naturals
            cards ^= taken
        # Spare wilds fit on any meld, so they cost points only where the hand has none.
        if len(spare) >= SHORTEST:
            melds.append(([], spare))
        elif melds:
            melds[0][1].extend(spare)
        else:
            rest += spare
        points = sum([self.costs[CARDS[card].rank] for card in rest])
        return Arrangement(tuple(_in_order(*meld) for meld in melds), tuple(rest), points)


def _in_order(naturals: list[int], wilds: list[int]) -> tuple[int, ...]:
    by_rank = {CARDS[card].rank: card for card in naturals}
    if len(by_rank) <= 1:
        return (*naturals, *wilds)
    if ACE in by_rank and max(by_rank) > _LONGEST:  # too far from a low ace for one run
        by_rank[KING + 1] = by_rank.pop(ACE)
    length = len(naturals) + len(wilds)
    first = min(*by_rank, max(KING, *by_rank) + 1 - length)
    return tuple(by_rank[rank] if rank in by_rank else wilds.pop() for rank in range(first, first + length))
