import contextlib
import secrets

import pytest

from tablecast_clients import Client


@pytest.fixture
def connect():
    """Connects players with fresh ids, or an observer for `session=None`, and closes them after the test."""
    with contextlib.ExitStack() as stack:

        def open_client(address, session="", *secret, **options):
            session = f"p-{secrets.token_hex(6)}" if session == "" else session
            return stack.enter_context(Client(address, session, *secret, **options))

        yield open_client
