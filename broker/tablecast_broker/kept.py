"""The subscriptions of clients that asked for them to be kept: in memory, and soon after on disk."""

import asyncio
import hashlib
import logging
import sqlite3
import time
from collections import OrderedDict
from dataclasses import dataclass, field
from pathlib import Path

from tablecast_broker.interface import Limits
from tablecast_broker.kept_file import KeptFile, Row

SAVE_SECONDS = 0.2
RETRY_SECONDS = 2.0

log = logging.getLogger(__package__)


def client_key(username: str, client_id: str) -> bytes:
    """A client id is scoped to its username. Hashed, since it may be 64 KiB long."""
    return hashlib.sha256(f"{len(username)}:{username}{client_id}".encode()).digest()


@dataclass(slots=True)
class Entry:
    seconds: float
    filters: dict[str, int] = field(default_factory=dict)
    expires: float | None = None  # Unix time; None while the client is here
    holders: int = 0  # observers may share a client id
    unreleased: tuple[bytes, ...] = ()  # QoS 2 commands that it may send again; not saved


class Kept:
    def __init__(self, path: Path | None, limits: Limits) -> None:
        self._limits = limits
        self._file = KeptFile(path) if path else None
        self._entries: dict[bytes, Entry] = {}
        self._absent: OrderedDict[bytes, None] = OrderedDict()  # oldest first
        self._unsaved: set[bytes] = set()
        self._saver: asyncio.Task[None] | None = None
        self._stopping = asyncio.Event()
        self._failing = False

    async def start(self) -> None:
        rows = await asyncio.to_thread(self._file.load) if self._file else []
        now = time.time()
        for key, filters, seconds, expires in rows:
            seconds = min(seconds, self._limits.kept_seconds)
            entry = self._entries[key] = Entry(seconds, filters, min(expires or now + seconds, now + seconds))
            if entry.expires != expires:  # it was connected when the broker ended
                self._changed(key)
            self._mark_absent(key)
            self.find(key)

    async def stop(self) -> None:
        self._stopping.set()
        if self._saver:
            await self._saver

    def find(self, key: bytes) -> Entry | None:
        """Expiry is seen to here. Until then an entry costs only one of the absent clients' places."""
        entry = self._entries.get(key)
        if entry and entry.expires is not None and entry.expires <= time.time():
            self.discard(key)
            return None
        return entry

    def discard(self, key: bytes) -> None:
        """Forgets a client, unless it is an observer that is here."""
        if key in self._absent:
            del self._entries[key], self._absent[key]
            self._changed(key)

    def hold(self, key: bytes, seconds: float) -> None:
        entry = self._entries.setdefault(key, Entry(seconds))
        entry.seconds, entry.expires = min(seconds, self._limits.kept_seconds), None
        entry.holders += 1
        self._absent.pop(key, None)
        self._changed(key)

    def update(self, key: bytes, filters: dict[str, int]) -> None:
        self._entries[key].filters = dict(filters)
        self._changed(key)

    def release(self, key: bytes, seconds: float, unreleased: tuple[bytes, ...]) -> None:
        entry = self._entries[key]
        entry.holders -= 1
        if not entry.holders:
            entry.seconds = min(seconds, self._limits.kept_seconds)
            entry.expires = time.time() + entry.seconds
            entry.unreleased = unreleased
            self._changed(key)
            if entry.seconds:
                self._mark_absent(key)
            else:
                del self._entries[key]

    def _mark_absent(self, key: bytes) -> None:
        self._absent[key] = None
        if len(self._absent) > self._limits.max_absent_clients:
            self.discard(next(iter(self._absent)))

    def _changed(self, key: bytes) -> None:
        if self._file:
            self._unsaved.add(key)
            if not self._saver:
                self._saver = asyncio.create_task(self._save_soon(self._file))

    async def _save_soon(self, file: KeptFile) -> None:
        while self._unsaved:
            try:
                await asyncio.wait_for(
                    self._stopping.wait(), RETRY_SECONDS if self._failing else SAVE_SECONDS
                )
            except TimeoutError:
                await self._save(file)
            else:
                await self._save(file)
                if self._failing:
                    break
        self._saver = None

    async def _save(self, file: KeptFile) -> None:
        keys, self._unsaved = self._unsaved, set()
        # After a failure the whole file is written afresh, so that no list of changes has to grow meanwhile.
        whole = self._failing
        rows = [
            Row(key, entry.filters, entry.seconds, entry.expires)
            for key in (self._entries if whole else keys)
            if (entry := self._entries.get(key))
        ]
        try:
            await asyncio.to_thread(file.save, rows, None if whole else keys - self._entries.keys())
        except (sqlite3.Error, OSError) as error:
            if not self._failing:
                log.warning(
                    "Kept subscriptions are in memory only until %s can be written: %s", file.path, error
                )
            self._failing = True
            self._unsaved.add(keys.pop())  # any key, to try again
        else:
            self._failing = False
