"""Words that the built-in games' views share."""

TIMEOUTS = "With a turn limit, a game is abandoned once every person in it has timed out five times in a row."


def counted(count: int, thing: str) -> str:
    return f"{count} {thing}" if count == 1 else f"{count} {thing}s"
