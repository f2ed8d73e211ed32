"""What each part of the program needs of a database.

Any number of processes may open a store. Only the one that has acquired it, the active host, commits batches.
Accounts and roles are written apart from batches, by any process.
"""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from typing import Literal, NamedTuple, Self

from msgspec import Struct

from tablecast.core.effects import Notice
from tablecast.core.model import Receipt, Session
from tablecast.core.operators.model import AuditEntry, ClubWrite, Order, Player
from tablecast.core.records.games import GameEntry, LogEntry
from tablecast.core.records.ratings import Leader, Result
from tablecast.core.shards import Shard
from tablecast.core.snapshot import Snapshot


class Unavailable(Exception):
    """The store cannot be used now, and nothing was written. Any method may raise it."""


class OutcomeUnknown(Exception):
    """A commit may or may not have happened. `HostStore.outcome` will tell."""


class LeaseLost(Exception):
    """Another host is, or may be, the active one. This one must commit and publish nothing more."""


class IdTaken(Exception):
    """An account with that id exists."""


class Batch(Struct):
    """The writes of one transaction."""

    rooms: dict[str, Snapshot | None] = {}  # None deletes, with its spectators
    spectators: dict[tuple[str, str], bytes | None] = {}  # by room and playerID
    sessions: dict[str, Session] = {}
    receipts: list[Receipt] = []  # each takes the slot `number % RECEIPTS`
    games: dict[str, GameEntry] = {}
    log: list[LogEntry] = []
    results: list[Result] = []  # to `rate`, in order, inside the transaction
    club: list[ClubWrite] = []  # in order, after all the others

    def add(self, later: "Batch") -> None:
        self.rooms.update(later.rooms)
        self.spectators.update(later.spectators)
        self.sessions.update(later.sessions)
        self.receipts.extend(later.receipts)
        self.games.update(later.games)
        self.log.extend(later.log)
        self.results.extend(later.results)
        self.club.extend(later.club)

    @property
    def only_play(self) -> bool:
        """Whether it has nothing but rooms, receipts and moves."""
        return not (self.spectators or self.sessions or self.games or self.results or self.club)

    def __bool__(self) -> bool:
        return bool(self.rooms or self.receipts or self.log) or not self.only_play


class Account(NamedTuple):
    id: str
    name: str
    created_at: int


class Login(NamedTuple):
    """What decides whether an id may log in."""

    secret_hash: str | None  # None: the id has no account
    banned: bool


class StoredGame(NamedTuple):
    status: str
    header: bytes
    log: Sequence[bytes]


class RecordStore(ABC):
    """Past and running games, for HTTP, the command line and HISTORY."""

    @abstractmethod
    async def history(self, player_id: str | None, before: str | None, limit: int) -> list[bytes]:
        """The listings of a player's games, or of all, whose gameID sorts below `before`, highest first."""

    @abstractmethod
    async def game(self, game_id: str) -> StoredGame | None: ...


class HostStore(RecordStore):
    """For the active host. In any other process, rooms and receipts may be out of date."""

    location: str  # for the operator, without credentials
    shard = Shard()  # the one that this host has acquired
    epoch = 0  # rises with each host that acquires that shard
    club: "ClubStore"  # once it is open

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

    @abstractmethod
    async def drop_receipts(self, before: int) -> None:
        """Deletes the receipts that are older, a few at a time, while commits go on."""

    @abstractmethod
    async def live_rooms(self) -> list[Snapshot]: ...

    @abstractmethod
    async def dormant_codes(self) -> list[str]: ...

    @abstractmethod
    async def room(self, code: str) -> Snapshot | None: ...

    @abstractmethod
    async def spectators(self, code: str | None) -> list[tuple[str, bytes]]:
        """Those of one room, or of all rooms that are not dormant, each with its room's code."""

    @abstractmethod
    async def session(self, session_id: str) -> tuple[Session, tuple[Receipt, ...]]:
        """With its receipts, oldest first. One that was never stored is named by its id."""

    @abstractmethod
    async def leaders(self, game: str) -> list[Leader]:
        """The top LEADERBOARD_SIZE who are not banned, by rating and then playerID, under present names."""


class AccountStore(ABC):
    """For checking logins, and for `tablecast sessions`."""

    @abstractmethod
    async def login(self, session_id: str) -> Login: ...

    async def secret_hash(self, session_id: str) -> str | None:
        return (await self.login(session_id)).secret_hash

    @abstractmethod
    async def add_account(self, session_id: str, secret_hash: str, now: int) -> bool:
        """Durable on return. False if the id is taken."""

    @abstractmethod
    async def reset_account(self, session_id: str, secret_hash: str) -> bool:
        """False if there is no such account."""

    @abstractmethod
    async def accounts(self) -> list[Account]:
        """By id."""


class ClubStore(ABC):
    """For operators: in the host, and on the command line."""

    @abstractmethod
    async def players(self, ids: Collection[str]) -> dict[str, Player]:
        """Those that have an account or a stored session."""

    @abstractmethod
    async def search(
        self, text: str, only: Literal["banned", "operators"] | None, after: str, limit: int
    ) -> list[str]:
        """The ids above `after`, in order, of the players whose id or name has the text in any case."""

    @abstractmethod
    async def rooms(self, after: str, limit: int) -> list[Snapshot]:
        """The rooms of all shards whose codes are above `after`, in order."""

    @abstractmethod
    async def games_of(self, player_id: str) -> list[bytes]:
        """The listings of all games that the player was ever in."""

    @abstractmethod
    async def audit(self, *, reports: bool, before: str | None, limit: int) -> list[AuditEntry]:
        """The reports or the audit log, newest first."""

    @abstractmethod
    async def count_reports(self, by: str | None = None) -> int: ...

    @abstractmethod
    async def notice(self) -> Notice: ...

    @abstractmethod
    async def size(self) -> int:
        """In bytes on disk."""

    @abstractmethod
    async def enrol(self, members: Sequence[tuple[str, str, str]], now: int) -> None:
        """Adds accounts by id, name and secret's hash: all of them, or none if it raises IdTaken."""

    @abstractmethod
    async def write(self, writes: Sequence[ClubWrite]) -> None:
        """One transaction, from a process that need not be an active host."""

    @abstractmethod
    async def mark_seen(self, ids: Collection[str], at: int) -> None: ...

    @abstractmethod
    async def unused_accounts(self, before: int) -> list[str]:
        """Those last seen before then that are in no game's record, are no operator and are not banned."""

    @abstractmethod
    async def remove_unused(self, ids: Sequence[str], before: int) -> list[str]:
        """Deletes those that are still unused, with their sessions. Returns their ids."""

    @abstractmethod
    async def orders(self, shard: Shard, limit: int) -> list[Order]:
        """The oldest for that shard. Their numbers count modulo the total, which may have changed."""


class Store(HostStore, AccountStore):
    """The whole database, for the process that opens it."""

    took_over = False  # whether the last `acquire` took the store from a host that had not released it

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

    @abstractmethod
    def reserve(self) -> None:
        """Raises a UserError if another host has the store and this one could not stand by for it."""

    async def share(self, shards: int, games: Collection[str]) -> None:
        """Has `acquire` take one shard of so many. Raises a UserError if the running hosts differ."""

    @abstractmethod
    async def acquire(self) -> None:
        """Returns once this process is the only active host. It waits while another is."""

    @abstractmethod
    async def acquire_if_free(self) -> bool:
        """As `acquire`, but returns False at once if a host is active."""

    async def release(self) -> None:
        """Lets a standby take over, if there can be one. Then `check` raises LeaseLost until `acquire`."""
