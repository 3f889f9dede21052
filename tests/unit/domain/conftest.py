import pytest

from tests.unit.domain.desk import Desk


@pytest.fixture
def desk():
    """Whatever a test does with it, the record must give the same kinds and lessons afresh."""
    desk = Desk()
    yield desk
    desk.check()
