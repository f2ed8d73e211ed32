"""The board game that the search is measured on. It has a file of its own, for `tablecast arena`."""

from dataclasses import dataclass, replace
from functools import cache

from tablecast import Game, IllegalMove, Move, with_seat


class Drop(Move):
    column: int


@dataclass(frozen=True)
class Four(Game):
    """Four in a row, with no table and no `think`."""

    name = "four"
    title = "Four in a row"
    commands = (Drop,)

    columns_: tuple[str, ...] = ("",) * 7
    winner: int | None = None

    @classmethod
    def start(cls, table):
        return cls()

    def moves(self, seat):
        free = [x for x, column in enumerate(self.columns_) if len(column) < 6]
        return [Drop(column=x) for x in free] if seat == self.turn() else []

    def apply(self, seat, move, table):
        x, mark = move.column, "XO"[seat]
        if x not in range(7) or len(self.columns_[x]) == 6:
            raise IllegalMove("That column has no room.")
        y, columns = len(self.columns_[x]), with_seat(self.columns_, x, self.columns_[x] + mark)
        won = any(mark * 4 in "".join(columns[a][b : b + 1] or "." for a, b in line) for line in lines(x, y))
        return replace(self, columns_=columns, winner=seat if won else None)

    def public(self, players):
        return {"columns": self.columns_}

    def scores(self):
        return [int(self.winner == seat) for seat in (0, 1)]

    def turn(self):
        return sum(map(len, self.columns_)) % 2

    def over(self):
        return self.winner is not None or all(len(column) == 6 for column in self.columns_)


@cache
def lines(x, y):
    return [
        [(x + n * dx, y + n * dy) for n in range(-3, 4) if 0 <= x + n * dx < 7 and 0 <= y + n * dy < 6]
        for dx, dy in ((1, 0), (0, 1), (1, 1), (1, -1))
    ]
