import pytest
from support.claude_code import NEWEST, ClaudeCode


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
