"""A room's chat. It goes to each member's private topic, and is never stored."""

import orjson

from tablecast.core.change import Change
from tablecast.core.commands.messages import Say
from tablecast.core.model import Session
from tablecast.core.rooms.seating import attended
from tablecast.core.topics import names


def say(change: Change, session: Session, message: Say) -> None:
    room = attended(change, session)
    line = orjson.dumps(
        {"playerID": session.id, "name": session.name, "text": message.text, "at": change.now}
    )
    members = [seat.player_id for seat in room.seats if seat.attending]
    members += [each.player_id for each in room.spectators]
    change.messages += [(names.session(each, "chat"), line, False) for each in members]
