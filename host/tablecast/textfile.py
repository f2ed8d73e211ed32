"""Reads text as editors save it."""

import codecs
from pathlib import Path

from tablecast.errors import UserError


def read_text(path: Path) -> str:
    try:
        return decode(path.read_bytes(), str(path))
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from error


def decode(data: bytes, origin: str) -> str:
    """UTF-8, or the UTF-16 that PowerShell writes, with any byte-order mark and line ends."""
    encoding = "utf-16" if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig"
    try:
        return data.decode(encoding).replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise UserError(f"{origin}, line {line}, is not UTF-8. Save the file as UTF-8.") from error
