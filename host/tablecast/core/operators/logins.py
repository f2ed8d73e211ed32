"""Ids, secrets and login links."""

import hashlib
import hmac
import re
from urllib.parse import urlencode

SESSION_ID = re.compile(r"[A-Za-z0-9_-]{1,64}")
MIN_SECRET_BYTES = 16

_ALIAS = re.compile(r"erased-[0-9a-f]{12}")


def salted_hash(secret: bytes, salt: bytes) -> str:
    """A secret is long and random, so a slow hash would add nothing but a way to load the host."""
    return f"sha256${salt.hex()}${hashlib.sha256(salt + secret).hexdigest()}"


def secret_matches(secret: bytes, stored: str) -> bool:
    return hmac.compare_digest(salted_hash(secret, bytes.fromhex(stored.split("$")[1])), stored)


def new_alias(entropy: bytes) -> str:
    """The playerID of an erased player. Nobody can register it."""
    return f"erased-{entropy[:6].hex()}"


def is_alias(player_id: str) -> bool:
    return _ALIAS.fullmatch(player_id) is not None


def login_path(player_id: str, secret: str) -> str:
    """It follows the pages' address. The login is in the fragment, which a browser never sends."""
    return f"/#{urlencode({'id': player_id, 'secret': secret})}"
