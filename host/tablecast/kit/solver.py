"""Exact play for the last moves of a two-player game with no chance and no secrets."""

from collections.abc import Callable, Sequence
from functools import lru_cache

from tablecast.kit.forms import form_of
from tablecast.kit.game import Game, Table
from tablecast.kit.messages import Move
from tablecast.kit.positions import dump_position
from tablecast.kit.secrecy import own_options

_MOST_POSITIONS = 20_000
_DEEPEST = 60  # also ends the search of a game whose positions repeat
_DRAW, _WIN = 0, 1


class _GiveUp(Exception):
    """The game is too large for the time, or is not of the kind that can be solved."""


@lru_cache(maxsize=8)
def _answers(rules: type[Game], options: bytes, seat: int) -> dict[tuple[int, bytes], bool]:
    """Kept from move to move, so that a bot which is short of time goes on where the last one stopped."""
    return {}


class Solver:
    """Minimax that asks only whether the seat can force a draw, or a win."""

    def __init__(self, game: Game, seat: int, table: Table, out_of_time: Callable[[], bool]) -> None:
        self._game, self._seat, self._table, self._out_of_time = game, seat, table, out_of_time
        self._known = _answers(type(game), own_options(table.options), seat)
        if len(self._known) > _MOST_POSITIONS:
            self._known.clear()
        self._most = len(self._known) + _MOST_POSITIONS

    def first_safe(self, moves: Sequence[Move]) -> Move | None:
        """The first move that is proven not to lose."""
        try:
            return next((move for move in moves if self._forces(_DRAW, move)), None)
        except _GiveUp:
            return None

    def best(self, moves: Sequence[Move]) -> tuple[Sequence[Move], bool]:
        """The moves that may be best, in the order given, and whether the first is proven to be."""
        safe = moves
        try:
            while safe and not self._forces(_DRAW, safe[0]):
                safe = safe[1:]
            if not safe:  # every move loses to perfect play
                return moves, False
            return [next((move for move in safe if self._forces(_WIN, move)), safe[0])], True
        except _GiveUp:
            return safe, False

    def _forces(self, goal: int, move: Move) -> bool:
        return self._can_force(goal, self._game.apply(self._seat, move, self._table), 1)

    def _can_force(self, goal: int, game: Game, depth: int) -> bool:
        key = goal, dump_position(game)
        if key not in self._known:
            if self._out_of_time() or depth > _DEEPEST or len(self._known) > self._most:
                raise _GiveUp
            self._known[key] = self._decide(goal, game, depth)
        return self._known[key]

    def _decide(self, goal: int, game: Game, depth: int) -> bool:
        if game.over():
            ranks = game.ranks()
            return ranks[1 - self._seat] - ranks[self._seat] >= goal
        turn = game.turn()
        if turn is None or game.timer() is not None or any(map(form_of, moves := game.moves(turn))):
            raise _GiveUp
        outcomes = (self._can_force(goal, game.apply(turn, move, self._table), depth + 1) for move in moves)
        return any(outcomes) if turn == self._seat else all(outcomes)
