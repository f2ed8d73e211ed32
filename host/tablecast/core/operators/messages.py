"""The messages of the operators' commands, and of ERASE, REPORT and ROLE, which anyone may send."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field

from tablecast.core.commands import messages
from tablecast.core.commands.messages import Name, RoomCode
from tablecast.core.model import Status
from tablecast.kit.messages import Blank, Lower, Move, Refusal, Text, Word

MAX_SENTENCE = 300
MAX_REPORTED_LINES = 20


def _one_line(text: str) -> str:
    """It is shown on terminals too, so line breaks and control characters become spaces."""
    return " ".join("".join(each if each.isprintable() or each == "\u200d" else " " for each in text).split())


Sentence = Annotated[Text, Field(max_length=MAX_SENTENCE), AfterValidator(_one_line)]


class AboutPlayer(Move):
    player_id: Word = Field(alias="playerID")


class Paged(Move):
    limit: int = Field(50, ge=1, le=200)


class Role(Move):
    pass


class Overview(Move):
    pass


class Rooms(Paged):
    search: Sentence = ""
    status: Annotated[Lower[Status | Literal["dormant"]] | None, Blank] = None
    after: RoomCode = ""


class Players(Paged):
    search: Sentence = ""
    only: Annotated[Lower[Literal["banned", "operators"]] | None, Blank] = None
    after: Word = ""


class Audit(Paged):
    before: Word = ""


class Reports(Paged):
    before: Word = ""


class Close(Move):
    room: RoomCode
    reason: Sentence = ""


class Ban(AboutPlayer):
    reason: Sentence = ""


class Unban(AboutPlayer):
    pass


class Erase(Move):
    player_id: Word | None = Field(None, alias="playerID")

    @classmethod
    def read(cls, data: Mapping[str, Any], what: str) -> Self:
        """An empty or null id is a script's mistake, which must not erase its operator."""
        message = super().read(data, what)
        if "playerID" in data and not message.player_id:
            raise Refusal("bad_message", f'{what}: "playerID" is empty. To erase yourself, leave it out.')
        return message


class Announce(Move):
    text: Sentence = ""


class Invite(Move):
    player_id: Annotated[Word | None, Blank] = Field(None, alias="playerID")
    name: Annotated[Name | None, Blank] = None


class Reset(AboutPlayer):
    pass


class Report(AboutPlayer):
    reason: Sentence = ""
    lines: Annotated[list[int], Field(max_length=MAX_REPORTED_LINES)] | None = None


class Dismiss(Move):
    report: Word


class Kick(messages.Kick):
    room: RoomCode | None = None


class Rename(messages.Rename):
    room: RoomCode | None = None
