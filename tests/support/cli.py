"""Runs the `tablecast` command as its user does."""

import os
import subprocess
import sys


def tablecast(*arguments, env=None, **options):
    environment = {key: value for key, value in os.environ.items() if not key.startswith("TABLECAST_")}
    return subprocess.run(
        [sys.executable, "-m", "tablecast", *map(str, arguments)],
        env=environment | (env or {}),
        capture_output=True,
        text=True,
        timeout=90,
        **options,
    )


def output(*arguments, **options):
    result = tablecast(*arguments, **options)
    assert result.returncode == 0, result.stderr
    return result.stdout


def complaint(*arguments, **options):
    """The one line of a run that must fail."""
    result = tablecast(*arguments, **options)
    assert result.returncode != 0, result.stdout
    (line,) = result.stderr.splitlines()
    return line
