"""Hidden hands, and a pass that all make at once. Try it with `tablecast dev examples/hearts.py`."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

from pydantic import Field

from tablecast import (
    DECK,
    Card,
    Cards,
    Hand,
    Move,
    Options,
    Pick,
    Prompt,
    Rng,
    Table,
    TableGame,
    Text,
    View,
    form,
    with_seat,
)

Held = tuple[str, ...]  # cards as DECK names them, such as "QS" and "10H"

SEATS = range(4)
PASSES = (1, 3, 2, 0)  # how many seats onward the cards go, deal by deal
POINTS = {card: 1 for card in DECK if card.endswith("H")} | {"QS": 13}
ORDER = {card: ("CDSH".index(card[-1]), place) for place, card in enumerate(DECK)}
RANK_NAMES = {"J": "jack", "Q": "queen", "K": "king", "A": "ace"}
SUIT_NAMES = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}


class Pass(Move):
    cards: Held


class Play(Move):
    card: str


class Length(Options):
    target: int = Field(100, ge=1, le=500, title="Points that end the game", description="1 plays one deal.")


def in_order(cards: Held) -> Held:
    return tuple(sorted(cards, key=ORDER.__getitem__))


def in_words(card: str) -> str:
    return f"the {RANK_NAMES.get(card[:-1], card[:-1])} of {SUIT_NAMES[card[-1]]}"


@dataclass(frozen=True)
class Hearts(TableGame):
    """Dodge the hearts and the queen of spades, or take them all.

    - Before a deal is played, everyone passes three cards: to the left, then to the right, then across. Every
      fourth deal has no pass.
    - The two of clubs leads. Follow suit if you can. The highest card of the suit led takes the trick.
    - Each heart that you take costs 1 point, and the queen of spades 13. Take all 26, and every other
      player gets them instead.
    - Unless you have nothing else, play no points to the first trick, and lead no heart until one has fallen.
    - When someone reaches the target, the lowest score wins.
    """

    name = "hearts"
    title = "Hearts"
    commands = (Pass, Play)
    options = Length
    player_counts = (4,)
    lowest_wins = True

    deal: int
    totals: tuple[int, ...]  # of the deals that are over
    hands: tuple[Held, ...]
    given: tuple[Held, ...] = ((),) * 4  # what each seat has put aside to pass
    leader: int | None = None  # None during the pass
    trick: Held = ()
    last_trick: tuple[tuple[int, str], ...] = ()
    taken: tuple[int, ...] = (0,) * 4  # points in this deal
    broken: bool = False  # whether a heart has fallen

    @classmethod
    def start(cls, table: Table) -> "Hearts":
        return cls.dealt(0, (0,) * 4, table)

    @classmethod
    def dealt(cls, deal: int, totals: tuple[int, ...], table: Table) -> "Hearts":
        deck = tuple(table.rng.shuffled(DECK))
        game = cls(deal, totals, tuple(in_order(deck[seat::4]) for seat in SEATS))
        return game if PASSES[deal % 4] else game.opened()

    def opened(self) -> "Hearts":
        return replace(self, leader=next(seat for seat in SEATS if "2C" in self.hands[seat]))

    def moves(self, seat: int) -> list[Move]:
        if self.leader is None:
            return [] if self.given[seat] else [form(Pass, cards=Pick(self.hands[seat], 3))]
        return [Play(card=card) for card in self.playable(self.hands[seat])] if seat == self.turn() else []

    def playable(self, hand: Held) -> Held:
        if self.trick:
            following = tuple(card for card in hand if card[-1] == self.trick[0][-1])
            return following or tuple(card for card in hand if len(hand) < 13 or card not in POINTS) or hand
        if "2C" in hand:
            return ("2C",)
        return tuple(card for card in hand if self.broken or card[-1] != "H") or hand

    def apply(self, seat: int, move: Pass | Play, table: Table) -> "Hearts":
        spent = move.cards if isinstance(move, Pass) else (move.card,)
        rest = tuple(card for card in self.hands[seat] if card not in spent)
        game = replace(self, hands=with_seat(self.hands, seat, rest))
        if isinstance(move, Pass):
            table.tell("passed", seat, text=f"{table.names[seat]} passed three cards.")
            game = replace(game, given=with_seat(self.given, seat, in_order(spent)))
            return game.exchanged(table) if all(game.given) else game
        table.tell("played", seat, card=move.card, text=f"{table.names[seat]} played {in_words(move.card)}.")
        game = replace(game, trick=(*self.trick, move.card), broken=self.broken or move.card[-1] == "H")
        return game.gathered(table) if len(game.trick) == 4 else game

    def exchanged(self, table: Table) -> "Hearts":
        gifts = [self.given[(seat - PASSES[self.deal % 4]) % 4] for seat in SEATS]
        for seat, gift in enumerate(gifts):
            text = "You got {}, {} and {}.".format(*map(in_words, gift))
            table.whisper(seat, "received", seat, cards=gift, text=text)
        hands = tuple(in_order(hand + gift) for hand, gift in zip(self.hands, gifts, strict=True))
        return replace(self, hands=hands, given=((),) * 4).opened()

    def played(self) -> tuple[tuple[int, str], ...]:
        """Each card of the trick, with its seat."""
        return tuple((seat % 4, card) for seat, card in enumerate(self.trick, self.leader or 0))

    def gathered(self, table: Table) -> "Hearts":
        played, suit = self.played(), self.trick[0][-1]
        _, winner = max((ORDER[card], seat) for seat, card in played if card[-1] == suit)
        points = sum(POINTS.get(card, 0) for card in self.trick)
        cost = f", for {points}" if points else ""
        table.tell("took", winner, points=points, text=f"{table.names[winner]} took the trick{cost}.")
        taken = with_seat(self.taken, winner, self.taken[winner] + points)
        game = replace(self, leader=winner, trick=(), last_trick=played, taken=taken)
        return game if self.hands[winner] else game.scored(table)

    def scored(self, table: Table) -> "Hearts":
        points = self.taken
        if 26 in points:
            shooter = points.index(26)
            table.tell("shot_the_moon", shooter, text=f"{table.names[shooter]} shot the moon!")
            points = tuple(26 - each for each in points)
        result = ", ".join(f"{table.names[seat]} {points[seat]}" for seat in SEATS)
        table.tell("scored", points=points, text=f"Deal {self.deal + 1}: {result}.")
        totals = tuple(self.totals[seat] + points[seat] for seat in SEATS)
        if max(totals) >= table.options.target:
            return replace(self, totals=totals, taken=(0,) * 4)
        return replace(self.dealt(self.deal + 1, totals, table), last_trick=self.last_trick)

    def view(self, seat: int | None, table: Table) -> Iterator[View]:
        yield Text(f"Deal {self.deal + 1}" + (" · Hearts broken" if self.broken else ""), "title")
        if self.leader is None:
            gifts = [Card(face_down=True, seat=each) for each in SEATS if self.given[each]]
            yield Cards(gifts, label="Passed", layout="row")
        else:
            shown = self.played() or self.last_trick
            cards = [Card(card, seat=each, marked=each == self.turn()) for each, card in shown]
            yield Cards(cards, label="Last trick" if shown and not self.trick else "Trick", layout="row")
        if seat is not None:
            yield Hand(self.hands[seat], tap=[Pass, Play])
            if self.leader is None and not self.given[seat]:
                yield Prompt(f"Pass three cards to {table.names[(seat + PASSES[self.deal % 4]) % 4]}.")
            elif seat == self.turn():
                yield Prompt(
                    f"The lead is {SUIT_NAMES[self.trick[0][-1]]}." if self.trick else "Lead a card."
                )

    def reshuffle(self, seat: int | None, rng: Rng) -> "Hearts":
        """Deals the other seats' cards anew, so that a bot can think ahead without seeing them."""
        unseen = [card for other in SEATS if other != seat for card in self.hands[other] + self.given[other]]
        deck = iter(rng.shuffled(sorted(unseen)))

        def anew(piles: tuple[Held, ...]) -> tuple[Held, ...]:
            return tuple(
                cards if other == seat else in_order(tuple(islice(deck, len(cards))))
                for other, cards in enumerate(piles)
            )

        return replace(self, hands=anew(self.hands), given=anew(self.given))

    def scores(self) -> list[int]:
        return [self.totals[seat] + self.taken[seat] for seat in SEATS]

    def turn(self) -> int | None:
        return None if self.leader is None else (self.leader + len(self.trick)) % 4

    def over(self) -> bool:
        return not any(self.hands)
