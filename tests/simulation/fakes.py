"""The store, the link and the thinker that the simulated host is given."""

import asyncio
import itertools
from collections import defaultdict, deque
from dataclasses import dataclass, field
from enum import Enum, auto

from tablecast.core.model import Session
from tablecast.core.policy import RECEIPTS
from tablecast.core.records.ratings import LEADERBOARD_SIZE, Leader, rate
from tablecast.link.interface import Link
from tablecast.store.interface import HostStore, LeaseLost, OutcomeUnknown, StoredGame, Unavailable


class Fate(Enum):
    """What becomes of a commit."""

    WRITTEN = auto()
    FAILED = auto()
    UNKNOWN_WRITTEN = auto()
    UNKNOWN_FAILED = auto()
    CRASH_BEFORE = auto()
    CRASH_AFTER = auto()


_WRITES = (Fate.WRITTEN, Fate.UNKNOWN_WRITTEN, Fate.CRASH_AFTER)


@dataclass
class Weather:
    """How the store behaves. By default it is instant and never fails."""

    latency: float = 0  # seconds, each way
    stalls: float = 0  # the chance that a way takes seconds instead
    mishaps: float = 0  # the chance that a commit has another fate than WRITTEN
    failed_reads: float = 0
    resyncs: float = 0  # the chance that the link comes back just while a game is being rated
    down: bool = False
    fates: deque = field(default_factory=deque)  # of the next commits


class Disk:
    """What outlives a host."""

    def __init__(self):
        self.rooms, self.sessions, self.games = {}, {}, {}
        self.spectators = {}  # by room, then by playerID
        self.receipts = defaultdict(lambda: deque(maxlen=RECEIPTS))
        self.log = defaultdict(list)
        self.ratings = defaultdict(dict)

    def write(self, batch):
        for (code, player), row in batch.spectators.items():
            rows = self.spectators.setdefault(code, {})
            rows[player] = row
            if row is None:
                del rows[player]
        for code, snapshot in batch.rooms.items():
            if snapshot is None:
                self.rooms.pop(code, None)
                self.spectators.pop(code, None)
            else:
                self.rooms[code] = snapshot
        self.sessions.update(batch.sessions)
        self.games.update(batch.games)
        for receipt in batch.receipts:
            self.receipts[receipt.session].append(receipt)
        for entry in batch.log:
            self.log[entry.game_id].append(entry.entry)
        for result in batch.results:
            ratings = self.ratings[result.game]
            ratings.update({each.player_id: each for each in rate(result, ratings.values())})

    def session(self, session_id):
        return self.sessions.get(session_id) or Session(session_id, session_id)

    def history(self, player_id, before, limit):
        mine = [
            key for key, game in self.games.items() if player_id in game.players and key < (before or "~")
        ]
        return [self.games[key].listing for key in sorted(mine, reverse=True)[:limit]]

    def game(self, game_id):
        game = self.games.get(game_id)
        return game and StoredGame(game.status, game.header, [*self.log[game_id]])

    def leaders(self, game):
        best = sorted(self.ratings[game].values(), key=lambda each: (-each.rating, each.player_id))
        return [
            Leader(each.player_id, self.session(each.player_id).name, each.rating, each.played, each.won)
            for each in best[:LEADERBOARD_SIZE]
        ]


