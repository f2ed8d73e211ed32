"""The commands that concern a session and no room in particular."""

from collections.abc import Iterator

import orjson

from tablecast.core.change import Change
from tablecast.core.commands.loads import GameRecord, HistoryPage, Load
from tablecast.core.commands.messages import Hello, History
from tablecast.core.model import Session
from tablecast.core.rooms import seating
from tablecast.core.world import World
from tablecast.kit.messages import Refusal

HISTORY_PAGE = 20


def hello(change: Change, session: Session, message: Hello) -> None:
    room, name = change.room_of(session), message.name or session.name
    change.greeted = session.id
    change.extras["name"] = name
    if room is not None:
        change.keep(room)
    if name != session.name:
        change.session = session._replace(name=name)
        if room is not None:
            seating.rename(change, room, session.id, name)


def history_loads(_: World, session: Session, message: History, __: object) -> Iterator[Load]:
    if message.before:
        yield GameRecord(message.before)
    yield _page(session, message)


def history(change: Change, session: Session, message: History) -> None:
    if message.before and change.loaded[GameRecord(message.before)] is None:
        raise Refusal("bad_message", 'HISTORY: "before" is not the gameID of a game.')
    change.extras["games"] = [*map(orjson.Fragment, change.loaded[_page(session, message)])]


def _page(session: Session, message: History) -> HistoryPage:
    return HistoryPage(session.id, message.before or None, message.limit or HISTORY_PAGE)
