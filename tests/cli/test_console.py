"""The console's server: who is let in, its reports, and how it starts and ends."""

import json
import os
import shutil
import signal
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from datetime import UTC, datetime, timedelta

import pytest
from support.console import Console
from support.offers import dispatch, serve
from support.prompts import HARD
from support.scratch import FAREBOX, ROOT
from support.stand_ins import add_program
from support.waiting import wait_until


@pytest.fixture
def console(home):
    return Console(home)


def add_history(home, **response):
    transcript = home.path / ".claude/projects/p/s.jsonl"
    transcript.parent.mkdir(parents=True, exist_ok=True)
    home.add_response(path=transcript, cwd=str(home.project), **response)


def with_reports(home, code):
    """A console whose reports are all made by `code`."""
    program = home.root / "bin/farebox"
    program.parent.mkdir()
    shutil.copy(FAREBOX, program)
    console = Console(home, program=program)
    program.unlink()
    add_program(home, "farebox", code)
    return console


def test_the_page_is_served_under_strict_headers(console):
    page = console.request("")
    assert (page.status, page.body) == (200, (ROOT / "console/index.html").read_bytes())
    assert page.headers["Content-Type"] == "text/html; charset=utf-8"
    for headers in page.headers, console.request("/").headers:
        policy = headers["Content-Security-Policy"]
        assert (
            "default-src 'none'" in policy and "frame-ancestors 'none'" in policy and "unsafe" not in policy
        )
        assert (headers["Referrer-Policy"], headers["Cache-Control"]) == ("no-referrer", "no-store")
        assert headers["X-Content-Type-Options"] == "nosniff"
    assert console.request(console.root.rstrip("/")).headers["Location"] == console.root


def test_only_the_pages_own_files_are_served(console):
    for path in (
        "../src/settings/defaults.json",
        "src/settings/defaults.json",
        "api/",
        "api/import",
        "api/key",
    ):
        assert console.request(path).status == 404


def test_a_request_needs_the_token(console):
    token = console.root.strip("/")
    wrong = token[:-1] + ("1" if token[-1] == "0" else "0")
    for start in "", f"/{wrong}", f"/{token[:-1]}", f"/{token}0", "/open", f"/open/{token}":
        reply = console.request(f"{start}/api/settings")
        assert reply.status == 403 and token not in f"{reply.headers}{reply.body}"


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:PORT", "Origin": "http://localhost:PORT"}, 200),
        ({"Origin": "http://127.0.0.1:PORT", "Content-Type": "Application/JSON; charset=utf-8"}, 200),
        ({"Host": "site.example:PORT"}, 403),
        ({"Host": "127.0.0.1:PORT.site.example"}, 403),
        ({"Host": "localhost"}, 403),
        ({"Origin": "http://site.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Content-Type": "text/plain"}, 415),
        ({"Content-Type": "text/plain; application/json"}, 415),
    ],
)
def test_only_its_own_page_may_post(home, console, headers, status):
    edit = {"revision": console.api("settings")["revision"], "changes": {"band": False}}
    headers = {name: value.replace("PORT", str(console.port)) for name, value in headers.items()}
    assert console.request("api/settings", edit, headers=headers).status == status
    assert home.config.exists() == (status == 200)


def test_oversized_and_odd_requests_are_refused(console):
    assert console.request("api/alive", b"", headers={"Content-Length": str(2**21)}).status == 413
    assert console.request("api/alive", {}, headers={"Cookie": "x" * 33_000}).status in (400, 413)
    assert console.request("api/alive", method="DELETE").status == 501
    assert "the body is not JSON: line 1" in console.request("api/alive", b"{").json["error"]
    assert console.api("alive", b"") == {}


def test_idle_connections_do_not_keep_the_user_out(console):
    with ExitStack() as stack:
        address = ("127.0.0.1", console.port)
        idle = [stack.enter_context(socket.create_connection(address, 5)) for _ in range(100)]
        assert console.api("alive", {}) == {}
        assert [each.recv(1) for each in idle[:36]] == [b""] * 36


def test_reports_are_the_command_lines(home, console):
    add_history(home)
    dispatch(serve(home), HARD)
    assert console.api("conversations?host=claude")["conversations"] == []
    console.api("import", {})
    assert [each["id"] for each in console.api("conversations?host=claude&since=")["conversations"]] == ["s"]
    assert console.api("overview?timezone=Asia%2FTokyo") == home.report("cost", "summary", "-z", "Asia/Tokyo")
    assert console.api("conversation?host=claude&id=s")["requests"] == 1
    audit = console.api("audit?limit=5")
    assert len(audit["decisions"]) == 1 and audit == home.report("status", "--audit")
    assert console.api("try", {"prompt": HARD})["bucket"] == "hard"
    assert console.api("replay?ttl=5") == home.report("replay", "--ttl", "5")


