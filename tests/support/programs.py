"""Finds the real programs that tests run against."""

import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
TOOLS = ROOT / ".tools"


def missing(what, how):
    """Skips the test, or fails it in CI, where everything must be installed."""
    message = f"{what} is missing. To get it: {how}"
    if os.environ.get("CI"):
        pytest.fail(message, pytrace=False)
    pytest.skip(message)


def program(name, how):
    """The path of a program on PATH, in sbin, or in .tools/bin, where .ci/run puts conda-forge's."""
    places = os.pathsep.join([os.environ.get("PATH", ""), "/usr/sbin", str(TOOLS / "bin")])
    return shutil.which(name, path=places) or missing(name, how)
