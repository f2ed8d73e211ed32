"""The hard ReSnappt bot. It is given only its own hand and what lies on the table."""

from collections.abc import Callable, Sequence
from itertools import combinations

from tablecast.games.resnappt.cards import SLOTS, Card, active, match, snap_worth, worth

_KEPT = 0.2  # what a point left in the hand is worth beside a point scored


def plan_turn(
    hand: Sequence[Card], top: Card, effects: Sequence[Card], last: bool, out_of_time: Callable[[], bool]
) -> tuple[Sequence[Card], Card | None]:
    """The best effects to play, and the score card (None: a pass) to follow them."""
    best: tuple[Sequence[Card], Card | None] = ((), None)
    most = float("-inf")
    for count in range(min(SLOTS - len(effects), len(hand) - 1) + 1):
        for placed in combinations(hand, count):
            held = [card for card in hand if card not in placed]
            for scored in (*held, None):
                gain = _gain(scored, top, (*effects, *placed), last)
                if not last:
                    # A card that leaves is replaced by an average one, so low cards are cheap to spend.
                    gain += _KEPT * sum(card.value - 5 for card in held if card is not scored)
                if gain > most:
                    best, most = (placed, scored), gain
        if out_of_time():
            break
    return best


def _gain(card: Card | None, top: Card, effects: Sequence[Card], last: bool) -> float:
    """What the turn earns, less what it hands to the others."""
    if card is None:
        return -1  # a pass draws nothing new, and passes all round end the game
    if not match(card, top, effects):
        return 0
    gain: float = worth(card, effects)
    if active("Duplication", effects):
        gain /= 4
    if not active("Guard", effects) and not active("Riposte", effects):
        gain -= 0.7 * snap_worth(card, effects, countdown=last)
    return gain
