"""My id and secret: in a file that only I can read, or in a login link."""

import json
import os
import re
import secrets
import tempfile
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import parse_qs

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


def from_link(link: str) -> Identity | None:
    """The login in a link such as `http://HOST:8080/#id=ann&secret=…`; None if the text is no such link."""
    fragment = link.strip().partition("#")[2]
    if "://" not in link or not fragment:
        return None
    match parse_qs(fragment):
        case {"id": [session], "secret": [secret]} if len(secret.encode()) >= 16:
            return Identity(session, secret)
    raise ValueError(
        "That login link is cut off. Copy all of it, and put it in quotes: a shell stops at its &."
    )


def load(file: Path) -> Identity:
    """Reads the file, after making it if there is none."""
    if not file.exists():
        keep(file, Identity(f"player-{secrets.token_hex(4)}", secrets.token_urlsafe(24)))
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


def keep(file: Path, identity: Identity) -> Path | None:
    """Saves a login. If the file had another player's, that moves to a file of its own, which is returned."""
    aside = None
    if file.exists() and (before := load(file)).session != identity.session:
        aside = file.with_name(f"{file.stem}.{re.sub(r'[^A-Za-z0-9_-]', '_', before.session)}{file.suffix}")
        file.replace(aside)
    write_private(file, {"id": identity.session, "secret": identity.secret})
    return aside


def write_private(file: Path, value: object) -> None:
    """Replaces the file by this JSON, in one step."""
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile("w", dir=file.parent, delete=False) as draft:  # mode 600
        json.dump(value, draft)
    Path(draft.name).replace(file)
