"""The hard Threes bot. It is given only its own hand and the discards, which everyone has seen."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from tablecast.games.threes.cards import ACE, CARDS, KING, Card
from tablecast.games.threes.house import House, costs
from tablecast.games.threes.melds import Arrangement, discards
from tablecast.kit.rng import Rng

_SAMPLES = 12  # draws from the deck that are tried out
_LOOSE = 4  # each unmelded card keeps me from going out, however low it is
_PAIRED = 0.6  # the share of its cost left to a card that is one draw from a meld
_WILD = 12  # what a wild is worth keeping for


@dataclass(frozen=True)
class Bot:
    wild: int
    house: House
    last_turn: bool  # of this round, so that only the points matter

    def takes_discard(
        self, hand: Sequence[int], pile: Sequence[int], rng: Rng, out_of_time: Callable[[], bool]
    ) -> bool:
        """Whether the top discard does more for the hand than an average unseen card."""

        def cost_with(card: int) -> float:
            return min(self._outlooks((*hand, card)).values())

        seen = {*hand, *pile}
        unseen = [card for card in self.house.pack(2) if card not in seen]
        samples = []
        for card in rng.shuffled(unseen)[:_SAMPLES]:
            if out_of_time():
                break
            samples.append(cost_with(card))
        return bool(samples) and cost_with(pile[-1]) < sum(samples) / len(samples)

    def pick_discard(self, hand: Sequence[int]) -> int:
        outlooks = self._outlooks(hand)
        return min(outlooks, key=outlooks.__getitem__)

    def _outlooks(self, hand: Sequence[int]) -> dict[int, float]:
        """How poor a hand each discard leaves."""
        return {
            card: kept.points if self.last_turn or not kept.rest else self._outlook(kept, CARDS[card])
            for card, kept in discards(hand, self.wild, self.house).items()
        }

    def _outlook(self, kept: Arrangement, discarded: Card) -> float:
        cost = costs(self.wild, self.house)
        rest = [CARDS[card] for card in kept.rest if not CARDS[card].is_wild(self.wild)]
        outlook = float(_WILD * discarded.is_wild(self.wild))
        for card in rest:
            paired = any(other is not card and self._lack_one(card, other) for other in rest)
            outlook += (cost[card.rank] + _LOOSE) * (_PAIRED if paired else 1)
        return outlook

    def _lack_one(self, card: Card, other: Card) -> bool:
        """Whether a third card could make a meld of these two."""
        if card.rank == other.rank or card.suit != other.suit:
            return card.rank == other.rank
        low, high = sorted((card.rank, other.rank))
        return high - low <= 2 or (self.house.aces_high and low == ACE and high >= KING - 1)
