"""The hard Threes bot. It is given only its own hand and the discards, which everyone has seen."""

from collections.abc import Callable, Sequence

from tablecast.games.threes.cards import CARDS, DECK
from tablecast.games.threes.melds import Arrangement, discards
from tablecast.kit.rng import Rng

_SAMPLES = 12  # draws from the deck that are tried out
_LOOSE = 4  # each unmelded card keeps me from going out, however low it is
_PAIRED = 0.6  # the share of its cost left to a card that is one draw from a meld
_WILD = 12  # what a wild is worth keeping for


def takes_discard(
    hand: Sequence[int], pile: Sequence[int], wild: int, last: bool, rng: Rng, out_of_time: Callable[[], bool]
) -> bool:
    """Whether the top discard does more for the hand than an average unseen card."""

    def cost_with(card: int) -> float:
        return min(_costs((*hand, card), wild, last).values())

    seen = {*hand, *pile}
    unseen = [card for card in range(2 * DECK) if card not in seen]
    costs = []
    for card in rng.shuffled(unseen)[:_SAMPLES]:
        if out_of_time():
            break
        costs.append(cost_with(card))
    return bool(costs) and cost_with(pile[-1]) < sum(costs) / len(costs)


def pick_discard(hand: Sequence[int], wild: int, last: bool) -> int:
    costs = _costs(hand, wild, last)
    return min(costs, key=costs.__getitem__)


def _costs(hand: Sequence[int], wild: int, last: bool) -> dict[int, float]:
    """How poor a hand each discard leaves. In a last turn only the points matter."""
    return {
        card: kept.points if last or not kept.points else _outlook(kept, wild, CARDS[card].rank == wild)
        for card, kept in discards(hand, wild).items()
    }


def _outlook(kept: Arrangement, wild: int, lost_wild: bool) -> float:
    rest = [CARDS[card] for card in kept.rest if CARDS[card].rank != wild]
    cost = float(_WILD * lost_wild)
    for card in rest:
        paired = any(
            other is not card
            and (other.rank == card.rank or (other.suit == card.suit and abs(other.rank - card.rank) <= 2))
            for other in rest
        )
        cost += (card.rank + _LOOSE) * (_PAIRED if paired else 1)
    return cost
