"""One MQTT connection, from CONNECT until it is lost. It never reconnects.

paho-mqtt opens it and makes its subscriptions. The event loop drives paho in place of its thread, so nothing
is written unless `guard` has just allowed it.

Messages bypass paho, which would spend system calls and several objects on each. At QoS 0 they need none of
its state, so they are sent and read here, many to a call. paho cannot see that traffic, so the keep-alive is
here too.
"""

import asyncio
import contextlib
import io
import logging
import re
import secrets
import socket
import ssl
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Self, TypeVar

import paho.mqtt.client as mqtt
from paho.mqtt.enums import CallbackAPIVersion
from paho.mqtt.reasoncodes import ReasonCode
from paho.mqtt.subscribeoptions import SubscribeOptions

from tablecast.core.topics.names import Publication
from tablecast.link.external.address import BrokerAddress
from tablecast.link.interface import BrokerUnavailable
from tablecast.store.interface import LeaseLost
from tablecast_broker import encoding
from tablecast_broker.framing import Framer, body_start

T = TypeVar("T")

PATIENCE_SECONDS = 10.0  # of silence from the broker
_KEEPALIVE_SECONDS = 5
_PING_SECONDS = 2
_SLICE, _READ_BYTES = 500, 65_536  # messages written, and bytes read, before the loop gets a turn
_MAX_PACKET_BYTES = 2**28
_PINGREQ, _PINGRESP = b"\xc0\0", b"\xd0\0"
_PUBLISH, _RETAINED_PUBLISH = 0x30, 0x31  # a packet's first byte, at QoS 0
_WOULD_BLOCK = (BlockingIOError, ssl.SSLWantReadError, ssl.SSLWantWriteError)
_TOPIC = re.compile(r"[^+#\x00-\x1f\x7f-\x9f\ud800-\udfff]{1,16000}")  # MQTT allows 65,535 bytes

log = logging.getLogger(__name__)


class LoginRefused(BrokerUnavailable):
    """The broker answered, but refuses this login or is not trusted."""


class _Paho(mqtt.Client):
    """Reads the packets that it is given, and never the socket."""

    def read_packet(self, packet: bytes) -> None:
        self._packet = io.BytesIO(packet)
        self.loop_read()

    def _sock_recv(self, bufsize: int) -> bytes:
        if data := self._packet.read(bufsize):
            return data
        raise BlockingIOError


