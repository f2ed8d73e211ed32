"""The audit log: who did what, and when. An entry is in the same transaction as its command's effect."""

from collections.abc import Mapping

import orjson

from tablecast.core.operators.model import AuditEntry

SHELL = "shell.0"  # the sender of what is done on the host's command line; no client's id has a dot


def audit_entry(
    now: int, entropy: bytes, by: str, command: str, player: str | None, detail: Mapping[str, object]
) -> AuditEntry:
    facts = orjson.dumps({key: value for key, value in detail.items() if value})
    return AuditEntry(f"{now:011x}{entropy[:5].hex()}", command == "REPORT", by, player, now, command, facts)
