from functools import cache
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tablecast.games.threes.cards import CARDS
from tablecast.games.threes.melds import arrange, best_discard, discards
from tablecast.games.threes.typed import read_hand


@pytest.mark.parametrize(
    ("hand", "points"),
    [
        ("5H QS KD", 30),
        ("JH QH KH", 0),
        ("5D 5H 5S", 0),
        ("AC 2C 3C", 0),
        ("10H JH QH KH", 0),
        ("5D 5H 5S 5H", 0),
        ("AC 2C 3C 4C", 0),
        ("6H JH QH KH", 6),
        ("5D 5H 5S QH", 12),
        ("QH KH AH", 26),  # the ace is low
        ("KH AH 2H", 16),  # runs do not wrap
        ("3C 3D 3H", 0),  # all wilds
        ("3C 9D KH", 25),  # an unmelded wild costs its rank
        ("3C QH KH", 0),  # a wild goes below a king
        ("5H 5H 6H", 16),  # a run has no rank twice
        ("5H 6H 7S", 18),
        ("2C 2D KH KS 5C", 4),  # the wild goes where it saves most
        ("7H 8H 9H 9S 9D", 15),  # a card is in one meld only
        ("AH 2H 3H 4H 5H 6H 7H 8H 9H 10H JH QH KS", 0),
    ],
)
def test_points(hand, points):
    cards = read_hand(hand)
    assert arrange(cards, len(cards)).points == points


def test_a_run_is_shown_with_its_wilds_in_place():
    for hand, shown in [("9H 4S 7H 10H", "7H 4S 9H 10H"), ("KH 3S QH", "3S QH KH")]:
        cards = read_hand(hand)
        assert [" ".join(str(CARDS[card]) for card in meld) for meld in arrange(cards, len(cards)).melds] == [
            shown
        ]


def is_meld(cards, wild):
    naturals = [CARDS[card] for card in cards if CARDS[card].rank != wild]
    ranks = {card.rank for card in naturals}
    one_suit = len({card.suit for card in naturals}) == 1
    run = one_suit and len(ranks) == len(naturals) and max(ranks) - min(ranks) < len(cards) <= 13
    return len(cards) >= 3 and (len(ranks) <= 1 or run)


def brute_force(hand, wild):
    """Tries every partition."""

    @cache
    def fewest(cards):
        if not cards:
            return 0
        first, others = cards[0], cards[1:]
        options = [CARDS[first].rank + fewest(others)]
        for size in range(2, len(cards)):
            for chosen in combinations(others, size):
                if is_meld((first, *chosen), wild):
                    options.append(fewest(tuple(card for card in others if card not in chosen)))
        return min(options)

    return fewest(hand)


@st.composite
def hands(draw, smallest, largest):
    """Mostly crowded hands, since a dealt one seldom has melds that compete for a card."""
    wild, low, span = draw(st.integers(3, 13)), draw(st.integers(1, 11)), draw(st.sampled_from([3, 4, 6, 13]))
    suits = draw(st.sampled_from(["H", "HS", "CDHS"]))
    near = [c.index for c in CARDS if c.suit in suits and (c.rank - low) % 13 < span and c.rank != wild]
    rng, size = draw(st.randoms(use_true_random=True)), draw(st.integers(smallest, largest))
    wilds = [c.index for c in CARDS if c.rank == wild][: draw(st.sampled_from([0, 0, 1, 1, 1, 2, 3, 5]))]
    far = [c.index for c in CARDS if c.index not in near and c.rank != wild]
    pool = rng.sample(near, min(len(near), size)) + rng.sample(far, min(len(far), 2))
    cards = [*wilds, *rng.sample(pool, len(pool)), *(card for card in far if card not in pool)][:size]
    return tuple(rng.sample(cards, len(cards))), wild


def assert_best(hand, wild, best):
    assert sorted([*best.rest, *(card for meld in best.melds for card in meld)]) == sorted(hand)
    assert all(is_meld(meld, wild) for meld in best.melds)
    assert best.points == sum(CARDS[card].rank for card in best.rest) == brute_force(hand, wild)


@settings(max_examples=400)
@given(hands(3, 10))
def test_the_solver_agrees_with_brute_force(case):
    assert_best(*case, arrange(*case))


@settings(max_examples=15)
@given(hands(13, 14))
def test_the_largest_hands_agree_with_brute_force(case):
    assert_best(*case, arrange(*case))


@pytest.mark.soak
@pytest.mark.timeout(900)
@settings(max_examples=2000)
@given(hands(9, 14))
def test_many_large_hands_agree_with_brute_force(case):
    assert_best(*case, arrange(*case))


@settings(max_examples=80)
@given(hands(4, 9))
def test_every_discard_agrees_with_brute_force(case):
    hand, wild = case
    options = discards(hand, wild)
    for gone in hand:
        assert_best(tuple(card for card in hand if card != gone), wild, options[gone])
    assert options[best_discard(hand, wild)].points == min(kept.points for kept in options.values())
