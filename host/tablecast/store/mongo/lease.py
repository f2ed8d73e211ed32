"""Which host is the active one.

Two documents in `meta` decide it. `lease` says whose turn it is: it expires by MongoDB's clock, and each
claim raises its epoch. `fence` holds the fencing token: the epoch that may commit. Every transaction writes
to it, so once it is raised no earlier epoch can commit. They are two documents so that renewing the lease
never waits for a transaction.
"""

import asyncio
import contextlib
import logging
import math
import secrets
import time
from collections.abc import Mapping
from typing import Any

import pymongo
from pymongo import ReturnDocument
from pymongo.errors import PyMongoError

from tablecast.store.interface import LeaseLost
from tablecast.store.mongo.database import Database, available, cause

_POLL_SECONDS = 0.2
_TRUSTED_SHARE = 0.9  # of a lease: the rest allows for clocks that run at different rates

log = logging.getLogger(__name__)


def _uptime() -> float:
    """On Linux the plain monotonic clock stands still while the machine is suspended."""
    return time.clock_gettime(time.CLOCK_BOOTTIME) if hasattr(time, "CLOCK_BOOTTIME") else time.monotonic()


class Lease:
    def __init__(self, db: Database, seconds: float) -> None:
        self._db, self._seconds = db, seconds
        self._owner = secrets.token_hex(8)
        self._until = {"$add": ["$$NOW", round(seconds * 1000)]}
        self._trusted_until = -math.inf
        self._renewing: asyncio.Task[None] | None = None
        self._claimed = False  # whether the stored lease may be this process's
        self.epoch = 0
        self.took_over = False  # whether its last holder had not released it

    def check(self) -> None:
        if _uptime() >= self._trusted_until:
            self.abandon()
            raise LeaseLost("its lease has lapsed" if self._claimed else "it has given up the lease")

    def abandon(self) -> None:
        self._trusted_until = -math.inf
        if self._renewing is not None:
            self._renewing.cancel()
            self._renewing = None

    async def acquire(self, session_id: Mapping[str, Any]) -> None:
        """Waits for the lease. `session_id` is of the MongoDB session that all transactions will use."""
        self.abandon()
        reported = None
        while True:
            try:
                if await self._claim() and await self._raise_fence(session_id):
                    return
                state = "another host is active"
            except PyMongoError as error:
                state = cause(error)
            except BaseException:
                self.abandon()
                raise
            self.abandon()
            if state != reported:
                log.info("Standing by", extra={"cause": (reported := state)})
            await asyncio.sleep(_POLL_SECONDS)

    async def acquire_if_free(self, session_id: Mapping[str, Any]) -> bool:
        with available():
            if await self._claim() and await self._raise_fence(session_id):
                return True
        self.abandon()
        return False

    async def release(self) -> None:
        """If MongoDB cannot be told, the lease expires by itself."""
        self.abandon()
        if self._claimed:
            with contextlib.suppress(PyMongoError), pymongo.timeout(1):
                await self._db.meta.update_one(
                    {"_id": "lease", "owner": self._owner}, {"$set": {"owner": None}}
                )
                self._claimed = False

    async def _claim(self) -> bool:
        free = [{"owner": {"$in": [None, self._owner]}}, {"$expr": {"$lt": ["$until", "$$NOW"]}}]
        epoch = {"$add": ["$epoch", 1]}
        claim = {"owner": self._owner, "previous": "$owner", "epoch": epoch, "until": self._until}
        asked, self._claimed = _uptime(), True
        with pymongo.timeout(self._seconds):
            lease = await self._db.meta.find_one_and_update(
                {"_id": "lease", "$or": free},
                [{"$set": claim}],
                return_document=ReturnDocument.AFTER,
            )
        if lease is None:
            self._claimed = False
            return False
        self.epoch, self.took_over = lease["epoch"], lease["previous"] not in (None, self._owner)
        self._trust(asked)
        self._renewing = asyncio.create_task(self._renew())
        return True

    async def _raise_fence(self, session_id: Mapping[str, Any]) -> bool:
        earlier = {"_id": "fence", "epoch": {"$lt": self.epoch}}
        fence = await self._db.meta.find_one(earlier)
        if fence is not None and fence["session"] is not None:
            # A host that froze inside a transaction would hold the fence for a minute.
            await self._db.client.admin.command("killSessions", [fence["session"]])
        with pymongo.timeout(self._seconds):
            raised = await self._db.meta.update_one(
                earlier, {"$set": {"epoch": self.epoch, "session": session_id, "tried": 0, "committed": 0}}
            )
        return raised.matched_count == 1

    async def _renew(self) -> None:
        while True:
            await asyncio.sleep(self._seconds / 10)
            asked = _uptime()
            with contextlib.suppress(PyMongoError), pymongo.timeout(self._seconds / 2):
                renewed = await self._db.meta.update_one(
                    {"_id": "lease", "owner": self._owner, "epoch": self.epoch},
                    [{"$set": {"until": self._until}}],
                )
                if self._renewing is not asyncio.current_task():  # the driver may swallow a cancellation
                    return
                if not renewed.matched_count:
                    self.abandon()
                    return
                self._trust(asked)

    def _trust(self, asked: float) -> None:
        """MongoDB counts from when it got the request, which cannot be before it was sent."""
        self._trusted_until = asked + self._seconds * _TRUSTED_SHARE
