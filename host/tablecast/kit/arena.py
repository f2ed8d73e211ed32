"""A game's hard bot against random legal play."""

from collections.abc import Callable
from typing import Literal

from tablecast.kit.game import Game, Table
from tablecast.kit.messages import Message, Move
from tablecast.kit.playout import Playout
from tablecast.kit.rng import Rng
from tablecast.kit.search import hard_move, has_think, steps_limit
from tablecast.kit.steps import easy_move
from tablecast.kit.traits import team_of

SEARCH_STEPS = 5_000  # for each move

Outcome = Literal["won", "tied", "lost"]
Bot = Callable[[Game, int, Table, Rng], Move | None]


def untimed_move(game: Game, seat: int, table: Table, rng: Rng) -> Move | None:
    """The hard bot's move with no clock, so that a result depends on the seed alone."""
    out_of_time = (lambda: False) if has_think(type(game)) else steps_limit(SEARCH_STEPS)
    return hard_move(game, seat, table, rng, out_of_time)


def bout(
    rules: type[Game],
    number: int,
    seats: int = 2,
    seed: int = 0,
    options: Message | None = None,
    bot: Bot = untimed_move,
) -> Outcome:
    """One game of a series, through which the bot takes each seat, or each team, in turn."""
    playout = Playout(rules, seats, b"arena/%d/%d/" % (seed, number), options)
    rng, first = Rng(playout.seed, "players"), number % seats
    team = team_of(rules, first, seats)
    side = [first] if team is None else [seat for seat in range(seats) if team_of(rules, seat, seats) == team]

    def player(game: Game, seat: int, rng: Rng) -> Move | None:
        return bot(game, seat, playout.table, rng) if seat in side else easy_move(game, seat, rng)

    while playout.running():
        playout.take(*playout.choose(player, rng))
    ranks = list(playout.game.ranks())
    if ranks[first] > 1:
        return "lost"
    return "won" if ranks.count(1) == len(side) else "tied"