class FakeStore(HostStore):
    """One host's use of the disk. It tells the rig of each commit."""

    location = "the simulation"

    def __init__(self, rig):
        self._rig, self._disk, self._rng = rig, rig.disk, rig.rng
        self._written = False
        self.crashed = self.deposed = False
        self.busy = 0  # how many calls are under way

    async def _travel(self):
        weather, rng = self._rig.weather, self._rng
        stalled = rng.random() < weather.stalls
        self.busy += 1
        try:
            await asyncio.sleep(rng.choice((0.2, 1, 3, 12)) * rng.random() if stalled else weather.latency)
            if self.crashed:
                await asyncio.Event().wait()
        finally:
            self.busy -= 1

    def _fate(self):
        weather = self._rig.weather
        if weather.fates:
            return weather.fates.popleft()
        if weather.down:
            return Fate.FAILED
        if self._rng.random() < weather.mishaps:
            return self._rng.choices(list(Fate), (0, 10, 5, 5, 1, 2))[0]
        return Fate.WRITTEN

    def check(self):
        if self.deposed:
            raise LeaseLost

    async def commit(self, batch):
        if not (self.crashed or self.deposed):
            self._rig.committing()
        await self._travel()
        self.check()
        fate = self._fate()
        self._rig.seen[fate] += 1
        self._written = fate in _WRITES
        if self._written:
            self._rig.write(batch)
        if batch.results and self._rng.random() < self._rig.weather.resyncs and self._rig.link.up:
            self._rig.link.resync()
        if fate in (Fate.CRASH_BEFORE, Fate.CRASH_AFTER):
            self._rig.crash()
        await self._travel()
        if fate is Fate.FAILED:
            raise Unavailable("the disk is full")
        if fate is not Fate.WRITTEN:
            raise OutcomeUnknown("the connection broke")

    async def _read(self, look):
        await self._travel()
        weather = self._rig.weather
        if weather.down or self._rng.random() < weather.failed_reads:
            self._rig.seen["failed read"] += 1
            raise Unavailable("the read failed")
        found = look()  # it may be out of date by the time that it arrives
        await self._travel()
        return found

    async def outcome(self):
        return await self._read(lambda: self._written)

    async def live_rooms(self):
        rooms = await self._read(lambda: [each for each in self._disk.rooms.values() if not each.dormant])
        self._rig.restoring()
        return rooms

    async def dormant_codes(self):
        return await self._read(lambda: [each.code for each in self._disk.rooms.values() if each.dormant])

    async def room(self, code):
        return await self._read(lambda: self._disk.rooms.get(code))

    async def session(self, session_id):
        disk = self._disk
        return await self._read(lambda: (disk.session(session_id), tuple(disk.receipts[session_id])))

    async def history(self, *arguments):
        return await self._read(lambda: self._disk.history(*arguments))

    async def game(self, game_id):
        return await self._read(lambda: self._disk.game(game_id))

    async def leaders(self, game):
        return await self._read(lambda: self._disk.leaders(game))

    async def spectators(self, code):
        def look():
            codes = [code] if code else [each.code for each in self._disk.rooms.values() if not each.dormant]
            return [(each, row) for each in codes for row in self._disk.spectators.get(each, {}).values()]

        return await self._read(look)

    async def drop_receipts(self, before):
        self.check()
        for receipts in self._disk.receipts.values():
            while receipts and receipts[0].at < before:
                receipts.popleft()
                self._rig.seen["receipt dropped"] += 1


class FakeLink(Link):
    """One host's connection to the broker, whose retained topics are the rig's."""

    location = "the simulation"

    def __init__(self, rig):
        self._rig = rig
        self.sees_connections = rig.embedded
        self.listener = None
        self.down = self.crashed = False

    async def open(self, listener, will):
        self.listener = listener
        self.resync()

    def resync(self):
        self.down = False
        self.listener.resync([topic for topic in self._rig.retained if not topic.startswith("hosts/")])

    def publish(self, publications):
        if self.crashed:
            return
        self._rig.published(publications)
        if not self.down:
            retain(self._rig.retained, publications)

    async def close(self):
        self.listener = None

    async def register(self, session_id, secret):
        raise NotImplementedError("Only the server around the host calls this.")

    @property
    def up(self):
        return self.listener is not None and not (self.down or self.crashed)


def retain(topics, publications):
    for topic, payload, retained in publications:
        if retained and payload:
            topics[topic] = payload
        elif retained:
            topics.pop(topic, None)


def thinker(rng):
    """Hard bots get a count of looks at the clock, not seconds, and now and then none are enough."""

    async def think(thought, seconds):
        if rng.random() < 0.03:
            await asyncio.sleep(seconds)
            raise TimeoutError
        await asyncio.sleep(seconds * rng.random() / 4)
        looks = itertools.count()
        return thought(lambda: next(looks) > 2)

    return think
