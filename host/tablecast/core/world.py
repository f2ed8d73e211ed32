"""Everything that decisions read, including changes that are not yet on disk."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from tablecast.core.model import Receipt, Room, Session
from tablecast.core.policy import RECEIPT_MS, RECEIPTS, Policy
from tablecast.games.game import Game


class Need(Exception):
    """A decision needs something from the store. The runtime fetches it and asks again."""


@dataclass
class NeedSession(Need):
    id: str


@dataclass
class NeedRoom(Need):
    code: str


@dataclass
class NeedHistory(Need):
    before: str | None
    limit: int


class Undo(NamedTuple):
    """The values that a change replaced."""

    rooms: list[tuple[str, Room | None, bool]]  # code, room, whether it was dormant
    session: Session | None
    receipts: tuple[str, tuple[Receipt, ...]] | None


@dataclass
class World:
    games: Mapping[str, type[Game]]
    policy: Policy
    rooms: dict[str, Room] = field(default_factory=dict)
    dormant: set[str] = field(default_factory=set)
    unplayable: dict[str, str] = field(
        default_factory=dict
    )  # dormant rooms that this host cannot open, and why
    sessions: dict[str, Session] = field(default_factory=dict)  # a cache of the store
    receipts: dict[str, tuple[Receipt, ...]] = field(default_factory=dict)
    present: set[str] = field(default_factory=set)
    quick_waiting: defaultdict[str, set[str]] = field(
        default_factory=lambda: defaultdict(set)
    )  # codes by game
    open_rooms: Counter[str] = field(default_factory=Counter)  # by creator

    def session(self, session_id: str) -> Session:
        try:
            return self.sessions[session_id]
        except KeyError:
            raise NeedSession(session_id) from None

    def receipt(self, session_id: str, command_id: bytes | None, now: int) -> Receipt | None:
        if command_id is not None:
            for receipt in self.receipts.get(session_id, ()):
                if receipt.id == command_id and now - receipt.at < RECEIPT_MS:
                    return receipt
        return None

    def apply(
        self, rooms: Mapping[str, Room | None], session: Session | None, receipt: Receipt | None
    ) -> Undo:
        undo = Undo(
            [(code, self.rooms.get(code), code in self.dormant) for code in rooms],
            session and self.sessions[session.id],
            receipt and (receipt.session, self.receipts[receipt.session]),
        )
        for code, room in rooms.items():
            dormant = room is not None and room.dormant
            self.put(code, None if dormant else room, dormant=dormant)
        if session:
            self.sessions[session.id] = session
        if receipt:
            self.receipts[receipt.session] = (*self.receipts[receipt.session][1 - RECEIPTS :], receipt)
        return undo

    def revert(self, undo: Undo) -> None:
        for code, room, dormant in undo.rooms:
            self.put(code, room, dormant=dormant)
        if undo.session and undo.session.id in self.sessions:
            self.sessions[undo.session.id] = undo.session
        if undo.receipts and undo.receipts[0] in self.receipts:
            self.receipts[undo.receipts[0]] = undo.receipts[1]

    def forget(self, session_id: str) -> None:
        self.sessions.pop(session_id, None)
        self.receipts.pop(session_id, None)

    def put(self, code: str, room: Room | None, *, dormant: bool = False) -> None:
        old = self.rooms.get(code)
        if room is None:
            self.rooms.pop(code, None)
        else:
            self.rooms[code] = room
        if old is not None and room is not None and old.status == room.status:
            return
        (self.dormant.add if dormant else self.dormant.discard)(code)
        if old is not None:
            self._index(old, -1)
        if room is not None:
            self._index(room, +1)

    def _index(self, room: Room, count: int) -> None:
        if room.quick and room.status == "waiting":
            codes = self.quick_waiting[room.game]
            (codes.add if count > 0 else codes.remove)(room.code)
        if room.creator is not None and room.status in ("waiting", "playing"):
            self.open_rooms[room.creator] += count
            if not self.open_rooms[room.creator]:
                del self.open_rooms[room.creator]
