import pytest

from tests.support.mongo import mongo  # noqa: F401
from tests.support.mosquitto import Mosquitto


@pytest.fixture
def broker(tmp_path):
    with Mosquitto(tmp_path / "broker") as mosquitto:
        yield mosquitto
