"""The scorekeeper's moves."""

from typing import Annotated, Self

from pydantic import Field, field_validator, model_validator

from tablecast.games.threes.cards import JOKER, RANKS
from tablecast.games.threes.house import ROUNDS
from tablecast.kit.messages import Blank, Move, Word

_CARDS_HINT = 'should be a text such as "5H QS KD", or a list of cards'


def _typed(card: object) -> str:
    match card:
        case str():
            return card
        case {"rank": int(rank), "suit": str(suit)} if 1 <= rank <= len(RANKS):
            return RANKS[rank - 1] + suit
        case {"rank": rank} if rank == JOKER:
            return "JOKER"
    raise ValueError(_CARDS_HINT)


class Record(Move):
    player_id: Word | None = Field(default=None, alias="playerID")
    round: Annotated[int | None, Blank] = Field(default=None, ge=1, le=ROUNDS)
    points: Annotated[int | None, Blank] = None
    cards: Annotated[str | None, Blank] = None
    perfect_cut: bool | None = None
    clear: bool = False

    @field_validator("cards", mode="before")
    @classmethod
    def _as_one_text(cls, cards: object) -> object:
        if isinstance(cards, list):
            return ",".join(map(_typed, cards))
        if cards is None or isinstance(cards, str):
            return cards
        raise ValueError(_CARDS_HINT)

    @model_validator(mode="after")
    def _says_one_thing(self) -> Self:
        if self.points is not None and self.cards is not None:
            raise ValueError('give "points" or "cards", not both')
        scores = self.points is not None or self.cards is not None
        if scores and self.clear:
            raise ValueError('"clear" takes no "points" or "cards"')
        if not scores and self.perfect_cut is None and not self.clear:
            raise ValueError('give "points", "cards" or "perfectCut", or "clear" an entry')
        return self


class NextRound(Move):
    round: int | None = Field(default=None, ge=1, le=ROUNDS)


class Finish(Move):
    pass
