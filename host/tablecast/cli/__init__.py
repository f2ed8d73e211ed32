"""The `tablecast` command."""

import io
import sys


def main() -> None:
    if isinstance(
        sys.stdout, io.TextIOWrapper
    ):  # a name that the terminal cannot show must not end a command
        sys.stdout.reconfigure(errors="replace")
    try:
        from tablecast.cli.app import run  # here, so that Ctrl-C during the imports is quiet too

        run()
    except KeyboardInterrupt:
        sys.exit(130)
