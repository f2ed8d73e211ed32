"""A plain table whose cells are text, never markup."""

from collections.abc import Sequence
from typing import Any

from rich.table import Table
from rich.text import Text


def table(rows: Sequence[Sequence[Any]], *headings: str) -> Table:
    drawn = Table(*headings, box=None, show_header=bool(headings), header_style="dim", pad_edge=False)
    for row in rows:
        drawn.add_row(*(cell if isinstance(cell, Text) else Text(str(cell)) for cell in row))
    return drawn
