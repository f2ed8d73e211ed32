"""The access rules: who may read a topic, and who may write one. No other module decides that.

Each topic has an owner: the session that it is under, or PUBLIC. A client reads the topics of the owners in
`readable_owners`, live and retained alike. An observer's username is the empty string.
"""

Owner = str | None

PUBLIC: Owner = None
_NOBODY = "/"  # owns `sessions//…`, which would otherwise be every observer's
_PRIVATE = "sessions"


def owner_of(topic: str) -> Owner:
    first, slash, rest = topic.partition("/")
    if first != _PRIVATE or not slash:
        return PUBLIC
    return rest.partition("/")[0] or _NOBODY


def readable_owners(username: str) -> tuple[Owner, ...]:
    return PUBLIC, username


def command_topic(username: str) -> str | None:
    """The one topic to which a client may publish."""
    return f"{_PRIVATE}/{username}/command" if username else None
