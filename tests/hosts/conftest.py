import pytest
from support.claude_code import NEWEST, ClaudeCode


def pytest_collection_modifyitems(items):
    # Real hosts keep real time, and on a loaded machine one can miss a deadline of its own.
    for item in items:
        if item.path.parent.name == "hosts":
            item.add_marker(pytest.mark.flaky(reruns=2))


@pytest.fixture
def version():
    return NEWEST


@pytest.fixture
def bare_claude(home, version):
    claude = ClaudeCode(home, version)
    yield claude
    claude.close()


@pytest.fixture
def claude(home, bare_claude):
    home.ok("init", "--yes", "--preset", "auto")
    home.ok("config", "briefs", "off")  # most tests' briefs are one line
    return bare_claude
