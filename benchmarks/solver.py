"""Times the Threes meld solver: `python benchmarks/solver.py`. It exits with 1 if a limit is broken."""

import random
import statistics
import sys
import time
from collections.abc import Callable, Sequence
from functools import partial

from tablecast.games.threes.cards import CARDS, DECK
from tablecast.games.threes.house import STANDARD, House
from tablecast.games.threes.melds import arrange, best_discard

WILD = 13  # a hand has 13 cards in the round of kings
HANDS = 1000
CLIMB = 1000
SHAPES = [("C", 6), ("C", 4), ("CD", 3), ("CD", 5), ("CDH", 3), ("CDH", 2), ("CDHS", 1)]  # suits and ranks
MEDIAN_MS, WORST_MS, DISCARD_MEDIAN_MS = 2, 20, 20
EVERY_RULE = House(face_points=10, ace_points=15, wild_points=20, jokers=4, aces_high=True)

Hand = tuple[int, ...]
Solver = Callable[..., object]

solve: Solver = arrange.__wrapped__  # past the cache


def milliseconds(solver: Solver, hand: Hand) -> float:
    """CPU time: the best of three, so that a garbage collection does not pass for a hard hand."""
    times = []
    for _ in range(3):
        began = time.process_time()
        solver(hand, WILD)
        times.append(time.process_time() - began)
    return min(times) * 1000


def dealt(rng: random.Random, size: int, house: House = STANDARD) -> Hand:
    return tuple(rng.sample(house.pack(2), size))


def crowded(rng: random.Random, size: int) -> Hand:
    """Three decks' cards of a few neighbouring ranks and suits, some wilds, and one that fits nowhere."""
    suits, ranks = rng.choice(SHAPES)
    near = [card.index for card in CARDS if card.suit in suits and card.rank <= ranks]
    wilds = rng.sample([card.index for card in CARDS if card.rank == WILD], rng.choice([0, 0, 1, 1, 2, 3, 6]))
    misfit = next(card.index for card in CARDS if str(card) == "QS")
    return (*rng.sample(near, min(len(near), size - len(wilds) - 1)), *wilds, misfit)[-size:]


def climbed(rng: random.Random, solver: Solver, hand: Hand) -> Hand:
    """Swaps one card at a time, keeping each swap that slows the solver."""
    for _ in range(CLIMB):
        place, card = rng.randrange(len(hand)), rng.randrange(3 * DECK)
        other = (*hand[:place], card, *hand[place + 1 :])
        # The hand is timed afresh, or one noisy timing would stop the climb for good.
        if card not in hand and milliseconds(solver, other) > milliseconds(solver, hand):
            hand = other
    return hand


def report(what: str, solver: Solver, hands: Sequence[Hand]) -> tuple[float, float]:
    times = [milliseconds(solver, hand) for hand in hands]
    median, worst = statistics.median(times), max(times)
    print(f"{what:<40}{len(hands):>6}{median:>12.3f}{worst:>12.3f}")
    return median, worst


def main() -> int:
    rng = random.Random(0)
    print(f"{'':<40}{'hands':>6}{'median ms':>12}{'worst ms':>12}")
    hard = [hand for _ in range(HANDS) if len(hand := crowded(rng, 13)) == 13]
    starts = sorted(hard, key=lambda hand: milliseconds(solve, hand))[-3:]
    slowest = [climbed(rng, solve, hand) for hand in starts]
    scoring = [
        report("13 cards, dealt", solve, [dealt(rng, 13) for _ in range(HANDS)]),
        report("13 cards, crowded", solve, hard),
    ]
    _, worst = report("13 cards, searched for slowness", solve, slowest)
    hard = [hand for _ in range(HANDS) if len(hand := crowded(rng, 14)) == 14]
    discarding = [
        report("a discard from 14, dealt", best_discard, [dealt(rng, 14) for _ in range(HANDS)]),
        report("a discard from 14, crowded", best_discard, hard),
    ]
    for what, solver, size, results in (
        ("13 cards", solve, 13, scoring),
        ("a discard from 14", best_discard, 14, discarding),
    ):
        hands = [dealt(rng, size, EVERY_RULE) for _ in range(HANDS)]
        results.append(report(f"{what}, every house rule", partial(solver, house=EVERY_RULE), hands))
    print("The slowest hand:", *(CARDS[card] for card in max(slowest, key=lambda h: milliseconds(solve, h))))
    within = (
        all(median < MEDIAN_MS for median, _ in scoring)
        and max(worst, *(slow for _, slow in scoring)) < WORST_MS
        and all(median < DISCARD_MEDIAN_MS for median, _ in discarding)
    )
    print("Within the limits." if within else "A limit is broken.")
    return 0 if within else 1


if __name__ == "__main__":
    sys.exit(main())
