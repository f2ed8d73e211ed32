"""Rooms of players who pick at random from their `moves`, and the observers of one of them."""

import asyncio
import random
import secrets
from collections import Counter
from dataclasses import dataclass, field
from time import perf_counter
from typing import Any

import orjson

from tablecast_clients.address import Endpoint
from tablecast_clients.bench.wire import Connection, Traffic, packet, string

_RETRY_SECONDS = 0.1


@dataclass
class Load:
    """What the rooms of one run share."""

    endpoint: Endpoint
    pace: float
    running: bool = False
    games: int = 0
    latencies: list[float] = field(default_factory=list)  # one for each move made
    refusals: Counter[str] = field(default_factory=Counter)
    traffic: Traffic = field(default_factory=Traffic)
    connections: list[Connection] = field(default_factory=list)

    def connection(self) -> Connection:
        self.connections.append(Connection(self.endpoint, self.traffic))
        return self.connections[-1]


class Player:
    def __init__(self, room: "Room") -> None:
        self.room = room
        self.session = f"bench-{secrets.token_hex(4)}{len(room.load.connections):x}"
        self.connection = room.load.connection()
        self._topic = string(f"{room.load.endpoint.prefix}sessions/{self.session}/command")
        self._sent = 0
        self._last = b""
        self._reply: asyncio.Future[bytes] | None = None

    async def open(self) -> None:
        endpoint, secret, mine = self.room.load.endpoint, secrets.token_hex(16), f"sessions/{self.session}"
        if endpoint.sessions_url:
            await asyncio.to_thread(endpoint.register, self.session, secret)
        self.connection.listen(f"{mine}/moves", self._offered)
        self.connection.listen(f"{mine}/status", self._told)
        self.connection.listen(f"{mine}/reply", self._answered)
        await self.connection.open(self.session, secret)
        await self.connection.subscribe(f"{mine}/#")

    def send(self, command: dict[str, Any]) -> None:
        self._sent += 1
        command["id"] = self._sent
        self._last = packet(0x30, self._topic + orjson.dumps(command))
        self.connection.send(self._last)

    async def ask(self, command: str, **message: object) -> Any:
        self._reply = asyncio.get_running_loop().create_future()
        self.send({"command": command, "message": message})
        reply = orjson.loads(await self._reply)
        if not reply["ok"]:
            raise ConnectionError(f"The host refused {command}: {reply['error']['message']}")
        return reply

    def _offered(self, payload: bytes) -> None:
        if payload and (offer := orjson.loads(payload))["moves"]:
            self.room.offer(self, offer)

    def _told(self, status: bytes) -> None:
        if status == b"OVER":
            self.room.finish(self)

    def _answered(self, payload: bytes) -> None:
        if self._reply and not self._reply.done():
            self._reply.set_result(payload)
        elif b'"ok":true' not in payload:
            code = orjson.loads(payload)["error"]["code"]
            self.room.load.refusals[code] += 1
            if code in ("rate_limited", "unavailable"):
                asyncio.get_running_loop().call_later(_RETRY_SECONDS, self.connection.send, self._last)


class Room:
    """Has one move in flight. It counts when a player is offered the next, or is told OVER."""

    def __init__(self, load: Load, players: int) -> None:
        self.load = load
        self.code = ""
        self.players = [Player(self) for _ in range(players)]
        self.audience: Audience | None = None
        self.waiting_since: float | None = None  # for the host, since this room's last move
        self._in_flight = False
        self._seq = -1
        self._next: tuple[Player, list[dict[str, Any]]] | None = None
        self._due = 0.0

    async def open(self, game: str) -> None:
        for player in self.players:
            await player.open()
        self.code = (await self.players[0].ask("CREATE", game=game))["room"]
        await asyncio.gather(*(player.ask("JOIN", room=self.code) for player in self.players[1:]))
        for player in self.players:
            await player.connection.subscribe(f"rooms/{self.code}/#")
        await asyncio.gather(*(player.ask("READY") for player in self.players))

    def start(self) -> None:
        self.waiting_since = perf_counter()
        if self.load.pace:
            self._due = perf_counter() + random.random() / self.load.pace
        if self._next:
            self._schedule()

    def offer(self, player: Player, offer: dict[str, Any]) -> None:
        # Where several may move, as at a snap, the first to hear of it does.
        if offer["seq"] > self._seq:
            self._landed()
            scheduled = self._next is not None
            self._seq, self._next = offer["seq"], (player, offer["moves"])
            if self.load.running and not scheduled:
                self._schedule()

    def finish(self, player: Player) -> None:
        if self._in_flight:
            self.load.games += 1
        self._landed()
        self._next = None
        if self.load.running:
            player.send({"command": "READY"})

    def _landed(self) -> None:
        if self._in_flight and self.waiting_since:
            self.load.latencies.append(perf_counter() - self.waiting_since)
        self._in_flight = False

    def _schedule(self) -> None:
        if not self.load.pace:
            return self._move()
        self.waiting_since = None
        asyncio.get_running_loop().call_later(max(0, self._due - perf_counter()), self._move)
        self._due += 1 / self.load.pace
        return None

    def _move(self) -> None:
        if not (self.load.running and self._next):
            return
        (player, moves), self._next = self._next, None
        move = random.choice(moves)
        move["seq"] = self._seq
        self._in_flight, self.waiting_since = True, perf_counter()
        if self.audience:
            self.audience.moves.append((self._seq + 1, self.waiting_since))
        player.send(move)


class Audience:
    """Observers of one room. Nothing else changes it during a game, so a move at `seq` is event `seq + 1`."""

    def __init__(self, room: Room, size: int) -> None:
        self.room, self.size = room, size
        self.moves: list[tuple[int, float]] = []  # each one's event, and when it was sent
        self._seen: Counter[int] = Counter()
        self._seen_by_all: dict[int, float] = {}
        room.audience = self

    async def add(self) -> None:
        connection = self.room.load.connection()
        connection.listen(f"rooms/{self.room.code}/events", self._see)
        await connection.open()
        await connection.subscribe(f"rooms/{self.room.code}/#")

    def delays(self, since: float) -> list[float | None]:
        """For each move sent since then, the time until the last observer saw it; None if one has not."""
        done = self._seen_by_all
        return [done[seq] - sent if seq in done else None for seq, sent in self.moves if sent >= since]

    def _see(self, payload: bytes) -> None:
        if payload:
            seq = orjson.loads(payload)["seq"]
            self._seen[seq] += 1
            if self._seen[seq] == self.size:
                self._seen_by_all[seq] = perf_counter()
