"""Tables, times and remarks, as the commands print them."""

import sys
from collections.abc import Sequence
from datetime import datetime

from rich.cells import cell_len


def remark(text: str) -> None:
    """On standard error, so that a script reads only the result."""
    print(printable(text), file=sys.stderr)


def printable(text: str) -> str:
    """Players' text must not steer the terminal."""
    return "".join(each if each.isprintable() or each == "\u200d" else " " for each in text)


def local_time(at: int | None) -> str:
    return "" if at is None else f"{datetime.fromtimestamp(at / 1000):%Y-%m-%d %H:%M}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def print_table(columns: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """A line for each row. rich's own tables take a minute for 100,000."""
    if not rows:
        print("There are none.")
        return
    lines = [columns, *([*map(printable, row)] for row in rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        cells = (cell + " " * (width - cell_len(cell)) for cell, width in zip(line, widths, strict=True))
        print("  ".join(cells).rstrip())
