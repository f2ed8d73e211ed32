import pytest

from tests.core.games import Ballot, Race, Relay
from tests.support.decisions import Hall


@pytest.fixture
def hall():
    return Hall(Race, Relay, Ballot)
