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
    return bare_claude
