"""My id and secret, in a file that only I can read."""

import json
import os
import re
import secrets
import tempfile
from dataclasses import dataclass
from pathlib import Path

from tablecast_clients.address import split


@dataclass(frozen=True)
class Identity:
    session: str
    secret: str


def default_file(address: str) -> Path:
    """One file for each host, so that no host learns the secret that another knows me by."""
    host = str(split(address).hostname)
    name = "localhost" if host in ("127.0.0.1", "::1") else re.sub(r"[^\w.-]", "_", host)
    folder = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
    return folder / "tablecast" / f"{name}.json"


def load(file: Path) -> Identity:
    """Reads the file, after making it if there is none."""
    if not file.exists():
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile("w", dir=file.parent, delete=False) as draft:  # mode 600
            json.dump({"id": f"player-{secrets.token_hex(4)}", "secret": secrets.token_urlsafe(24)}, draft)
        Path(draft.name).replace(file)
    try:
        login = json.loads(file.read_bytes())
    except ValueError:
        login = None
    match login:
        case {"id": str(session), "secret": str(secret)}:
            if file.stat().st_mode & 0o077:
                file.chmod(0o600)
            return Identity(session, secret)
    raise ValueError(f'{file} should hold {{"id": "...", "secret": "..."}}.')
