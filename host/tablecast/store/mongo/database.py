"""The MongoDB database: its URL, its format, and the checks before it is trusted."""

import asyncio
import contextlib
import re
import time
from collections.abc import Callable, Coroutine, Iterator
from typing import Any, TypeVar

from bson.errors import BSONError
from pymongo import AsyncMongoClient, ReadPreference, WriteConcern
from pymongo.asynchronous.client_session import AsyncClientSession
from pymongo.asynchronous.collection import AsyncCollection
from pymongo.asynchronous.database import AsyncDatabase
from pymongo.errors import (
    ClientBulkWriteException,
    ConnectionFailure,
    OperationFailure,
    PyMongoError,
    ServerSelectionTimeoutError,
)
from pymongo.read_concern import ReadConcern
from pymongo.uri_parser import parse_uri

from tablecast.errors import UserError
from tablecast.network import url_host
from tablecast.store.interface import Unavailable

T = TypeVar("T")
Document = dict[str, Any]
Database = AsyncDatabase[Document]

FORMAT = 2
COLLECTIONS = (  # and "meta"
    *("accounts", "sessions", "rooms", "spectators", "games", "moves", "ratings"),
    *("audit", "notices", "orders"),
)
DURABLE = WriteConcern("majority", j=True)
FAULTS = (PyMongoError, BSONError)

_WIRE_VERSION = 25  # MongoDB 8.0, the first to write to several collections in one command
_ELECTION_SECONDS = 20
_NAMESPACE_EXISTS, _UNAUTHORIZED, _AUTHENTICATION_FAILED = 48, 13, 18
_DEFAULTS: Document = {  # the URL may override them
    "appname": "tablecast",
    "serverSelectionTimeoutMS": 2_000,
    "connectTimeoutMS": 3_000,
    "socketTimeoutMS": 15_000,
    "heartbeatFrequencyMS": 2_000,
}


def cause(error: BaseException) -> str:
    """The driver's message, without the settings, topology and documents that it appends."""
    if isinstance(error, ClientBulkWriteException):
        faults = [each["errmsg"] for each in error.details["writeErrors"]]
        return str(faults[0])[:300] if faults else cause(error.error or Exception("a write failed"))
    head = re.split(r" \(configured timeouts|, Timeout: |, full error", str(error))[0]
    return head.rstrip(".")[:300] or type(error).__name__


@contextlib.contextmanager
def available() -> Iterator[None]:
    try:
        yield
    except FAULTS as error:
        raise Unavailable(cause(error)) from error


async def find(
    collection: AsyncCollection[Document], query: Document, *fields: str, first: int = 0, last: int = 0
) -> list[Document]:
    """All that match, or the `first` so many by id, or the `last` so many from the highest id down."""
    cursor = collection.find(query, fields or None)
    if first or last:
        cursor = cursor.sort("_id", 1 if first else -1).limit(first or last)
    with available():
        return await cursor.to_list()


async def in_transaction(db: Database, job: Callable[[AsyncClientSession], Coroutine[Any, Any, T]]) -> T:
    """For writes that need no lease. The driver runs the job again after a conflict."""
    with available():
        async with db.client.start_session() as session:
            return await session.with_transaction(job, write_concern=DURABLE)


