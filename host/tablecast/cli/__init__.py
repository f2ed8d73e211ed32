"""The `tablecast` command."""

import sys


def main() -> None:
    try:
        from tablecast.cli.app import run  # here, so that Ctrl-C during the imports is quiet too

        run()
    except KeyboardInterrupt:
        sys.exit(130)
