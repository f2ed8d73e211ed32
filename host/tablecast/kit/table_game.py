"""The base class of a game that draws its own table.

Its members are not on `Game`, because a game written before them may use their names for something else.
"""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any, ClassVar, Self

from tablecast.kit.forms import filled
from tablecast.kit.game import Game, Table
from tablecast.kit.messages import Move
from tablecast.kit.rng import Rng
from tablecast.kit.widgets import View


class TableGame(Game):
    """A game that is shown as widgets and played by tapping them.

    The host refuses any move that `moves` does not offer, so `apply` has nothing to check.
    The first paragraph of a subclass's docstring is its blurb, and each later one is a rule.
    """

    __slots__ = ()

    player_counts: ClassVar[Sequence[int]] = ()  # such as (4, 6), in place of min_players and max_players
    teams: ClassVar[Sequence[str]] = ()  # their names
    undo: ClassVar[bool] = False

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        if counts := vars(cls).get("player_counts"):
            if not isinstance(counts, Sequence) or any(type(count) is not int for count in counts):
                raise TypeError(f"player_counts should be like (4,) or (4, 6), not {counts!r}")
            cls.min_players, cls.max_players = min(counts), max(counts)

    @abstractmethod
    def view(self, seat: int | None, table: Table) -> View:
        """The widgets that the seat sees. None is an observer, such as the television."""

    @classmethod
    def start(cls, table: Table) -> Self:
        return cls()

    def public(self, players: Sequence[str]) -> Mapping[str, object]:
        return {}

    @classmethod
    def team(cls, seat: int) -> int:
        """The seat's team, as an index into `teams`. Teams alternate around the table."""
        return seat % len(cls.teams) if cls.teams else seat

    def ranks(self) -> Sequence[int]:
        """Each seat's rank from 1. Teammates share one, by their mean score."""
        scores, sign = self.scores(), 1 if self.lowest_wins else -1
        teams = [self.team(seat) for seat in range(len(scores))]
        means = [sign * fmean(s for s, t in zip(scores, teams, strict=True) if t == team) for team in teams]
        return [1 + sum(other < mean for other in means) for mean in means]

    def default_move(self, seat: int, rng: Rng) -> Move:
        return filled(rng.choice(self.moves(seat)), rng)