class Connection:
    """Every wait raises BrokerUnavailable if the connection ends first."""

    def __init__(
        self,
        address: BrokerAddress,
        *,
        client_id: str | None = None,
        will: Publication | None = None,
        guard: Callable[[], None] = lambda: None,
        version5: bool = True,
    ) -> None:
        self.on_message: Callable[[str, bytes, bool], None] = lambda topic, payload, retain: None
        self._address, self._guard, self._version5 = address, guard, version5
        self._loop = asyncio.get_running_loop()
        self._ended: asyncio.Future[str] = self._loop.create_future()
        self._accepted: asyncio.Future[ReasonCode] = self._loop.create_future()
        self._answers: dict[int, asyncio.Future[list[ReasonCode]]] = {}
        self._unsent: deque[Publication] = deque()
        self._encoded = b""  # the rest of the slice of publications that is being sent
        self._socket: socket.socket | None = None
        self._descriptor = -1
        self._awaits_writable = False
        self._framer = Framer(_MAX_PACKET_BYTES, expects_connect=False)
        self._heard = 0  # messages
        self._pings_unanswered = 0  # by any byte
        self._ping_due = False
        self.max_packet_bytes = _MAX_PACKET_BYTES  # a broker tells its own only in version 5

        self._paho = paho = _Paho(
            CallbackAPIVersion.VERSION2,
            client_id or f"tablecast{secrets.token_hex(7)}",
            protocol=mqtt.MQTTv5 if version5 else mqtt.MQTTv311,
            reconnect_on_failure=False,
        )
        paho.connect_timeout = 3
        if tls := address.tls():
            paho.tls_set_context(tls)
        if address.username is not None:
            paho.username_pw_set(address.username, address.password)
        if will is not None:
            paho.will_set(will[0], will[1], retain=will[2])
        # With this set, paho queues packets and never writes by itself.
        paho.on_socket_register_write = lambda *_: None
        paho.on_connect = lambda _c, _u, _flags, reason, properties: self._connected(reason, properties)
        paho.on_disconnect = lambda _c, _u, flags, reason, _p: self.abort(
            f"the broker said: {reason}" if flags.is_disconnect_packet_from_server else "the connection ended"
        )
        paho.on_socket_close = lambda *_: self._unwatch()
        paho.on_subscribe = paho.on_unsubscribe = lambda _c, _u, mid, codes, _p: self._answered(mid, codes)
        paho.on_message = lambda _c, _u, it: self._received(it.topic, bytes(it.payload), it.retain)

    async def __aenter__(self) -> Self:
        return await self.open()

    async def __aexit__(self, *_: object) -> None:
        self.leave()

    @property
    def alive(self) -> bool:
        return self._socket is not None

    async def open(self) -> Self:
        try:
            await asyncio.to_thread(
                self._paho.connect, self._address.host, self._address.port, _KEEPALIVE_SECONDS
            )
        except OSError as error:
            if isinstance(error, ssl.SSLCertVerificationError):
                raise LoginRefused(f"its certificate is not trusted ({error.verify_message})") from error
            raise BrokerUnavailable(error.strerror or str(error)) from error
        connected = self._paho.socket()
        assert isinstance(connected, socket.socket)
        connected.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        self._socket, self._descriptor = connected, connected.fileno()
        try:
            self._loop.add_reader(self._descriptor, self._read)
            self._loop.call_later(_PING_SECONDS, self._keep_alive)
            self._write()
            if (reason := await self.wait(self._accepted)).is_failure:
                busy = reason in ("Server unavailable", "Server busy")
                raise (BrokerUnavailable if busy else LoginRefused)(f"it refuses the login ({reason})")
        except BaseException:
            self.abort("it was not opened")
            raise
        return self

    def publish(self, publications: Iterable[Publication]) -> None:
        """At QoS 0, in order."""
        if self.alive:
            self._unsent.extend(publications)
            if not self._awaits_writable:
                self._write()

    async def subscribe(self, filters: Iterable[str], *, retained: bool = True) -> bool:
        """Whether all were granted. Only version 5 can do without the retained messages."""
        options: Any = SubscribeOptions(retainHandling=0 if retained else 2) if self._version5 else 0
        codes = await self._ask(self._paho.subscribe([(each, options) for each in filters])[1])
        return not any(code.is_failure for code in codes)

    async def unsubscribe(self, filters: Iterable[str]) -> None:
        await self._ask(self._paho.unsubscribe(list(filters))[1])

    async def round_trip(self) -> None:
        """Returns once the broker has read all that was published before."""
        while self._unsent and self.alive:  # noqa: ASYNC110 - rare and short, so not worth an event
            await asyncio.sleep(0.01)
        await self.unsubscribe([f"{self._address.prefix}hosts"])

    async def wait(self, future: asyncio.Future[T]) -> T:
        """Waits for the future for as long as messages keep coming."""
        awaited: list[asyncio.Future[Any]] = [future, self._ended]
        while not future.done():
            if self._ended.done():
                raise BrokerUnavailable(self._ended.result())
            heard = self._heard
            done, _ = await asyncio.wait(awaited, timeout=PATIENCE_SECONDS, return_when="FIRST_COMPLETED")
            if not done and heard == self._heard:
                self.abort("it does not answer")
        return future.result()

    async def ended(self) -> str:
        """Returns the cause."""
        return await asyncio.shield(self._ended)

    @contextlib.contextmanager
    def reading_paused(self, seconds: float) -> Iterator[None]:
        """Leaves what arrives in the socket until the block ends, or for that long."""

        def resume() -> None:
            timer.cancel()
            if self.alive:
                self._loop.add_reader(self._descriptor, self._read)

        if self.alive:
            self._loop.remove_reader(self._descriptor)
        timer = self._loop.call_later(seconds, resume)
        try:
            yield
        finally:
            resume()
            self._read()  # at once, or a block that follows could keep it waiting again

    def leave(self) -> None:
        """Sends DISCONNECT, so that the Will is dropped."""
        if self.alive:
            self._paho.disconnect()
            self._write()
        self.abort("it was closed")

    def abort(self, cause: str) -> None:
        """Closes at once, and drops what is unsent."""
        connected = self._socket
        self._unwatch()
        self._unsent.clear()
        self._encoded = b""
        if connected is not None:
            connected.close()
        if not self._ended.done():
            self._ended.set_result(cause)

    def _unwatch(self) -> None:
        if self._socket is not None:
            self._socket = None
            self._loop.remove_reader(self._descriptor)
            self._loop.remove_writer(self._descriptor)

    async def _ask(self, mid: int | None) -> list[ReasonCode]:
        key = mid or 0
        answer: asyncio.Future[list[ReasonCode]] = self._loop.create_future()
        self._answers[key] = answer
        try:
            self._write()
            return await self.wait(answer)
        finally:
            self._answers.pop(key, None)

    def _keep_alive(self) -> None:
        """It counts pings and not seconds, so a pause of this process is not taken for the broker's."""
        if self._pings_unanswered * _PING_SECONDS >= PATIENCE_SECONDS:
            self.abort("it does not answer")
        elif self.alive:
            self._pings_unanswered += 1
            self._ping_due = True
            self._write()
            self._loop.call_later(_PING_SECONDS, self._keep_alive)

    def _read(self) -> None:
        if self._socket is None:
            return
        try:
            data = self._socket.recv(_READ_BYTES)
        except _WOULD_BLOCK:
            return
        except OSError:
            data = b""
        if not data:
            self.abort("the connection ended")
            return
        self._pings_unanswered = 0
        self._framer.feed(data)
        try:
            while self.alive and (packet := self._framer.take()):
                self._handle(packet)
        except Exception:  # paho's parser raises all kinds
            self.abort("it sent something that is not MQTT")
        if isinstance(self._socket, ssl.SSLSocket) and self._socket.pending():  # the loop cannot see these
            self._loop.call_soon(self._read)
        if self._paho.want_write() and not self._awaits_writable:
            self._write()

    def _handle(self, packet: bytes) -> None:
        if packet[0] in (_PUBLISH, _RETAINED_PUBLISH) and not self._version5:
            topic = body_start(packet) + 2
            payload = topic + int.from_bytes(packet[topic - 2 : topic])
            self._received(packet[topic:payload].decode(), packet[payload:], packet[0] == _RETAINED_PUBLISH)
        elif packet != _PINGRESP:
            self._paho.read_packet(packet)

    def _write(self) -> None:
        if self._socket is None:
            return
        if not (self._encoded or self._paho.want_write()):
            count = min(_SLICE, len(self._unsent))
            packets = [self._encode(*self._unsent.popleft()) for _ in range(count)]
            self._encoded, self._ping_due = b"".join([*packets, _PINGREQ * self._ping_due]), False
        try:
            self._guard()
            if self._encoded:
                self._encoded = self._encoded[self._socket.send(self._encoded) :]
        except LeaseLost:
            self.abort("this host has lost its lease")
        except _WOULD_BLOCK:
            pass
        except OSError:
            self.abort("the connection ended")
        if self.alive and not self._encoded and self._paho.want_write():
            self._paho.loop_write()
        more = bool(self._encoded or self._unsent) or self._paho.want_write()
        if self.alive and more != self._awaits_writable:
            self._awaits_writable = more
            if more:
                self._loop.add_writer(self._descriptor, self._write)
            else:
                self._loop.remove_writer(self._descriptor)

    def _encode(self, topic: str, payload: bytes, retain: bool) -> bytes:
        """Leaves out a message for which the broker would end the connection, again at every resync."""
        if not _TOPIC.fullmatch(topic):
            cause = "it is not a valid topic name"
        else:
            packet = encoding.publish(encoding.encode_topic(topic), payload, self._version5, retain)
            if len(packet) <= self.max_packet_bytes:
                return packet
            cause = f"the broker's limit for a packet is {self.max_packet_bytes} bytes"
        log.error("A topic cannot be published", extra={"topic": topic, "cause": cause})
        return b""

    def _connected(self, reason: ReasonCode, properties: object) -> None:
        self.max_packet_bytes = getattr(properties, "MaximumPacketSize", self.max_packet_bytes)
        if not self._accepted.done():
            self._accepted.set_result(reason)

    def _answered(self, mid: int, codes: list[ReasonCode]) -> None:
        if answer := self._answers.pop(mid, None):
            answer.set_result(codes)

    def _received(self, topic: str, payload: bytes, retain: bool) -> None:
        self._heard += 1
        try:
            self.on_message(topic, payload, retain)
        except Exception:  # it must not cost the connection
            log.exception("A message could not be handled")
