"""Opening the console in a browser, from a terminal, from /route, and to welcome a new user."""

import fcntl
import json
import sys
from urllib.parse import urlsplit

import pytest
from support.console import Client, Console
from support.stand_ins import add_program
from support.waiting import wait_until

OPENER = "open" if sys.platform == "darwin" else "xdg-open"


class Desktop:
    """A stand-in for a browser, and a clock by which a detached console is made to close."""

    def __init__(self, home):
        self.home = home
        self.log = home.root / "opened"
        self.log.touch()
        self.clock = home.root / "clock"
        self.address = home.data / "console/address"
        self.mark = home.data / "console/welcomed"
        home.env |= {"DISPLAY": ":stand-in", "FAREBOX_CLOCK": str(self.clock)}
        self.add(OPENER)

    def add(self, name):
        add_program(self.home, name, f"print(json.dumps(sys.argv[1:]), file=open({str(self.log)!r}, 'a'))")

    def opened(self, count=1):
        wait_until(lambda: self.log.read_text().count("\n") >= count)
        return [json.loads(line) for line in self.log.read_text().splitlines()]

    def has_no_console(self):
        if not self.address.exists():
            return True
        self.clock.write_text(str(int(self.clock.read_text() if self.clock.exists() else 0) + 3_600_000))
        with self.address.open() as address:
            try:
                fcntl.flock(address, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                return False
        return True


@pytest.fixture
def desktop(home):
    desktop = Desktop(home)
    yield desktop
    home.close()  # first, as a console that is already closing no longer catches Ctrl-C
    wait_until(desktop.has_no_console)


def start(home, host="pi", attended=True, **env):
    adapter = home.serve(host=host, attended=attended, env=env)
    assert "error" not in adapter.send("start")
    adapter.close()


def test_the_browser_gets_a_ticket_that_works_once(home, desktop):
    console = Console(home, "welcome")
    [[url]] = desktop.opened()
    ticket = urlsplit(url)
    assert (ticket.port, ticket.fragment) == (console.port, "/welcome") and console.root not in url
    reply = console.request(ticket.path)
    assert (reply.status, reply.headers["Location"]) == (303, console.root)
    assert console.request(ticket.path).status == 403

    home.ok("console")
    desktop.clock.write_text("180000")
    assert console.request(urlsplit(desktop.opened(2)[1][0]).path).status == 403


@pytest.mark.parametrize(
    ("browser", "words"),
    [
        ("missing:mine --new-tab", ["--new-tab", ""]),
        ("mine --app=%s -x", ["--app=", "-x"]),
        ("BIN/my own", [""]),
    ],
)
def test_the_users_own_browser_comes_first(home, desktop, browser, words):
    desktop.add("mine")
    desktop.add("my own")
    (home.root / "bin" / OPENER).unlink()
    Console(home, "welcome", BROWSER=browser.replace("BIN", home.env["PATH"]), SSH_TTY="/dev/pts/9")
    assert [word.split("http://")[0] for word in desktop.opened()[0]] == words


@pytest.mark.parametrize(
    ("word", "env"), [("--no-open", {}), ("welcome", {"SSH_TTY": "x"}), ("welcome", {"BROWSER": "missing"})]
)
def test_without_a_browser_it_only_prints_the_address(home, desktop, word, env):
    assert Console(home, word, **env).api("alive", {}) == {}
    assert not (home.data / "console/tickets").exists()


def test_route_console_starts_one_that_outlives_the_host(home, desktop):
    adapter = home.serve()
    assert "only a /route that you type" in adapter.route("console", by_user=False)["text"]
    address = adapter.route("console")["text"].splitlines()[0]
    assert adapter.route("console")["text"].splitlines()[0] == address
    adapter.close()
    assert Client(address).api("alive", {}) == {} and len(desktop.opened(2)) == 2


def test_the_welcome_opens_once(home, desktop):
    start(home)
    [[url]] = desktop.opened()
    assert url.endswith("#/welcome") and Client(url).request(urlsplit(url).path).status == 303
    wait_until(desktop.has_no_console)
    address = desktop.address.read_text()
    start(home)
    assert Console(home).address != address and len(desktop.opened()) == 1


@pytest.mark.parametrize(
    "run",
    [
        {"attended": False},
        {"host": "claude"},
        {"SSH_CONNECTION": "a 1 b 22"},
        {"SSH_TTY": "x", "BROWSER": OPENER},
        {"CI": "true"},
        {"BROWSER": "missing"},
        pytest.param(
            {"DISPLAY": ""}, marks=pytest.mark.skipif(OPENER == "open", reason="macOS has no DISPLAY")
        ),
    ],
)
def test_a_remote_or_headless_run_leaves_the_welcome_for_later(home, desktop, run):
    start(home, **run)
    assert not desktop.mark.exists()
    start(home)
    assert len(desktop.opened()) == 1


@pytest.mark.parametrize("setting", ["console.welcome", "enabled"])
def test_the_welcome_can_be_turned_off(home, desktop, setting):
    home.ok("config", setting, "off")
    start(home)
    assert not desktop.mark.exists()
