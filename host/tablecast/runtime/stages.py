"""Work in stages, so that several pieces of it can advance abreast.

Each stage then finds its code in the processor's caches. Nothing else runs between two stages.
"""

from collections.abc import Iterator
from itertools import zip_longest

Stages = Iterator[None]  # a generator that yields where a stage ends


def run_abreast(*works: Stages) -> None:
    """Runs the first stage of each, then the second of each, and so on to the end."""
    for _ in zip_longest(*works):
        pass
