import pytest
from support.judge_server import JudgeServer
from support.scratch import Scratch


def pytest_collection_modifyitems(items):
    # Real hosts and browsers keep real time, and on a loaded machine one can miss a deadline of its own.
    for item in items:
        if item.path.parent.name in ("hosts", "browser"):
            item.add_marker(pytest.mark.flaky(reruns=2))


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
