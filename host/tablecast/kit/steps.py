"""The one way from a position to the next, shared by the host, replays, the arena and the checks."""

from collections.abc import Mapping, Sequence
from functools import cache

from tablecast.kit.forms import filled, is_offered, why_not_offered
from tablecast.kit.game import LATEST_RULES, Game, Table
from tablecast.kit.messages import IllegalMove, Message, Move, Refusal
from tablecast.kit.mistakes import returned
from tablecast.kit.positions import load_position as load_position
from tablecast.kit.rng import Rng
from tablecast.kit.sheets import ScoreSheet
from tablecast.kit.traits import traits


class TimeOut(Move):
    """The seat ran out of time."""


class TimerEnded(Move):
    """The game's timer ran out. It has no seat."""


class Arrive(Move):
    """The seat was added to a running scorekeeper."""


class Retire(Move):
    """The seat was kicked from a running scorekeeper."""


class ComeBack(Move):
    """The seat, which had retired from a score sheet, plays again."""


class Remove(Move):
    """The seat's row is taken off a score sheet. Later seats then move down by one."""


# Only the host makes these. They stand in a record beside the players' moves.
HOST_STEPS: Mapping[str, type[Move]] = {step.command: step for step in (TimeOut, TimerEnded, Arrive, Retire)}
_SHEET_STEPS: Mapping[str, type[Move]] = {step.command: step for step in (ComeBack, Remove)}


def table_for(
    seed: bytes,
    step: int,
    players: Sequence[str],
    names: Sequence[str],
    options: Message,
    rules_version: int = LATEST_RULES,
) -> Table:
    """Step 0 is the deal. Each step has its own random stream, so no generator state is stored."""
    return Table(players, names, options, Rng(seed, str(step)), [], {}, rules_version, [])


@cache
def moves_of(rules: type[Game]) -> Mapping[str, type[Move]]:
    return {move.command: move for move in rules.commands}


@cache
def steps_of(rules: type[Game]) -> Mapping[str, type[Move]]:
    """Every step that the game's record can hold, by command."""
    return {**moves_of(rules), **HOST_STEPS, **(_SHEET_STEPS if issubclass(rules, ScoreSheet) else {})}


def advance(game: Game, seat: int | None, move: Move, table: Table) -> Game:
    kind, step = traits(type(game)), type(move)
    if not kind.corrections and game.over():
        raise Refusal("wrong_phase", "The game is over.")
    if seat is None:
        if step is not TimerEnded or game.timer() is None:
            raise Refusal("wrong_phase", "No timer is running.")
        return returned(game.timer_ended(table), game.timer_ended)
    if step is TimeOut:
        if seat not in awaited(game, len(table.players)):
            raise Refusal("wrong_phase", f"The game is not waiting for {table.names[seat]}.")
        table.tell("timeout", seat)
        return returned(game.time_out(seat, table), game.time_out)
    if step is Arrive:
        return game.arrive(table)
    if step is Retire:
        return game.retire(seat, table)
    if step is ComeBack and isinstance(game, ScoreSheet):
        return game.come_back(seat, table)
    if step is Remove and isinstance(game, ScoreSheet):
        return game.remove(seat, table)
    game.admit(seat, move, table)
    if kind.table and not is_offered(move, game.moves(seat)):
        raise IllegalMove(why_not_offered(move, game.moves(seat)))
    return returned(game.apply(seat, move, table), game.apply)


def awaited(game: Game, seats: int) -> list[int]:
    """The seats that a turn's deadline applies to."""
    if game.timer() is not None:
        return []
    turn = game.turn()
    return [turn] if turn is not None else [seat for seat in range(seats) if game.moves(seat)]


def easy_move(game: Game, seat: int, rng: Rng) -> Move | None:
    """Any listed move. While a timer runs, doing nothing is one of the choices."""
    moves = game.moves(seat)
    move = rng.choice([*moves, None] if game.timer() is not None else moves)
    return None if move is None else filled(move, rng)
