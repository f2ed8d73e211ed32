"""House rules: what each card costs, and what else a family may play differently."""

from dataclasses import dataclass, fields
from functools import lru_cache
from typing import Annotated

from pydantic import Field, field_validator

from tablecast.games.threes.cards import ACE, DECK, JACK, JOKER, JOKERS, KING
from tablecast.kit.messages import Blank, Message

ROUNDS = 11
_DEAREST = 100


@dataclass(frozen=True)
class House:
    """The house rules that a position needs in order to score a hand. `HouseOptions` describes each."""

    face_points: int | None = None
    ace_points: int = 1
    wild_points: int | None = None
    jokers: int = 0
    joker_points: int = 25
    aces_high: bool = False
    cut_bonus: int = 20

    def pack(self, decks: int) -> list[int]:
        return [*range(decks * DECK), *JOKERS[: self.jokers]]


STANDARD = House()


@lru_cache(maxsize=1024)
def costs(wild: int, house: House) -> tuple[int, ...]:
    """By rank, what a card outside a meld costs in the round with that wild."""
    by_rank = list(range(KING + 1))
    by_rank[JOKER] = house.joker_points if house.jokers else 0
    by_rank[ACE] = house.ace_points
    if house.face_points is not None:
        by_rank[JACK:] = [house.face_points] * 3
    if house.wild_points is not None:
        by_rank[wild] = house.wild_points
    return tuple(by_rank)


# The options of both forms of the game. A docstring would be published in their schemas.
class HouseOptions(Message):
    rounds: int = Field(ROUNDS, ge=1, le=ROUNDS, title="Rounds")
    face_points: Annotated[int | None, Blank] = Field(
        STANDARD.face_points,
        ge=0,
        le=_DEAREST,
        title="Points for J, Q and K",
        description="If empty: 11, 12 and 13.",
    )
    ace_points: int = Field(STANDARD.ace_points, ge=0, le=_DEAREST, title="Points for an ace")
    wild_points: Annotated[int | None, Blank] = Field(
        STANDARD.wild_points,
        ge=0,
        le=_DEAREST,
        title="Points for an unused wild",
        description="If empty: what the card costs in other rounds.",
    )
    jokers: int = Field(
        STANDARD.jokers, ge=0, le=len(JOKERS), title="Jokers in the pack", description="They are always wild."
    )
    joker_points: int = Field(STANDARD.joker_points, ge=0, le=_DEAREST, title="Points for an unused joker")
    aces_high: bool = Field(STANDARD.aces_high, title="Aces are also high", description="Q, K, A is a run.")
    cut_bonus: int = Field(STANDARD.cut_bonus, ge=0, le=_DEAREST, title="Points off for a perfect cut")

    @field_validator("cut_bonus", mode="before")
    @classmethod
    def _without_its_sign(cls, bonus: object) -> object:
        """A score sheet shows the bonus as -20, so people give it with either sign."""
        return str(bonus).strip().removeprefix("-") if type(bonus) in (int, float, str) else bonus

    def house(self) -> House:
        return House(**{field.name: getattr(self, field.name) for field in fields(House)})
