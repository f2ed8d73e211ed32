"""Base classes for the built-in games that keep a score sheet. They are not public."""

from abc import abstractmethod
from collections.abc import Mapping
from typing import Literal, Self

from pydantic import Field

from tablecast.kit.game import Game, Table
from tablecast.kit.messages import Lower, Message


class SheetOptions(Message):
    admit: Lower[Literal["open", "ask"]] = Field(
        "open", title="Late arrivals", description='With "ask", they watch until a player seats them.'
    )


class ScoreSheet(Game):
    """A scorekeeper whose rows can retire, come back and be removed. Any player may undo any step."""

    __slots__ = ()

    online = False

    @abstractmethod
    def is_retired(self, seat: int) -> bool: ...

    @abstractmethod
    def come_back(self, seat: int, table: Table) -> Self:
        """The position once a retired seat plays again."""

    @abstractmethod
    def remove(self, seat: int, table: Table) -> Self:
        """The position without the seat's row. `table.players` still includes the seat."""


class WithBonuses(Game):
    """A game whose scores have bonuses that `rounds` leaves out."""

    __slots__ = ()

    @abstractmethod
    def bonuses(self, seat: int) -> Mapping[int, int]:
        """What the seat's score gains or loses beside its points, by round number."""
