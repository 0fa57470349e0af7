import pytest
from support.judge_server import JudgeServer
from support.scratch import Scratch


@pytest.fixture
def home(tmp_path):
    scratch = Scratch(tmp_path.resolve())
    yield scratch
    scratch.close()


@pytest.fixture
def auto(home):
    home.ok("preset", "auto")
    home.ok("config", "briefs", "off")  # most tests' briefs are one line
    return home


@pytest.fixture
def server():
    judge = JudgeServer()
    yield judge
    judge.close()
