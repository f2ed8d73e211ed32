"""A game played without a host, step by step as the host would play it."""

from collections.abc import Callable

from tablecast.kit.game import Event, Game, Table
from tablecast.kit.messages import Message, Move, Refusal
from tablecast.kit.mistakes import returned
from tablecast.kit.rng import Rng
from tablecast.kit.steps import (
    Arrive,
    Remove,
    Retire,
    TimeOut,
    TimerEnded,
    advance,
    awaited,
    easy_move,
    table_for,
)
from tablecast.kit.traits import traits

MOST_STEPS = 20_000  # a game that runs longer is taken to be endless

Step = tuple[int | None, Move]
Player = Callable[[Game, int, Rng], Move | None]


class Stuck(Exception):
    """The game is not over, and will not get there."""


class Playout:
    def __init__(
        self,
        rules: type[Game],
        seats: int,
        seed: bytes,
        options: Message | None = None,
        rules_version: int | None = None,
    ) -> None:
        self.seed = seed
        self.rules_version = rules.rules_version if rules_version is None else rules_version
        self.options = rules.options() if options is None else options
        self.players = [f"p{seat}" for seat in range(seats)]
        self.steps = 0
        self.table = self._table(0, self.players)  # of the last step
        self.game = returned(rules.start(self.table), rules.start)

    @property
    def events(self) -> list[Event]:
        return self.table.events

    def _table(self, step: int, players: list[str]) -> Table:
        return table_for(self.seed, step, players, players, self.options, self.rules_version)

    def _newcomer(self) -> str:
        return f"p{max(int(player[1:]) for player in self.players) + 1}"

    @property
    def seats(self) -> range:
        return range(len(self.players))

    def attempt(self, game: Game, seat: int | None, move: Move) -> tuple[Game, Table]:
        """Where the next step would lead from `game`, without taking it."""
        players = [*self.players, self._newcomer()] if type(move) is Arrive else self.players
        table = self._table(self.steps + 1, players)
        return advance(game, seat, move, table), table

    def take(self, seat: int | None, move: Move) -> None:
        self.game, self.table = self.attempt(self.game, seat, move)
        self.players = list(self.table.players)
        if type(move) is Remove and seat is not None:
            del self.players[seat]
        self.steps += 1

    def choose(self, player: Player, rng: Rng) -> Step:
        """Asks the seats that have a move, in random order, until one makes it."""
        for seat in rng.shuffled(seat for seat in self.seats if self.game.moves(seat)):
            if (move := player(self.game, seat, rng)) is not None:
                return seat, move
        if self.game.timer() is None:
            raise Stuck("the game is not over, but no seat has a move and no timer runs")
        return None, TimerEnded()

    def random_step(self, rng: Rng) -> Step:
        """A random move or, now and then, a step that only the host makes."""
        game = self.game
        if traits(type(game)).bots:
            if rng.below(10) == 0 and (late := awaited(game, len(self.players))):
                return rng.choice(late), TimeOut()
        elif rng.below(60) == 0:
            return rng.choice(self.seats), Retire()
        elif rng.below(60) == 0 and len(self.players) < game.max_players and self._admits_late():
            return len(self.players), Arrive()
        return self.choose(easy_move, rng)

    def _admits_late(self) -> bool:
        try:
            self.attempt(self.game, len(self.players), Arrive())
        except Refusal:
            return False
        return True

    def running(self) -> bool:
        if self.game.over():
            return False
        if self.steps >= MOST_STEPS:
            raise Stuck(f"the game has not ended after {MOST_STEPS:,} steps")
        return True
