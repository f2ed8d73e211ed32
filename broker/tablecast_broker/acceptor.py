"""A listening port that accepts many connections in each turn of the event loop.

uvloop's own server accepts one a turn. When everyone returns after a restart the turns are long, and the last
client would wait for minutes.
"""

import asyncio
import logging
import socket
import ssl
from collections.abc import Callable, Coroutine
from contextlib import suppress

ACCEPTS_A_TURN = 200
_BACKLOG = 65_535  # the system lowers it to its own limit
_PAUSE_SECONDS = 1.0

log = logging.getLogger(__package__)


class Acceptor:
    def __init__(
        self, protocol: Callable[[], asyncio.Protocol], tls: ssl.SSLContext | None, handshake_seconds: float
    ) -> None:
        self._protocol, self._tls, self._handshake_seconds = protocol, tls, handshake_seconds
        self._listeners: list[socket.socket] = []
        self._tasks: set[asyncio.Task[None]] = set()

    async def listen(self, host: str, port: int) -> int:
        """Listens on each address of `host`, and returns the port. Raises OSError if it cannot be had."""
        found = await asyncio.get_running_loop().getaddrinfo(
            host or None, port, type=socket.SOCK_STREAM, flags=socket.AI_PASSIVE
        )
        listeners: list[socket.socket] = []
        try:
            for family, _, _, _, (address, _, *scope) in dict.fromkeys(found):
                listeners.append(
                    socket.create_server((address, port, *scope), family=family, backlog=_BACKLOG)
                )
                port = listeners[-1].getsockname()[1]
        except OSError:
            for listener in listeners:
                listener.close()
            raise
        self._listeners += listeners
        for listener in listeners:
            listener.setblocking(False)
            self._start(self._accept(listener))
        return port

    async def close(self) -> None:
        """Frees the port. Connections that have their protocol stay open."""
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        while self._listeners:
            self._listeners.pop().close()

    def _start(self, work: Coroutine[None, None, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _accept(self, listener: socket.socket) -> None:
        while True:
            try:
                self._start(self._connect((await asyncio.get_running_loop().sock_accept(listener))[0]))
                for _ in range(ACCEPTS_A_TURN - 1):
                    self._start(self._connect(listener.accept()[0]))
            except (BlockingIOError, ConnectionError):
                pass
            except OSError as error:  # usually the limit on open files
                log.error("Cannot accept a connection: %s", error.strerror)
                await asyncio.sleep(_PAUSE_SECONDS)
            await asyncio.sleep(0)

    async def _connect(self, accepted: socket.socket) -> None:
        with suppress(OSError):  # the client has gone, or failed its TLS handshake
            accepted.setblocking(False)
            accepted.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
            await asyncio.get_running_loop().connect_accepted_socket(
                self._protocol,
                accepted,
                ssl=self._tls,
                ssl_handshake_timeout=self._handshake_seconds if self._tls else None,
            )
