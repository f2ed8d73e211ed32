"""The score sheet, which the scorekeeper and the online game share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from tablecast.kit.game import Game

ROUNDS = 11
CUT_BONUS = -20


def hand_size(number: int) -> int:
    """The cards in a hand in that round, which is also the wild rank."""
    return number + 2


def cards_to_cut(number: int, players: int) -> int:
    return hand_size(number) * players + 1


@dataclass(frozen=True)
class Round:
    dealer: int
    points: tuple[int | None, ...]  # None until scored
    perfect_cut: bool = False

    def blank(self) -> "Round":
        return replace(self, points=(None,) * len(self.points), perfect_cut=False)


@dataclass(frozen=True)
class SheetGame(Game):
    """A game of Threes, however the cards are dealt."""

    max_players = 8
    lowest_wins = True

    sheet: tuple[Round, ...]  # every round begun
    ended: bool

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
        return [round.points[seat] for round in self.counted()]

    def perfect_cuts(self, seat: int) -> list[int]:
        rounds = enumerate(self.counted(), 1)
        return [number for number, round in rounds if round.perfect_cut and round.dealer == seat]

    def columns(self, seat: int) -> Mapping[str, object]:
        return {"rounds": self.rounds(seat), "perfectCuts": self.perfect_cuts(seat)}

    def scores(self) -> Sequence[int]:
        return [
            sum(filter(None, self.rounds(seat))) + CUT_BONUS * len(self.perfect_cuts(seat))
            for seat in range(len(self.sheet[0].points))
        ]

    def over(self) -> bool:
        return self.ended
