import pytest
from support.browser import Tab, chromium
from support.console import Console


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def console(home):
    return Console(home)


@pytest.fixture
def tab(browser, console):
    """A test that expects a refusal takes it out of `faults`."""
    opened = Tab(browser, console.address)
    yield opened
    opened.page.close()
    assert opened.faults == []
