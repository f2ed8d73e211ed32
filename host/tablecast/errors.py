"""The errors that an operator can mend."""

import errno


class UserError(Exception):
    """The command line prints it as one line and exits with 1."""


def cannot_listen(bind: str, port: int, flag: str, error: OSError) -> UserError:
    if error.errno == errno.EADDRINUSE:
        return UserError(f"Port {port} is in use. Stop what is using it, or choose another with {flag}.")
    return UserError(
        f"Cannot listen on {bind} port {port}: {error.strerror or error}. See --bind and {flag}."
    )
