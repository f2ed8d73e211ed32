"""The score sheet, which the scorekeeper and the online game share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from tablecast.games.threes.cards import DECK
from tablecast.games.threes.house import STANDARD, House
from tablecast.kit.seats import with_seat
from tablecast.kit.sheets import WithBonuses


def hand_size(number: int) -> int:
    """The cards in a hand in that round, which is also the wild rank."""
    return number + 2


def cards_to_cut(number: int, players: int) -> int:
    return hand_size(number) * players + 1


def decks_for(number: int, players: int) -> int:
    return 2 if cards_to_cut(number, players) <= 2 * DECK else 3


@dataclass(frozen=True)
class Round:
    dealer: int
    points: tuple[int | None, ...]  # by seat, as entered; None until then
    perfect_cut: bool = False  # by the dealer
    missed: tuple[int, ...] = ()  # the seats that came late, or were away for it

    def given(self, seat: int) -> bool:
        """Whether the seat is given the round's highest points, for want of its own."""
        return seat in self.missed and self.points[seat] is None

    def highest(self) -> int:
        return max(filter(None, self.points), default=0)

    def scored(self, seat: int) -> int | None:
        return self.highest() if self.given(seat) else self.points[seat]

    def cut_by(self, seat: int) -> bool:
        return self.perfect_cut and self.dealer == seat

    def with_points(self, seat: int, points: int | None) -> "Round":
        return replace(self, points=with_seat(self.points, seat, points))

    def missed_by(self, seat: int) -> "Round":
        """A seat that has points of its own has not missed the round."""
        return self if self.scored(seat) is not None else replace(self, missed=(*self.missed, seat))

    def fixed(self, seat: int) -> "Round":
        """With the points that the seat is given now entered as its own."""
        missed = tuple(other for other in self.missed if other != seat)
        return replace(self.with_points(seat, self.scored(seat)), missed=missed)

    def without(self, seat: int, next_dealer: int) -> "Round":
        """With that seat's row taken off, so that later seats move down by one."""
        points = self.points[:seat] + self.points[seat + 1 :]
        dealer = next_dealer if self.dealer == seat else self.dealer
        return Round(
            (dealer - (dealer > seat)) % len(points),
            points,
            self.perfect_cut and self.dealer != seat,
            tuple(other - (other > seat) for other in self.missed if other != seat),
        )

    def blank(self) -> "Round":
        return Round(self.dealer, (None,) * len(self.points))


@dataclass(frozen=True)
class SheetGame(WithBonuses):
    """A game of Threes, however the cards are dealt."""

    max_players = 8
    lowest_wins = True

    sheet: tuple[Round, ...]  # every round begun
    ended: bool
    house: House = field(default=STANDARD, kw_only=True)

    @property
    def number(self) -> int:
        return len(self.sheet)

    def counted(self) -> Sequence[Round]:
        """The sheet as it is shown and added up."""
        return self.sheet

    def round_topic(self, players: Sequence[str], playing: int) -> Mapping[str, object]:
        return {
            "number": self.number,
            "wild": hand_size(self.number),
            "cards": hand_size(self.number),
            "dealer": players[self.sheet[-1].dealer],
            "cut": cards_to_cut(self.number, playing),
        }

    def rounds(self, seat: int) -> Sequence[int | None]:
        return [round.scored(seat) for round in self.counted()]

    def perfect_cuts(self, seat: int) -> list[int]:
        return [number for number, round in enumerate(self.counted(), 1) if round.cut_by(seat)]

    def bonuses(self, seat: int) -> Mapping[int, int]:
        return dict.fromkeys(self.perfect_cuts(seat), -self.house.cut_bonus)

    def columns(self, seat: int) -> Mapping[str, object]:
        return {"rounds": self.rounds(seat), "perfectCuts": self.perfect_cuts(seat)}

    def scores(self) -> Sequence[int]:
        return [
            sum(filter(None, self.rounds(seat))) + sum(self.bonuses(seat).values())
            for seat in range(len(self.sheet[0].points))
        ]

    def over(self) -> bool:
        return self.ended
