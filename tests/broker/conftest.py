import logging

import pytest

from tests.broker.rig import Rig


@pytest.fixture
def start(caplog):
    """Starts brokers. A test fails if one of them logs an error or leaves one to its event loop."""
    rigs = []

    def start(**options):
        rigs.append(Rig(**options))
        return rigs[-1]

    yield start
    for rig in rigs:
        rig.end()
    records = caplog.get_records("call") + caplog.records
    assert [record.getMessage() for record in records if record.levelno >= logging.ERROR] == []
    assert [error for rig in rigs for error in rig.errors] == []


@pytest.fixture(params=["tcp-uvloop", "websocket-uvloop", "tcp-asyncio", "websocket-asyncio"])
def way(request):
    """Each transport on each event loop, as options for `start`."""
    transport, loop = request.param.split("-")
    return {"websocket": transport == "websocket", "loop": loop}


@pytest.fixture
def rig(start):
    return start()


@pytest.fixture
def any_rig(start, way):
    return start(**way)


@pytest.fixture(params=[3, 4, 5], ids=["3.1", "3.1.1", "5"])
def version(request):
    return request.param
