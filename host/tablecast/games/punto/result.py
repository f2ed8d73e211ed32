"""How a round of Punto ended: with a line, or by counting lines once a player is stuck."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from tablecast.games.punto.board import Board, Cell, Line


@dataclass(frozen=True)
class Result:
    """The `result` topic."""

    round: int
    winner: str | None
    reason: Literal["line", "count", "draw"]
    cells: tuple[Cell, ...]
    board: Board


@dataclass(frozen=True)
class Counted(Result):
    """The result of a round in which nobody made a line."""

    count: dict[str, Any]  # as JSON: who was stuck, what decided, and each player's lines


def by_line(round: int, winner: str, lines: Sequence[Line], board: Board) -> Result:
    return Result(round, winner, "line", _cells(lines), board)


def by_count(
    round: int, stuck: str, card: str | None, lines: Mapping[str, Sequence[Line]], board: Board
) -> Counted:
    """The most lines win, and then the lowest sums. `card` found no place; None means that none was left."""
    summed = {player: sorted((board.points(line), line) for line in own) for player, own in lines.items()}
    claims = {player: (-len(own), [total for total, _ in own]) for player, own in summed.items()}
    best, second = sorted(claims.values())[:2]
    count = {
        "stuck": stuck,
        "card": card,
        "decidedBy": None if best == second else "sum" if best[0] == second[0] else "lines",
        "lines": {
            player: [{"cells": [list(cell) for cell in line], "sum": total} for total, line in own]
            for player, own in summed.items()
        },
    }
    if best == second:
        return Counted(round, None, "draw", (), board, count)
    winner = min(claims, key=claims.__getitem__)
    return Counted(round, winner, "count", _cells(lines[winner]), board, count)


def _cells(lines: Sequence[Line]) -> tuple[Cell, ...]:
    return tuple(dict.fromkeys(cell for line in lines for cell in line))