class Address:
    """A MongoDB URL. Only `location` may be shown: the rest holds credentials."""

    def __init__(self, url: str) -> None:
        scheme, _, rest = url.partition("://")
        if scheme not in ("mongodb", "mongodb+srv"):
            raise UserError(
                "The store must be a mongodb:// URL. Leave it out to use SQLite in the data folder."
            )
        try:
            if re.search(r"/[^?]*@|\?[^=]*@", rest):
                raise ValueError
            parsed = parse_uri(url)
        except (PyMongoError, ValueError, OSError) as error:
            detail = f" ({cause(error)})" if "@" not in url else ""  # it may quote a part of the password
            raise UserError(
                f"The MongoDB URL is not valid{detail}. It is like "
                "mongodb://USER:PASSWORD@HOST:27017/DATABASE, with any : / ? # @ % in the password "
                "percent-encoded."
            ) from None
        self._url, self._nodes = url, parsed["nodelist"]
        self._options = {name.lower(): value for name, value in parsed["options"].items()}
        self._name = parsed["database"] or "tablecast"
        hosts = ",".join(f"{url_host(host)}:{port}" if port else host for host, port in self._nodes)
        self.location = f"mongodb://{hosts}/{self._name}"

    async def connect(self) -> Database:
        """A database on the primary of a replica set that is recent enough, or a UserError."""
        options = {name: value for name, value in _DEFAULTS.items() if name.lower() not in self._options}
        with self.explained():
            client: AsyncMongoClient[Document] = AsyncMongoClient(self._url, **options)
            try:
                self._require_replica_set(await self._greet_primary(client))
                # "local" on the primary: just after an election, "majority" may lack acknowledged writes.
                return client.get_database(
                    self._name,
                    read_preference=ReadPreference.PRIMARY,
                    read_concern=ReadConcern("local"),
                    write_concern=DURABLE,
                )
            except BaseException:
                await client.close()
                raise

    @contextlib.contextmanager
    def explained(self) -> Iterator[None]:
        try:
            yield
        except FAULTS as error:
            if isinstance(error, OperationFailure) and error.code in (_UNAUTHORIZED, _AUTHENTICATION_FAILED):
                raise UserError(
                    f"{self.location} refuses this login. The URL needs the name and password of a user "
                    "with the readWrite role there, and ?authSource= if the user is in another database."
                ) from error
            verb = "reach" if isinstance(error, ConnectionFailure) else "use"
            raise UserError(f"Cannot {verb} {self.location}: {cause(error)}.") from error

    async def _greet_primary(self, client: AsyncMongoClient[Document]) -> Document:
        deadline = time.monotonic() + _ELECTION_SECONDS
        while True:
            try:
                hello = await client.admin.command("hello")
            except ServerSelectionTimeoutError:
                hello = await self._greet_first_node()
                if not hello:
                    raise
                self._require_replica_set(hello)
                if hello.get("isWritablePrimary"):
                    self._require_reachable(client, hello)
            else:
                if hello["isWritablePrimary"]:
                    return hello
                self._require_replica_set(hello)
                await asyncio.sleep(0.2)
            if time.monotonic() > deadline:
                raise UserError(
                    f"{self.location} has no primary within reach. Is most of the replica set up?"
                )

    async def _greet_first_node(self) -> Document:
        """The driver drops a node that is not what it expects, without saying why."""
        tls = {name: value for name, value in self._options.items() if name.startswith(("tls", "ssl"))}
        with contextlib.suppress(PyMongoError, TypeError, ValueError):
            direct: AsyncMongoClient[Document] = AsyncMongoClient(
                *self._nodes[0], directConnection=True, serverSelectionTimeoutMS=500, **tls
            )
            async with direct:
                return await direct.admin.command("hello")
        return {}

    def _require_reachable(self, client: AsyncMongoClient[Document], hello: Document) -> None:
        nodes = client.topology_description.server_descriptions().values()
        if not any(node.is_writable for node in nodes) and (not nodes or all(node.error for node in nodes)):
            raise UserError(
                f'{self.location} is the replica set "{hello["setName"]}" and calls itself {hello["me"]}, '
                "which does not fit the URL or cannot be reached. Mend it, or add ?directConnection=true."
            )

    def _require_replica_set(self, hello: Document) -> None:
        if hello["maxWireVersion"] < _WIRE_VERSION:
            raise UserError(f"{self.location} is older than MongoDB 8.0, which tablecast needs.")
        if "setName" in hello:
            return
        initiate = "run `mongosh --eval 'rs.initiate()'` once."
        if hello.get("isreplicaset"):
            raise UserError(f"The replica set at {self.location} is not yet initiated: {initiate}")
        kind = "sharded cluster" if hello.get("msg") == "isdbgrid" else "standalone server"
        raise UserError(
            f"{self.location} is a {kind}, and transactions need a replica set. One node will do: "
            f"start mongod with `--replSet rs0`, then {initiate}"
        )


async def stored_format(db: Database, location: str) -> Document | None:
    """The format document, or None for a database that is free to use. It only reads."""
    names = await db.list_collection_names()
    found = await db.meta.find_one({"_id": "format", "application": "tablecast"})
    if found is None:
        for name in {*COLLECTIONS, "meta"}.intersection(names):
            if await db[name].find_one({"application": {"$ne": "tablecast"}}):
                raise UserError(
                    f"{location} holds data that is not tablecast's. It was left untouched: "
                    "name another database at the end of the URL."
                )
    elif found["version"] > FORMAT:
        raise UserError(
            f"{location} has format {found['version']}, from a newer release; this one reads up to {FORMAT}. "
            "It was left untouched: upgrade tablecast."
        )
    return found


async def create(db: Database) -> None:
    """Also migrates: format 2 only adds collections, indexes and optional fields.

    Each step may be repeated, so hosts can start together, and one may die half-way.
    """

    async def ensure(key: str, **fields: object) -> None:
        await db.meta.update_one({"_id": key}, {"$setOnInsert": fields}, upsert=True)

    await ensure("format", application="tablecast", version=0)
    await ensure("lease", epoch=0, owner=None, until=None)
    await ensure("fence", epoch=0, session=None)
    for name in COLLECTIONS:
        try:
            await db.create_collection(name, check_exists=False)
        except OperationFailure as error:
            if error.code != _NAMESPACE_EXISTS:
                raise
    await db.rooms.create_index([("dormant", 1), ("_id", 1)], name="dormant")
    await db.games.create_index([("players", 1), ("_id", -1)], name="history")
    await db.ratings.create_index([("game", 1), ("rating", -1), ("player", 1)], name="leaders")
    await db.ratings.create_index("player", name="rated")
    await db.spectators.create_index("player", name="watching")
    await db.audit.create_index([("report", 1), ("_id", -1)], name="pages")
    await db.meta.update_one({"_id": "format"}, {"$max": {"version": FORMAT}})
