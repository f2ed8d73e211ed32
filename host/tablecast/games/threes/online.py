"""Threes with the host as dealer."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice
from typing import Literal, Self

from pydantic import Field

from tablecast.games.threes.bot import pick_discard, takes_discard
from tablecast.games.threes.cards import CARDS, DECK
from tablecast.games.threes.melds import arrange, best_discard
from tablecast.games.threes.sheet import ROUNDS, Round, SheetGame, cards_to_cut, hand_size
from tablecast.kit.game import Table
from tablecast.kit.messages import IllegalMove, Move, Options, Upper
from tablecast.kit.rng import Rng
from tablecast.kit.seats import with_seat

MOST_TURNS = 30  # for each player in a round
CUT_ODDS = 11

Hands = tuple[tuple[int, ...], ...]


class Draw(Move):
    pile: Upper[Literal["DECK", "DISCARD"]]


class Play(Move):
    card: int
    pile: Upper[Literal["DISCARD"]]


class ThreesOptions(Options):
    rounds: int = Field(ROUNDS, ge=1, le=ROUNDS, title="Rounds")
    perfect_cut: bool = Field(True, title="Perfect cuts", description="One deal in eleven earns -20.")


FROM_DECK, FROM_DISCARDS = Draw(pile="DECK"), Draw(pile="DISCARD")
_PLAYS = tuple(Play(card=card.index, pile="DISCARD") for card in CARDS)


@lru_cache(maxsize=1024)
def _result(number: int, hands: Hands, players: tuple[str, ...]) -> Mapping[str, object]:
    shown = [
        {"playerID": player, **arrange(hand, hand_size(number)).face_up()}
        for player, hand in zip(players, hands, strict=True)
    ]
    return {"round": number, "hands": shown}


@dataclass(frozen=True)
class Threes(SheetGame):
    name = "threes"
    title = "Threes"
    commands = (Draw, Play)
    options = ThreesOptions

    hands: Hands
    deck: tuple[int, ...]  # here and in `discards` the top card is last
    discards: tuple[int, ...]
    shown: Hands  # the hands of the round that ended last
    turns: int = 0  # how many are over in this round
    out: int | None = None

    @classmethod
    def start(cls, table: Table) -> Self:
        return cls._deal((), (), table)

    @classmethod
    def _deal(cls, sheet: tuple[Round, ...], shown: Hands, table: Table) -> Self:
        seats, number = len(table.players), len(sheet) + 1
        dealer = len(sheet) % seats
        perfect = table.options.perfect_cut and table.rng.below(CUT_ODDS) == 0
        table.tell("round_began", round=number, dealer=table.players[dealer])
        if perfect:
            table.tell("perfect_cut", dealer, round=number)
        decks = 2 if cards_to_cut(number, seats) <= 2 * DECK else 3
        cards = iter(table.rng.shuffled(range(decks * DECK)))
        hands = tuple(tuple(islice(cards, hand_size(number))) for _ in range(seats))
        top, *deck = cards
        return cls(
            (*sheet, Round(dealer, (None,) * seats, perfect)), False, hands, tuple(deck), (top,), shown
        )

    @property
    def wild(self) -> int:
        return hand_size(self.number)

    @property
    def seat(self) -> int:
        return (self.sheet[-1].dealer + 1 + self.turns) % len(self.hands)

    def mid_turn(self) -> bool:
        return len(self.hands[self.seat]) > hand_size(self.number)

    def apply(self, seat: int, move: Draw | Play, table: Table) -> Self:
        return self._draw(seat, move, table) if isinstance(move, Draw) else self._discard(seat, move, table)

    def _draw(self, seat: int, move: Draw, table: Table) -> Self:
        if self.mid_turn():
            raise IllegalMove("You have drawn a card. Now discard one.")
        if move.pile == "DECK":
            card, game = self.deck[-1], replace(self, deck=self.deck[:-1])
            table.tell("drew", seat, pile="DECK")
        else:
            card, game = self.discards[-1], replace(self, discards=self.discards[:-1])
            table.tell("drew", seat, pile="DISCARD", card=CARDS[card].json())
        return replace(game, hands=with_seat(self.hands, seat, (*self.hands[seat], card)))

    def _discard(self, seat: int, move: Play, table: Table) -> Self:
        if not self.mid_turn():
            raise IllegalMove("Draw a card before you discard.")
        if move.card not in self.hands[seat]:
            raise IllegalMove("That card is not in your hand.")
        table.tell("played", seat, pile="DISCARD", card=CARDS[move.card].json())
        hand, out = tuple(card for card in self.hands[seat] if card != move.card), self.out
        if out is None and not arrange(hand, self.wild).points:
            table.tell("went_out", seat)
            out = seat
        hands, discards = with_seat(self.hands, seat, hand), (*self.discards, move.card)
        game = replace(self, hands=hands, discards=discards, turns=self.turns + 1, out=out)
        if game.seat == out or game.turns == MOST_TURNS * len(hands):
            return game._end_round(table)
        if game.deck:
            return game
        table.tell("refilled", count=len(self.discards))
        return replace(game, deck=tuple(table.rng.shuffled(self.discards)), discards=(move.card,))

    def _end_round(self, table: Table) -> Self:
        points = tuple(arrange(hand, self.wild).points for hand in self.hands)
        table.tell("round_ended", round=self.number, points=dict(zip(table.players, points, strict=True)))
        sheet = (*self.sheet[:-1], replace(self.sheet[-1], points=points))
        if self.number == table.options.rounds:
            return replace(self, sheet=sheet, shown=self.hands, ended=True)
        return self._deal(sheet, self.hands, table)

    def moves(self, seat: int) -> Sequence[Move]:
        if seat != self.turn():
            return ()
        return [_PLAYS[card] for card in self.hands[seat]] if self.mid_turn() else (FROM_DECK, FROM_DISCARDS)

    def public(self, players: Sequence[str]) -> Mapping[str, object]:
        last = self.number if self.ended else self.number - 1
        return {
            "round": self.round_topic(players, len(players)),
            "deck": len(self.deck),
            "pile/discard": CARDS[self.discards[-1]] if self.discards else None,
            "out": None if self.out is None else players[self.out],
            "result": _result(last, self.shown, tuple(players)) if last else None,
        }

    def private(self, seat: int) -> Mapping[str, object]:
        hand = self.hands[seat]
        return {"hand": [CARDS[card] for card in hand], "melds": arrange(hand, self.wild)}

    def turn(self) -> int | None:
        return None if self.ended else self.seat

    def default_move(self, seat: int, rng: Rng) -> Draw | Play:
        return _PLAYS[best_discard(self.hands[seat], self.wild)] if self.mid_turn() else FROM_DECK

    def time_out(self, seat: int, table: Table) -> Self:
        game = self if self.mid_turn() else self._draw(seat, FROM_DECK, table)
        return game.apply(seat, game.default_move(seat, table.rng), table)

    def think(self, seat: int, rng: Rng, out_of_time: Callable[[], bool]) -> Move:
        hand = self.hands[seat]
        last = self.out is not None or self.turns >= (MOST_TURNS - 1) * len(self.hands)
        if self.mid_turn():
            return _PLAYS[pick_discard(hand, self.wild, last)]
        takes = takes_discard(hand, self.discards, self.wild, last, rng, out_of_time)
        return FROM_DISCARDS if takes else FROM_DECK

    def reshuffle(self, seat: int | None, rng: Rng) -> Self:
        others = [card for other, hand in enumerate(self.hands) if other != seat for card in hand]
        cards = iter(rng.shuffled([*self.deck, *others]))
        hands = [hand if i == seat else tuple(islice(cards, len(hand))) for i, hand in enumerate(self.hands)]
        return replace(self, hands=tuple(hands), deck=tuple(cards))
