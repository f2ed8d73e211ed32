"""The files that make Mosquitto a safe broker for tablecast.

Logins live in the dynamic security plugin, which hosts write to while it runs. What a player may read and
write is in an ACL file, because only there can a rule name the user (in Mosquitto 2.0).
"""

import base64
import hashlib
import secrets
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tablecast.link.external.link import PUBLIC_TOPICS
from tablecast.link.external.logins import CONTROL, PLAYER_ROLE

HOST_USER = "tablecast.host"  # no session's id has a dot
HOST_ROLE = "tablecast.host"
ACL_FILE, LOGINS_FILE = "tablecast.acl", "logins.json"

_PLUGIN = "mosquitto_dynamic_security.so"
_LIBRARIES = ("usr/lib/*", "usr/lib", "usr/lib64", "usr/local/lib", "usr/local/lib64", "opt/homebrew/lib")
_HASH_ROUNDS = 101  # Mosquitto's own; the password is random


@dataclass(frozen=True)
class Listeners:
    bind: str
    mqtt_port: int
    ws_port: int
    tls_cert: Path | None = None
    tls_key: Path | None = None


def find_plugin(program: str | None) -> Path | None:
    """Beside the `mosquitto` program if it is a private install, else where packages put it."""
    private = Path(program).resolve().parent.parent.glob(f"lib/{_PLUGIN}") if program else ()
    packaged = (path for folder in _LIBRARIES for path in Path("/").glob(f"{folder}/{_PLUGIN}"))
    return next(iter([*private, *packaged]), None)


def configuration(folder: Path, listeners: Listeners, plugin: Path, as_root: bool) -> str:
    tls = [f"certfile {listeners.tls_cert}", f"keyfile {listeners.tls_key or listeners.tls_cert}"]
    each = tls if listeners.tls_cert else []
    # Without this, a WebSocket listener ignores an IPv4 address and binds every interface.
    domain = [] if ":" in listeners.bind else ["socket_domain ipv4"]
    lines = [
        "# Written by `tablecast mosquitto-config`.",
        *(["user root"] if as_root else []),
        "",
        f"listener {listeners.mqtt_port} {listeners.bind}",
        *each,
        "",
        f"listener {listeners.ws_port} {listeners.bind}",
        "protocol websockets",
        *domain,
        *each,
        "",
        "# Observers have no login. The ACL file gives them the public topics and nothing else.",
        "allow_anonymous true",
        f"acl_file {folder / ACL_FILE}",
        f"plugin {plugin}",
        f"plugin_opt_config_file {folder / LOGINS_FILE}",
        "",
        "# The active host fills the retained topics again, so no hand needs to reach this disk.",
        "persistence false",
        "persistent_client_expiration 1d",
        "",
        "# A subscriber gets no more retained topics than fit in its queue.",
        "max_queued_messages 2000000",
        "max_packet_size 1048576",
        "set_tcp_nodelay true",
    ]
    return "\n".join(lines) + "\n"


def access_rules(prefix: str) -> str:
    lines = [
        "# Written by `tablecast mosquitto-config`. Mosquitto checks these on every delivery.",
        f"pattern write {prefix}sessions/%u/command",
        f"pattern read {prefix}sessions/%u/#",
        "",
        "# Only a pattern applies to everyone. Mosquitto warns that these have no %u, which is meant.",
        *(f"pattern read {prefix}{topic}" for topic in PUBLIC_TOPICS),
    ]
    return "\n".join(lines) + "\n"


def logins(prefix: str, password: str, earlier: dict[str, Any]) -> dict[str, Any]:
    """The plugin's file, with the hosts' login. The other logins of an `earlier` one are kept."""
    salt = secrets.token_bytes(12)
    hashed = hashlib.pbkdf2_hmac("sha512", password.encode(), salt, _HASH_ROUNDS)
    host = {
        "username": HOST_USER,
        "password": base64.b64encode(hashed).decode(),
        "salt": base64.b64encode(salt).decode(),
        "iterations": _HASH_ROUNDS,
        "roles": [{"rolename": HOST_ROLE}],
    }
    topics = [*(prefix + topic for topic in ("sessions/#", *PUBLIC_TOPICS)), f"{CONTROL}/#"]
    acls = [
        {"acltype": kind, "topic": topic, "allow": True}
        for kind in ("publishClientSend", "publishClientReceive")
        for topic in topics
    ]
    # Else a player's commands, a room's key among them, would come back to it.
    no_echo = {"acltype": "publishClientReceive", "topic": f"{prefix}sessions/+/command", "allow": False}
    roles = {HOST_ROLE: acls, PLAYER_ROLE: [no_echo]}
    return earlier | {
        # The plugin's own default lets anyone receive everything. False leaves it to the ACL file.
        "defaultACLAccess": {
            "publishClientSend": False,
            "publishClientReceive": False,
            "subscribe": True,
            "unsubscribe": True,
        },
        "clients": [host, *(each for each in earlier.get("clients", ()) if each["username"] != HOST_USER)],
        "roles": [
            *({"rolename": name, "acls": rules} for name, rules in roles.items()),
            *(each for each in earlier.get("roles", ()) if each["rolename"] not in roles),
        ],
    }
