"""The files that make Mosquitto a safe broker for one or more deployments of tablecast, each with its prefix.

Logins and roles are in the dynamic security plugin, which hosts write to while it runs. The rules for a
player's own topics are in an ACL file, because only there can a rule name the user (in Mosquitto 2.0).
"""

import base64
import hashlib
import secrets
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tablecast.link.external.link import PUBLIC_TOPICS
from tablecast.link.external.logins import CONTROL, PLAYER_ROLE, deployment_role, login_mark

HOST_USER = "tablecast.host"  # no session's id has a dot
HOST_ROLE = "tablecast.host"
ACL_FILE, LOGINS_FILE = "tablecast.acl", "logins.json"

_PLUGIN = "mosquitto_dynamic_security.so"
_LIBRARIES = ("usr/lib/*", "usr/lib", "usr/lib64", "usr/local/lib", "usr/local/lib64", "opt/homebrew/lib")
_SEND, _RECEIVE = "publishClientSend", "publishClientReceive"
_HASH_ROUNDS = 101  # Mosquitto's own; the password is random


@dataclass(frozen=True)
class Listeners:
    bind: str
    mqtt_port: int
    ws_port: int
    tls_cert: Path | None = None
    tls_key: Path | None = None


@dataclass(frozen=True)
class Deployment:
    prefix: str
    observers: bool = True

    @property
    def public_topics(self) -> list[str]:
        return [self.prefix + topic for topic in PUBLIC_TOPICS]

    def exposes(self, other: "Deployment") -> bool:
        """Whether the rules for this one's topics would also match topics that the other must hide."""
        hidden = ("rooms/", "sessions/") if other.observers else ("rooms/", "sessions/", "games/", "hosts/")
        return other.prefix.startswith(tuple(self.prefix + level for level in hidden))


def find_plugin(program: str | None) -> Path | None:
    """Beside the `mosquitto` program if it is a private install, else where packages put it."""
    private = Path(program).resolve().parent.parent.glob(f"lib/{_PLUGIN}") if program else ()
    packaged = (path for folder in _LIBRARIES for path in Path("/").glob(f"{folder}/{_PLUGIN}"))
    return next(iter([*private, *packaged]), None)


def configuration(folder: Path, listeners: Listeners, plugin: Path, as_root: bool, observers: bool) -> str:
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
        f"allow_anonymous {str(observers).lower()}",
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


def access_rules(deployments: Sequence[Deployment]) -> str:
    lines = ["# Written by `tablecast mosquitto-config`. Mosquitto checks these on every delivery."]
    for each in deployments:
        lines += [
            f"pattern write {each.prefix}sessions/%u/command",
            f"pattern read {each.prefix}sessions/%u/#",
        ]
    lines += [
        "",
        "# Only a pattern applies to everyone. Mosquitto warns that these have no %u, which is meant.",
    ]
    lines += [
        f"pattern read {topic}" for each in deployments if each.observers for topic in each.public_topics
    ]
    return "\n".join(lines) + "\n"


def logins(deployments: Sequence[Deployment], password: str, earlier: dict[str, Any]) -> dict[str, Any]:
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
    roles = _roles(deployments)
    role_of = {login_mark(each.prefix): deployment_role(each.prefix) for each in deployments}
    others = [
        _with_role(each, role_of) for each in earlier.get("clients", ()) if each["username"] != HOST_USER
    ]
    return earlier | {
        # The plugin's own default lets anyone receive everything. False leaves it to the ACL file.
        "defaultACLAccess": {
            "publishClientSend": False,
            "publishClientReceive": False,
            "subscribe": True,
            "unsubscribe": True,
        },
        "clients": [host, *others],
        "roles": [
            *({"rolename": name, "acls": rules} for name, rules in roles.items()),
            *(each for each in earlier.get("roles", ()) if each["rolename"] not in roles),
        ],
    }


def _roles(deployments: Sequence[Deployment]) -> dict[str, list[dict[str, Any]]]:
    private = {each: f"{each.prefix}sessions/#" for each in deployments}
    everything = [*private.values(), *(topic for each in deployments for topic in each.public_topics)]
    return {
        HOST_ROLE: _acls([_SEND, _RECEIVE], [*everything, f"{CONTROL}/#"], allow=True),
        # Else a player's commands, a room's key among them, would come back to it.
        PLAYER_ROLE: _acls(
            [_RECEIVE], [f"{each.prefix}sessions/+/command" for each in deployments], allow=False
        ),
        # A login is good for one deployment, although the ACL file's patterns apply to every user.
        **{
            deployment_role(own.prefix): _acls(
                [_RECEIVE], [] if own.observers else own.public_topics, allow=True
            )
            + _acls([_SEND, _RECEIVE], [private[each] for each in deployments if each != own], allow=False)
            for own in deployments
        },
    }


def _acls(kinds: Iterable[str], topics: Sequence[str], *, allow: bool) -> list[dict[str, Any]]:
    return [{"acltype": kind, "topic": topic, "allow": allow} for kind in kinds for topic in topics]


def _with_role(login: dict[str, Any], role_of: dict[str, str]) -> dict[str, Any]:
    """Gives a player's login the role of its deployment, which earlier releases did not."""
    role = role_of.get(login.get("textname", ""))
    if role is None:
        return login
    others = [each for each in login.get("roles", ()) if each["rolename"] != role]
    return login | {"roles": [*others, {"rolename": role}]}
