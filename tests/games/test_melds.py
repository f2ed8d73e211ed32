from functools import cache
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tablecast.games.threes.cards import CARDS, JOKERS
from tablecast.games.threes.house import STANDARD, House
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


def test_a_high_ace_is_shown_after_the_king():
    for hand, shown in [("AH QH 3S", "QH 3S AH"), ("AH 4S 4D KH", "4D 4S KH AH"), ("AH 3S 2H", "AH 2H 3S")]:
        cards = read_hand(hand)
        (meld,) = arrange(cards, len(cards), House(aces_high=True)).melds
        assert " ".join(str(CARDS[card]) for card in meld) == shown


# What follows states the rules a second time, as plainly as it can, and shares no code with the solver.

HOUSES = {
    "facePoints": House(face_points=10),
    "acePoints": House(ace_points=15),
    "wildPoints": House(wild_points=20),
    "jokers": House(jokers=4, joker_points=50),
    "acesHigh": House(aces_high=True),
    "free cards": House(face_points=0, ace_points=0, wild_points=0, jokers=2, joker_points=0, aces_high=True),
    "all": House(face_points=10, ace_points=15, wild_points=2, jokers=8, joker_points=30, aces_high=True),
}
every_house = pytest.mark.parametrize("house", HOUSES.values(), ids=HOUSES)


def cost(card, wild, house):
    rank = CARDS[card].rank
    if card in JOKERS:
        return house.joker_points
    if rank == wild and house.wild_points is not None:
        return house.wild_points
    if rank > 10 and house.face_points is not None:
        return house.face_points
    return house.ace_points if rank == 1 else rank


def is_meld(cards, wild, house):
    naturals = [CARDS[card] for card in cards if CARDS[card].rank != wild and card not in JOKERS]
    ranks = {card.rank for card in naturals}
    if len(cards) < 3 or len(ranks) <= 1:
        return len(cards) >= 3
    if len({card.suit for card in naturals}) > 1 or len(ranks) < len(naturals) or len(cards) > 13:
        return False
    readings = [ranks, {14 if rank == 1 else rank for rank in ranks}] if house.aces_high else [ranks]
    return any(max(reading) - min(reading) < len(cards) for reading in readings)


def brute_force(hand, wild, house):
    """Tries every partition. Gives the fewest points, and whether every card can be melded."""

    @cache
    def fewest(cards):
        if not cards:
            return 0, False
        first, others = cards[0], cards[1:]
        options = [(cost(first, wild, house) + fewest(others)[0], True)]
        for size in range(2, len(cards)):
            for chosen in combinations(others, size):
                if is_meld((first, *chosen), wild, house):
                    options.append(fewest(tuple(card for card in others if card not in chosen)))
        return min(options)

    points, any_left = fewest(hand)
    return points, not any_left


@st.composite
def hands(draw, smallest, largest, house=STANDARD):
    """Mostly crowded hands, since a dealt one seldom has melds that compete for a card."""
    wild, low, span = draw(st.integers(3, 13)), draw(st.integers(1, 11)), draw(st.sampled_from([3, 4, 6, 13]))
    if house != STANDARD:  # house rules bear on the cards on both sides of the ace
        low, span = draw(st.sampled_from([(low, span), (9, 7), (10, 5), (12, 3), (12, 5)]))
    suits = draw(st.sampled_from(["H", "HS", "CDHS"]))
    pack = [CARDS[card] for card in house.pack(3)]
    naturals = [c for c in pack if c.rank != wild and c.index not in JOKERS]
    near = [c.index for c in naturals if c.suit in suits and (c.rank - low) % 13 < span]
    rng, size = draw(st.randoms(use_true_random=True)), draw(st.integers(smallest, largest))
    wilds = [c.index for c in pack if c.rank == wild or c.index in JOKERS]
    wilds = rng.sample(wilds, draw(st.sampled_from([0, 0, 1, 1, 1, 2, 3, 5])))
    far = [c.index for c in naturals if c.index not in near]
    pool = rng.sample(near, min(len(near), size)) + rng.sample(far, min(len(far), 2))
    cards = [*wilds, *rng.sample(pool, len(pool)), *(card for card in far if card not in pool)][:size]
    return tuple(rng.sample(cards, len(cards))), wild, house


def assert_best(hand, wild, house, best):
    assert sorted([*best.rest, *(card for meld in best.melds for card in meld)]) == sorted(hand)
    assert all(is_meld(meld, wild, house) for meld in best.melds)
    assert best.points == sum(cost(card, wild, house) for card in best.rest)
    assert (best.points, not best.rest) == brute_force(hand, wild, house)


def assert_best_discards(hand, wild, house):
    options = discards(hand, wild, house)
    for gone in hand:
        assert_best(tuple(card for card in hand if card != gone), wild, house, options[gone])
    chosen = options[best_discard(hand, wild, house)]
    assert (chosen.points, bool(chosen.rest)) == min((k.points, bool(k.rest)) for k in options.values())


@settings(max_examples=400)
@given(hands(3, 10))
def test_the_solver_agrees_with_brute_force(case):
    assert_best(*case, arrange(*case))


@settings(max_examples=15)
@given(hands(13, 14))
def test_the_largest_hands_agree_with_brute_force(case):
    assert_best(*case, arrange(*case))


@settings(max_examples=80)
@given(hands(4, 9))
def test_every_discard_agrees_with_brute_force(case):
    assert_best_discards(*case)


@every_house
@settings(max_examples=60)
@given(st.data())
def test_each_house_rule_agrees_with_brute_force(house, data):
    case = data.draw(hands(4, 9, house))
    assert_best(*case, arrange(*case))
    assert_best_discards(*case)


@pytest.mark.soak
@pytest.mark.timeout(900)
@pytest.mark.parametrize("house", [STANDARD, *HOUSES.values()], ids=["standard", *HOUSES])
@settings(max_examples=2000)
@given(st.data())
def test_many_large_hands_agree_with_brute_force(house, data):
    case = data.draw(hands(9, 14, house))
    assert_best(*case, arrange(*case))
