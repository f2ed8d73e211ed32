"""A step is the part of an operator's command that one host can carry out alone.

A room or a session is in the memory of one shard's host. If that is this host, the step is part of the
command's own change. If not, the change stores it as an order. The right host finds the order within a
second, and deletes it in the transaction that stores its effect (`runtime/club.py`). The command line
reaches a running host by orders too.
"""

from collections.abc import Iterable, Iterator

import msgspec
from msgspec import Struct

from tablecast.core.change import Change
from tablecast.core.commands.loads import DormantRoom, Load, StoredSession
from tablecast.core.commands.row import Loaded
from tablecast.core.operators.audit import new_key, write
from tablecast.core.operators.model import Order
from tablecast.core.topics import names
from tablecast.core.world import World
from tablecast.kit.topics import to_json


class Step(Struct, frozen=True, tag=True):
    """It concerns whatever the host that takes it holds. Its class's name and its fields are stored."""

    def needs(self, world: World, loaded: Loaded) -> Iterable[Load]:
        """What `apply` needs from the store."""
        return ()

    def apply(self, change: Change) -> None:
        raise NotImplementedError

    def loads(self, world: World, loaded: Loaded) -> Iterable[Load]:
        """What `take` needs from the store."""
        return self.needs(world, loaded)

    def take(self, change: Change) -> None:
        """Applies the step, or leaves it to the host that it is for."""
        self.apply(change)

    def take_on_every_shard(self, change: Change) -> None:
        self.apply(change)
        self.leave_to_other_shards(change)

    def leave_to_other_shards(self, change: Change) -> None:
        for shard in change.world.shard.others:
            self.leave_to(shard, change)

    def leave_to(self, shard: int, change: Change) -> None:
        write(change, self.order(shard, change.wall, change.entropy()))

    def order(self, shard: int, now: int, entropy: bytes) -> Order:
        return Order(new_key(now, entropy), shard, msgspec.json.encode(self))


class RoomStep(Step, frozen=True):
    code: str

    def needs(self, world: World, loaded: Loaded) -> Iterable[Load]:
        return [DormantRoom(self.code)]

    def loads(self, world: World, loaded: Loaded) -> Iterable[Load]:
        return self.needs(world, loaded) if world.shard.has_room(self.code) else ()

    def take(self, change: Change) -> None:
        if change.world.shard.has_room(self.code):
            self.apply(change)
        else:
            self.leave_to(change.world.shard.of_room(self.code), change)


class SessionStep(Step, frozen=True):
    """If the session has moved to another shard by the time that its order is read, the order follows it."""

    player: str

    def loads(self, world: World, loaded: Loaded) -> Iterator[Load]:
        yield StoredSession(self.player)
        if (session := world.sessions.get(self.player)) is not None:
            if session.room is not None:
                yield DormantRoom(session.room)
            yield from self.needs(world, loaded)

    def take(self, change: Change) -> None:
        if self.player in change.world.sessions:
            self.apply(change)
        else:
            self.leave_to(change.loaded[StoredSession(self.player)], change)


def notify(change: Change, player: str, kind: str, sentence: str, reason: str = "", **facts: str) -> None:
    """Tells the player's open connections what an operator has done."""
    told = {"message": f"{sentence}: {reason}", "reason": reason} if reason else {"message": f"{sentence}."}
    change.messages.append((names.session(player, "notice"), to_json({"type": kind, **told, **facts}), False))
