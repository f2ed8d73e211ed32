"""Who may log in: an id and the salted hash of its secret."""

import hashlib
import hmac
import ipaddress
import re
import secrets
import time
from enum import Enum

from tablecast import clock
from tablecast.core.throttle import Throttle
from tablecast.store.interface import Store, Unavailable

SESSION_ID = re.compile(r"[A-Za-z0-9_-]{1,64}")
MIN_SECRET_BYTES = 16


class Admission(Enum):
    REGISTERED = "The session is registered."
    KNOWN = "The session was already registered."
    BAD_ID = "An id is 1 to 64 of A-Z, a-z, 0-9, _ and -."
    SHORT_SECRET = f"A secret has at least {MIN_SECRET_BYTES} bytes."
    TAKEN = "That id is registered with another secret."
    CLOSED = "Registration is closed. Ask the host's operator for an id and a secret."
    RATE_LIMITED = "Your address has reached the limit of new sessions a minute."
    UNAVAILABLE = "The store is unavailable. Try again."


def hash_secret(secret: bytes, salt: bytes | None = None) -> str:
    """A secret is long and random, so a slow hash would add nothing but a way to load the host."""
    salt = salt or secrets.token_bytes(16)
    return f"sha256${salt.hex()}${hashlib.sha256(salt + secret).hexdigest()}"


def _matches(secret: bytes, stored: str) -> bool:
    return hmac.compare_digest(hash_secret(secret, bytes.fromhex(stored.split("$")[1])), stored)


class Accounts:
    def __init__(self, store: Store, *, open_registration: bool, per_minute: int) -> None:
        self._store = store
        self._open = open_registration
        self._throttle = Throttle(per_minute / 60, per_minute)

    async def admit(self, session_id: str, secret: bytes, address: str) -> Admission:
        """Checks a login, and registers an id that is new."""
        if not SESSION_ID.fullmatch(session_id):
            return Admission.BAD_ID
        if len(secret) < MIN_SECRET_BYTES:
            return Admission.SHORT_SECRET
        try:
            stored = await self._store.secret_hash(session_id)
            if stored is None:
                if not self._open:
                    return Admission.CLOSED
                if not (is_loopback(address) or self._throttle.allows(address, time.monotonic())):
                    return Admission.RATE_LIMITED
                if await self._store.add_account(session_id, hash_secret(secret), clock.now()):
                    return Admission.REGISTERED
                stored = await self._store.secret_hash(session_id)  # another connection was quicker
        except Unavailable:
            return Admission.UNAVAILABLE
        return Admission.KNOWN if stored and _matches(secret, stored) else Admission.TAKEN


def is_loopback(address: str) -> bool:
    try:
        parsed = ipaddress.ip_address(address)
    except ValueError:
        return False
    return (getattr(parsed, "ipv4_mapped", None) or parsed).is_loopback
