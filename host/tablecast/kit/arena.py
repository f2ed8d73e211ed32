"""A game's hard bot against random legal play."""

from typing import Literal

from tablecast.kit.game import Game
from tablecast.kit.messages import Message, Move
from tablecast.kit.playout import Player, Playout
from tablecast.kit.rng import Rng
from tablecast.kit.steps import easy_move

Outcome = Literal["won", "tied", "lost"]


def hard_move(game: Game, seat: int, rng: Rng) -> Move | None:
    """With no time limit, so that a result depends on the seed alone."""
    return game.think(seat, rng, lambda: False)


def bout(
    rules: type[Game],
    number: int,
    seats: int = 2,
    seed: int = 0,
    options: Message | None = None,
    bot: Player = hard_move,
) -> Outcome:
    """One game of a series, through which the bot takes each seat in turn."""
    playout = Playout(rules, seats, b"arena/%d/%d/" % (seed, number), options)
    rng, mine = Rng(playout.seed, "players"), number % seats

    def player(game: Game, seat: int, rng: Rng) -> Move | None:
        return (bot if seat == mine else easy_move)(game, seat, rng)

    while playout.running():
        playout.take(*playout.choose(player, rng))
    ranks = list(playout.game.ranks())
    if ranks[mine] > 1:
        return "lost"
    return "won" if ranks.count(1) == 1 else "tied"
