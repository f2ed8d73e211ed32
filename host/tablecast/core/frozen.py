"""`dataclasses.replace` at a fifth of its cost, for classes with no slots and no `__post_init__`."""

from typing import TYPE_CHECKING

__all__ = ["replace"]

if TYPE_CHECKING:
    from dataclasses import replace  # for which mypy checks the fields
else:

    def replace(original, /, **changes):
        copy = object.__new__(type(original))
        object.__setattr__(copy, "__dict__", original.__dict__ | changes)
        return copy
