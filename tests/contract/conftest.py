"""These tests use only the wire contract, so they run on every set-up."""

import pytest

from tests.support.player import Guests


@pytest.fixture(params=["embedded"])
def stack(request):
    """A running Server. Tests share it, and only test_house.py sits at its house table."""
    return request.getfixturevalue({"embedded": "server"}[request.param])


@pytest.fixture
def guests(stack):
    with Guests(stack) as guests:
        yield guests