@pytest.mark.parametrize(
    ("path", "body", "error"),
    [
        ("audit?limit=many", None, "--limit takes a whole number from 1 to 10000"),
        ("audit?help=1", None, 'audit has no option "help"'),
        ("audit?session=a%00b", None, "the query is not valid"),
        ("audit?limit", None, "the query is not valid"),
        ("replay?since=soon", None, 'since takes a day as YYYY-MM-DD, not "soon"'),
        ("try", {}, "the prompt is empty"),
    ],
)
def test_a_bad_request_is_told_why(console, path, body, error):
    reply = console.request(f"api/{path}", body)
    assert (reply.status, reply.json) == (400, {"error": error})


def test_a_value_stays_one_options_value(home):
    console = with_reports(home, "print(json.dumps([*sys.argv[1:], sys.stdin.read()]))")
    words = console.api("audit?session=--limit%201%20%24(x)&host=--")
    assert words == ["status", "--audit", "--json", "--session=--limit 1 $(x)", "--host=--", ""]
    assert console.api("try", {"prompt": "--help é"}) == ["pick", "-", "--json", "--help é"]
    since = datetime.now(UTC).date() - timedelta(days=6)
    assert "--days=7" in console.api(f"replay?since={since}")


def test_a_replay_is_kept_until_refreshed(home):
    console = with_reports(home, "print(os.getpid())")
    first = console.api("replay")
    assert console.api("replay") == first != console.api("replay?ttl=5")
    second = console.api("replay?refresh=1")
    assert first != second == console.api("replay")
    home.ok("preset", "auto")
    assert console.api("replay") != second


def test_a_report_that_dies_is_an_error(home):
    reply = with_reports(home, "os.kill(os.getpid(), signal.SIGKILL)").request("api/audit")
    assert (reply.status, reply.json) == (500, {"error": "the report was ended by a signal"})


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_slow_reports_are_bounded_and_end_with_it(home, ending):
    started = home.root / "started"
    started.mkdir()
    console = with_reports(home, f"os.mkdir(f'{started}/{{os.getpid()}}')\ntime.sleep(60)")
    with ThreadPoolExecutor(33) as pool:
        asked = [pool.submit(console.request, "api/audit") for _ in range(33)]
        wait_until(lambda: any(each.done() for each in asked) and len(os.listdir(started)) == 4)
        assert [each.result().status for each in asked if each.done()] == [503]
        assert console.api("alive", {}) == {}
        console.child.send_signal(ending)
        assert console.child.wait(30) == 0
    assert len(os.listdir(started)) == 4
    for child in os.listdir(started):
        with pytest.raises(ProcessLookupError):
            os.kill(int(child), 0)


def test_a_slow_import_is_shared_and_outlasts_those_who_leave(home):
    runs = home.root / "runs"
    console = with_reports(home, f"print(1, file=open('{runs}', 'a'), flush=True)\ntime.sleep(11)\nprint(7)")
    headers = f"Host: localhost:{console.port}\r\nContent-Type: application/json\r\nContent-Length: 0"
    address = ("127.0.0.1", console.port)
    with socket.create_connection(address, 5) as silent:
        with socket.create_connection(address) as leaving:
            leaving.sendall(f"POST {console.root}api/import HTTP/1.1\r\n{headers}\r\n\r\n".encode())
            wait_until(runs.exists)
        assert console.api("import", {}) == 7 and runs.read_text() == "1\n"
        assert silent.recv(1) == b""


def test_a_replay_ends_when_nobody_waits_for_it(home):
    started = home.root / "started"
    started.mkdir()
    console = with_reports(home, f"os.mkdir(f'{started}/{{os.getpid()}}')\ntime.sleep(300)")
    with socket.create_connection(("127.0.0.1", console.port)) as leaving:
        host = f"Host: localhost:{console.port}"
        leaving.sendall(f"GET {console.root}api/replay HTTP/1.1\r\n{host}\r\n\r\n".encode())
        wait_until(lambda: os.listdir(started))
    [child] = os.listdir(started)

    def has_ended():
        with suppress(ProcessLookupError):
            return os.kill(int(child), 0)
        return True

    wait_until(has_ended)


def test_it_closes_when_idle(home):
    clock = home.root / "clock"
    home.ok("config", "console.idle_minutes", "2")
    console = Console(home, FAREBOX_CLOCK=str(clock))
    clock.write_text("125000")
    assert console.child.wait(30) == 0


def test_a_second_one_reuses_the_first(home, console):
    assert home.ok("console", COLUMNS="30").splitlines()[0] == console.address
    assert json.loads(home.ok("console", "welcome", "--json")) == {"address": console.address + "#/welcome"}
    assert {path.stat().st_mode & 0o077 for path in (home.data / "console").iterdir()} == {0}
    console.close()
    assert Console(home).root != console.root


def test_an_unknown_page_is_refused(home):
    assert 'unknown page "costs"' in home.error("console", "costs")
