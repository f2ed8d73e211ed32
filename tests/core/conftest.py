import pytest

from tests.support.decisions import Hall


@pytest.fixture
def hall():
    return Hall()
