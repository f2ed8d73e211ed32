"""One row of the table of commands."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from tablecast.core.change import Change
from tablecast.core.commands.loads import Load
from tablecast.core.model import Session
from tablecast.core.world import World
from tablecast.kit.messages import Move

Loaded = Mapping[Load, Any]


class HostCommand(NamedTuple):
    message: type[Move]
    handler: Callable[[Change, Session, Any], None]
    # Yields what the handler needs from the store. After each yield, that load's answer is in `Loaded`.
    loads: Callable[[World, Session, Any, Loaded], Iterable[Load]] | None = None
    guarded: bool = False  # the envelope's `seq` and `room` apply to it, as to a move
    reads_only: bool = False  # it keeps no receipt and keeps no room awake
