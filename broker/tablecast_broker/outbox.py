"""What waits to go to a client, and the pump that moves it at the pace at which the client reads."""

import asyncio
import time
from collections import deque
from collections.abc import Iterator

from tablecast_broker.pace import TURN_SECONDS
from tablecast_broker.sockets import Socket

WINDOW_BYTES = 32_768  # a socket with more than this still to send is full
SLICE_TOPICS = 500  # retained topics looked at in one step
REST_SECONDS = 0.002  # between two turns of the pump; pace.py says why
ACK_SECONDS = 0.005  # how long an acknowledgement waits for a ride with the command's reply
FIRST_RETRY_SECONDS, LAST_RETRY_SECONDS = 0.002, 0.25


class Outbox:
    def __init__(self, socket: Socket, pump: "Pump", limit: int) -> None:
        self.pending: list[bytes] = []  # the packets of the next write
        self.max_packet_size: int | None = None  # the client's own limit
        # Retained messages by filter. Each is read only as it is sent, so a backlog takes no memory and
        # never puts an old value after a new one. An empty packet stands for a topic that did not match.
        self.backlog: dict[str, Iterator[bytes]] = {}
        self.overflowed = False
        self._socket = socket
        self._transport = socket.transport
        self._pump = pump
        self._limit = limit
        self._unsent = bytearray()
        self._pumping = False
        self._retry_seconds = FIRST_RETRY_SECONDS

    def send(self, packet: bytes) -> None:
        self.pending.append(packet)
        self.flush()

    def send_soon(self, packet: bytes) -> None:
        self.pending.append(packet)
        self._pump.flush_soon(self)

    def flush(self) -> None:
        """Writes the pending packets as one."""
        packets, self.pending = self.pending, []
        if self.max_packet_size is not None:
            packets = [packet for packet in packets if len(packet) <= self.max_packet_size]
        data = b"".join(packets)
        if not data or self._transport.is_closing():
            return
        if not self._unsent and self._transport.get_write_buffer_size() <= WINDOW_BYTES:
            self._socket.write(data)
        elif len(self._unsent) + len(data) <= self._limit:
            # Not left to the transport, which keeps an object for each small write.
            self._unsent += data
            self.wake()
        else:
            self._unsent.clear()
            self._socket.abort()
            self.overflowed = True

    def finish(self, last: bytes) -> None:
        """Hands the socket all but the backlog, before it is closed."""
        self.backlog.clear()
        self.send(last)
        if self._unsent and not self._transport.is_closing():
            self._socket.write(bytes(self._unsent))
        self._unsent.clear()

    def wake(self) -> None:
        """Takes the first step at once, so that a small backlog goes before a later command's reply."""
        if not self._pumping:
            self._pumping = True
            self.step()

    def step(self) -> None:
        if self._transport.is_closing():
            self.backlog.clear()
            self._unsent.clear()
        elif self._transport.get_write_buffer_size() > WINDOW_BYTES:
            # Polled, since the transport of a WebSocket tells only aiohttp when it has room again.
            asyncio.get_running_loop().call_later(self._retry_seconds, self._pump.add, self)
            self._retry_seconds = min(2 * self._retry_seconds, LAST_RETRY_SECONDS)
            return
        elif self._unsent:
            self._socket.write(bytes(self._unsent[:WINDOW_BYTES]))
            del self._unsent[:WINDOW_BYTES]
        else:
            self._slice_backlog()
            self.flush()
        self._retry_seconds = FIRST_RETRY_SECONDS
        self._pumping = bool(self._unsent or self.backlog)
        if self._pumping:
            self._pump.add(self)

    def _slice_backlog(self) -> None:
        topics = size = 0
        for pattern, packets in list(self.backlog.items()):
            for packet in packets:
                self.pending.append(packet)
                topics += 1
                size += len(packet)
                if topics >= SLICE_TOPICS or size >= WINDOW_BYTES:
                    return
            del self.backlog[pattern]


class Pump:
    """Serves outboxes in turn. However many there are, a game beside them waits for one turn at most."""

    def __init__(self) -> None:
        self._queue: deque[Outbox] = deque()
        self._running = False
        self._to_flush: set[Outbox] = set()

    def add(self, outbox: Outbox) -> None:
        self._queue.append(outbox)
        if not self._running:
            self._running = True
            asyncio.get_running_loop().call_soon(self._run)

    def _run(self) -> None:
        deadline = time.perf_counter() + TURN_SECONDS
        try:
            while self._queue and time.perf_counter() < deadline:
                self._queue.popleft().step()
        finally:
            self._running = bool(self._queue)
            if self._running:
                asyncio.get_running_loop().call_later(REST_SECONDS, self._run)

    def flush_soon(self, outbox: Outbox) -> None:
        if not self._to_flush:
            asyncio.get_running_loop().call_later(ACK_SECONDS, self._flush)
        self._to_flush.add(outbox)

    def _flush(self) -> None:
        outboxes, self._to_flush = self._to_flush, set()
        for outbox in outboxes:
            if outbox.pending:
                outbox.flush()
