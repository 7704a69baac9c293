import pytest

from mdbench.core.settings import Settings, using
from tests.prediction.tiny import Backwards


@pytest.fixture
def in_this_process():
    """So that the model can show what it saw."""
    Backwards.views.clear()
    with using(Settings(debug=True)):
        yield
