"""Who reads and who writes a topic. An observer's username is the empty string."""

PRIVATE = "sessions"
NOBODY = "/"  # not a level, so it never equals the id in a topic


def command_topic(username: str) -> str | None:
    """The one topic to which a client may publish."""
    return f"{PRIVATE}/{username}/command" if username else None


def sole_reader(topic: str) -> str | None:
    """The only username that may read a topic, or None if it is public."""
    first, slash, rest = topic.partition("/")
    if first != PRIVATE or not slash:
        return None
    return rest.partition("/")[0] or NOBODY


def may_read(username: str, topic: str) -> bool:
    return sole_reader(topic) in (None, username)
