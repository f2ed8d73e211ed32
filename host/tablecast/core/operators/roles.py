"""Who is an operator. The role is read from the store for each command, so a change of it counts at once."""

from collections.abc import Iterator
from typing import Any

from tablecast.core.change import Change
from tablecast.core.commands.loads import Load
from tablecast.core.commands.row import HostCommand, Loaded
from tablecast.core.model import Session
from tablecast.core.operators.model import Player
from tablecast.core.operators.queries import PlayerWithId
from tablecast.core.world import World
from tablecast.kit.messages import Refusal


def for_operators(row: HostCommand) -> HostCommand:
    """The command, refused to anyone else before anything more is loaded."""

    def loads(world: World, session: Session, message: Any, loaded: Loaded) -> Iterator[Load]:
        yield PlayerWithId(session.id)
        require_operator(loaded, session)
        if row.loads is not None:
            yield from row.loads(world, session, message, loaded)

    def handler(change: Change, session: Session, message: Any) -> None:
        require_operator(change.loaded, session)
        row.handler(change, session, message)

    return row._replace(handler=handler, loads=loads)


def role_loads(_: World, session: Session, __: object, ___: Loaded) -> Iterator[Load]:
    yield PlayerWithId(session.id)


def role(change: Change, session: Session, _: object) -> None:
    change.extras["operator"] = is_operator(change.loaded, session)


def is_operator(loaded: Loaded, session: Session) -> bool:
    player = loaded.get(PlayerWithId(session.id))
    return player is not None and player.operator


def require_operator(loaded: Loaded, session: Session) -> None:
    if not is_operator(loaded, session):
        how = f"On the host, `tablecast sessions grant {session.id}` makes you one."
        raise Refusal("not_operator", f"Only an operator can do that. {how}")


def known_player(loaded: Loaded, player_id: str) -> Player:
    player: Player | None = loaded[PlayerWithId(player_id)]
    if player is None:
        raise Refusal("no_such_player", f'No player has the id "{player_id}".')
    return player
