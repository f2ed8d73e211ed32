"""What the host needs of a database."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from tablecast.core.change import Change
from tablecast.core.model import Receipt, Session
from tablecast.core.records.games import GameEntry, LogEntry
from tablecast.core.records.ratings import Leader, Result
from tablecast.core.snapshot import Snapshot


class Unavailable(Exception):
    """The store cannot be used now, and nothing was written. Any method may raise it."""


class OutcomeUnknown(Exception):
    """A commit may or may not have happened. `Store.outcome` will tell."""


class LeaseLost(Exception):
    """Another host is, or may be, the active one. This one must commit and publish nothing more."""


@dataclass
class Batch:
    """The writes of one transaction."""

    rooms: dict[str, Snapshot | None] = field(default_factory=dict)  # None deletes
    sessions: dict[str, Session] = field(default_factory=dict)
    receipts: list[Receipt] = field(default_factory=list)  # each takes the slot `number % RECEIPTS`
    games: dict[str, GameEntry] = field(default_factory=dict)
    log: list[LogEntry] = field(default_factory=list)
    results: list[Result] = field(default_factory=list)  # to `rate`, in order, inside the transaction

    def add(self, change: Change, snapshots: Mapping[str, Snapshot | None]) -> None:
        self.rooms.update(snapshots)
        if change.session is not None:
            self.sessions[change.session.id] = change.session
        if change.receipt is not None:
            self.receipts.append(change.receipt)
        for game in change.games:
            self.games[game.game_id] = game
        self.log += change.log
        self.results += change.results

    def __bool__(self) -> bool:
        return bool(self.rooms or self.sessions or self.receipts or self.games or self.log or self.results)


class Account(NamedTuple):
    id: str
    name: str
    created_at: int


class StoredGame(NamedTuple):
    status: str
    header: bytes
    log: Sequence[bytes]


class Store(ABC):
    """Any number of processes may open a store. Only the one that has acquired it commits batches."""

    location: str  # for the operator, without credentials

    @abstractmethod
    async def open(self) -> None:
        """Creates or migrates the database. An unusable one raises a UserError, and is left untouched."""

    @abstractmethod
    async def close(self) -> None:
        """Also lets another host acquire the store."""

    async def __aenter__(self) -> Self:
        await self.open()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    # The active host

    @abstractmethod
    def reserve(self) -> None:
        """Raises a UserError if another host has the store and this one could not stand by for it."""

    @abstractmethod
    async def acquire(self) -> None:
        """Returns once this process is the only active host. It waits while another is."""

    async def release(self) -> None:  # noqa: B027
        """Lets a standby take over, if there can be one. Then `check` raises LeaseLost until `acquire`."""

    @abstractmethod
    def check(self) -> None:
        """Raises LeaseLost unless this host is still the active one. It does no I/O."""

    @abstractmethod
    async def commit(self, batch: Batch) -> None:
        """Writes all of the batch durably, or none. Raises Unavailable, OutcomeUnknown or LeaseLost."""

    @abstractmethod
    async def outcome(self) -> bool:
        """Whether the last commit happened. After False it never will. Unavailable: it cannot tell yet."""

    async def probe(self) -> None:
        """Raises Unavailable unless a commit would be likely to succeed."""
        await self.commit(Batch())

    # Reading. Rooms and receipts may be out of date in any process but the active host.

    @abstractmethod
    async def live_rooms(self) -> list[Snapshot]: ...

    @abstractmethod
    async def dormant_codes(self) -> list[str]: ...

    @abstractmethod
    async def room(self, code: str) -> Snapshot | None: ...

    @abstractmethod
    async def session(self, session_id: str) -> tuple[Session, tuple[Receipt, ...]]:
        """With its receipts, oldest first. One that was never stored is named by its id."""

    @abstractmethod
    async def history(self, player_id: str | None, before: str | None, limit: int) -> list[bytes]:
        """The listings of a player's games, or of all, whose gameID sorts below `before`, highest first."""

    @abstractmethod
    async def game(self, game_id: str) -> StoredGame | None: ...

    @abstractmethod
    async def leaders(self, game: str) -> list[Leader]:
        """The top LEADERBOARD_SIZE by rating, then by playerID, under their sessions' present names."""

    # Accounts, which are written apart from batches, by any process

    @abstractmethod
    async def secret_hash(self, session_id: str) -> str | None: ...

    @abstractmethod
    async def add_account(self, session_id: str, secret_hash: str, now: int) -> bool:
        """Durable on return. False if the id is taken."""

    @abstractmethod
    async def reset_account(self, session_id: str, secret_hash: str) -> bool:
        """False if there is no such account."""

    @abstractmethod
    async def accounts(self) -> list[Account]:
        """By id."""
