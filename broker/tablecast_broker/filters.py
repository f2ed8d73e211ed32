"""Topic filters and a subscription's options."""

import re

# The options byte of MQTT 5. Older versions leave all of these at 0.
NO_LOCAL = 0x04
RETAIN_AS_PUBLISHED = 0x08
RETAINED_IF_NEW = 0x10
RETAINED_NEVER = 0x20

# Far beyond any topic of the host. Without them one filter could cost megabytes of trie.
MAX_FILTER_BYTES = 256
MAX_FILTER_LEVELS = 32

WILDCARDS = ("+", "#")

_VALID = re.compile(r"(?:(?:\+|[^/+#\0]*)/)*(?:\+|#|[^/+#\0]*)")


def is_valid(pattern: str) -> bool:
    return bool(pattern and _VALID.fullmatch(pattern))


def is_too_long(pattern: str) -> bool:
    return len(pattern.encode()) > MAX_FILTER_BYTES or pattern.count("/") >= MAX_FILTER_LEVELS


def matches(wanted: list[str], topic: str) -> bool:
    """Whether the filter with these levels matches the topic."""
    if topic.startswith("$") and wanted[0] in WILDCARDS:
        return False
    levels = topic.split("/")
    for depth, level in enumerate(wanted):
        if level == "#":
            return True
        if depth == len(levels) or level not in ("+", levels[depth]):
            return False
    return len(wanted) == len(levels)
