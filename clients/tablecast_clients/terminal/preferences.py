"""What this device remembers for one player: whom they have muted, and their last score sheet."""

import json
from pathlib import Path
from typing import Any

from tablecast_clients.terminal.identity import write_private


class Preferences:
    """Kept beside the player's identity. An observer has no file, and so keeps nothing."""

    def __init__(self, identity_file: Path | None) -> None:
        self.file = identity_file and identity_file.with_name(f"{identity_file.stem}.preferences")
        self.muted: dict[str, str] = {}  # names by playerID
        self.sheet: dict[str, Any] | None = None  # `game`, `options` and `guests`
        if self.file and self.file.exists():
            try:
                kept = json.loads(self.file.read_bytes())
                self.muted, self.sheet = dict(kept["muted"]), kept["sheet"]
            except (ValueError, KeyError, TypeError):
                raise ValueError(f"{self.file} is damaged. Delete it: it holds only preferences.") from None

    def save(self) -> None:
        if self.file:
            write_private(self.file, {"muted": self.muted, "sheet": self.sheet})
