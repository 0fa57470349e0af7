import pytest
from support.scratch import Scratch


@pytest.fixture
def home(tmp_path):
    scratch = Scratch(tmp_path.resolve())
    yield scratch
    scratch.close()


@pytest.fixture
def auto(home):
    home.ok("preset", "auto")
    return home
