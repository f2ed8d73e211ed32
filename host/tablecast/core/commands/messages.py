"""The messages of the commands that every game shares."""

import unicodedata
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, field_validator, model_validator

from tablecast.core.model import Level
from tablecast.kit.messages import Blank, Lower, Move, Text, Word

MAX_NAME = 40
_DIRECTION_MARKS = (
    "\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"  # would reverse the text after a name
)


def _name(name: str) -> str:
    if not 1 <= len(name) <= MAX_NAME:
        raise ValueError(f"should have 1 to {MAX_NAME} characters")
    categories = [unicodedata.category(character) for character in name]
    if {"Cc", "Zl", "Zp"}.intersection(categories) or set(_DIRECTION_MARKS).intersection(name):
        raise ValueError("should be one line without control characters")
    if all(category in ("Cf", "Zs") for category in categories):
        raise ValueError("should have a visible character")
    return name


Name = Annotated[Text, AfterValidator(_name)]
RoomCode = Annotated[Word, AfterValidator(str.upper)]
GameName = Annotated[Word, AfterValidator(str.lower)]


class Hello(Move):
    name: Name | None = None


class Create(Move):
    game: GameName
    name: Name | None = None
    key: Text | None = None
    options: Annotated[dict[str, Any] | None, Blank] = None


class Join(Move):
    room: RoomCode | None = None
    game: GameName | None = None
    key: Text | None = None
    spectate: bool | None = None

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        if (self.room is None) == (self.game is None):
            raise ValueError('"message" should have either "room", or "game" for a quick match')
        if self.game is not None and (self.key or self.spectate):
            raise ValueError('"key" and "spectate" go with "room"')
        return self


class Ready(Move):
    pass


class Start(Move):
    order: list[Word] | None = None


class Leave(Move):
    pass


class AddBot(Move):
    level: Lower[Level] | None = None


class AddGuest(Move):
    name: Name


class Kick(Move):
    player_id: Word = Field(alias="playerID")


class Transfer(Move):
    player_id: Word = Field(alias="playerID")


class Rename(Move):
    name: Name


class Say(Move):
    text: Text

    @field_validator("text")
    @classmethod
    def _not_blank(cls, text: str) -> str:
        if not text:
            raise ValueError("is empty")
        return text


class History(Move):
    before: Word | None = None
    limit: int | None = Field(None, ge=1, le=100)


class Away(Move):
    pass
