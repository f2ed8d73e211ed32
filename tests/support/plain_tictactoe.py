"""A game without a table, which clients show by its topics and moves."""

from collections.abc import Sequence
from dataclasses import dataclass

from tablecast import Game, IllegalMove, Move, Table

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


class Mark(Move):
    cell: int


@dataclass(frozen=True)
class TicTacToe(Game):
    name = "tictactoe"
    title = "Tic-tac-toe"
    commands = (Mark,)

    board: str = "........."

    @classmethod
    def start(cls, table: Table) -> "TicTacToe":
        return cls()

    def apply(self, seat: int, move: Mark, table: Table) -> "TicTacToe":
        if move not in self.moves(seat):
            raise IllegalMove("Mark an empty cell, from 0 to 8.")
        table.tell("marked", seat, cell=move.cell)
        return TicTacToe(self.board[: move.cell] + "XO"[seat] + self.board[move.cell + 1 :])

    def moves(self, seat: int) -> list[Mark]:
        return [Mark(cell=cell) for cell in range(9) if self.board[cell] == "." and seat == self.turn()]

    def public(self, players: Sequence[str]) -> dict[str, object]:
        return {"board": self.board}

    def scores(self) -> list[int]:
        return [int(any(all(self.board[cell] == mark for cell in line) for line in LINES)) for mark in "XO"]

    def turn(self) -> int:
        return self.board.count("X") - self.board.count("O")

    def over(self) -> bool:
        return any(self.scores()) or "." not in self.board
