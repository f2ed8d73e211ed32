"""The messages of the commands that every game shares."""

from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, field_validator, model_validator

from tablecast.core.labels import checked_name
from tablecast.core.model import Level
from tablecast.kit.messages import Blank, Lower, Move, Text, Word

Name = Annotated[Text, AfterValidator(checked_name)]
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
    reclaim: bool | None = None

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
    room: RoomCode | None = None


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
    player_id: Word | None = Field(None, alias="playerID")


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


class MyRooms(Move):
    pass


class Book(Move):
    cancel: bool | None = None


class Order(Move):
    order: list[Word]


class Lock(Move):
    key: Text | None = None


class Spectators(Move):
    after: Word | None = None


class Chat(Move):
    pass


class StandIn(Move):
    player_id: Word = Field(alias="playerID")


class Claim(Move):
    pass


class Abandon(Move):
    pass


class Log(Move):
    after: Annotated[int | None, Blank] = Field(None, ge=0, lt=2**31)


class Undo(Move):
    step: Annotated[int | None, Blank] = Field(None, ge=1, lt=2**31)


class Reopen(Move):
    game_id: Lower[Word] = Field(alias="gameID")


class GoHome(Move):
    player_id: Word | None = Field(None, alias="playerID")


class SeatPlayer(Move):
    command = "SEAT"

    player_id: Word = Field(alias="playerID")
    row: Word | None = None
    refuse: bool | None = None


class RemoveGuest(Move):
    player_id: Word = Field(alias="playerID")
