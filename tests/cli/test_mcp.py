"""farebox mcp on the wire, with a stand-in for the light tier's host."""

import fcntl
import json
import shlex
import shutil
import subprocess
import time

import pytest
from support.scratch import FAREBOX
from support.stand_ins import add_program, move_tier

# It and its child ignore SIGTERM, and hold a lock for as long as either lives.
STUBBORN = """import fcntl
signal.signal(signal.SIGTERM, signal.SIG_IGN)
held = open('held', 'w')
fcntl.flock(held, fcntl.LOCK_EX)
if os.fork():
    print('half way', flush=True)
    open('running', 'w')
time.sleep(60)"""


class Server:
    def __init__(self, home, *args, **env):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self.child = subprocess.Popen([FAREBOX, "mcp", *args], cwd=home.project, env=home.env | env, **pipes)
        home.children.append(self)

    def close(self):
        """Returns what it had still to say."""
        rest = self.child.communicate(timeout=30)[0] if not self.child.stdin.closed else b""
        assert self.child.returncode == 0
        return rest

    def write(self, line):
        self.child.stdin.write(line + b"\n")
        self.child.stdin.flush()

    def send(self, method, params=None, **id):
        self.write(json.dumps({"jsonrpc": "2.0", "method": method, "params": params or {}} | id).encode())

    def read(self):
        return json.loads(self.child.stdout.readline())

    def ask(self, method, **params):
        self.send(method, params, id=1)
        return self.read()

    def tools(self):
        return [tool["name"] for tool in self.ask("tools/list")["result"]["tools"]]

    def delegate(self, **arguments):
        result = self.ask("tools/call", name="delegate_light", arguments=arguments)["result"]
        return result["isError"], result["content"][0]["text"]


@pytest.fixture
def mcp(home):
    add_program(home, "pi")
    move_tier(home, "light", "pi")
    (home.root / "bin/git").symlink_to(shutil.which("git"))
    subprocess.run(["git", "init", "-q"], cwd=home.project, env=home.env, check=True)
    return Server(home)


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def all_ended(home):
    with open(home.project / "held") as held:
        try:
            fcntl.flock(held, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
    return True


@pytest.mark.parametrize(
    ("asked", "given"),
    [("2024-11-05", "2024-11-05"), ("2026-07-28", "2025-11-25"), ("2099-01-01", "2025-11-25")],
)
def test_versions(home, asked, given):
    assert Server(home).ask("initialize", protocolVersion=asked)["result"]["protocolVersion"] == given


def meta(**given):
    fields = {"protocolVersion": "2026-07-28", "clientCapabilities": {}} | given
    return {f"io.modelcontextprotocol/{key}": value for key, value in fields.items() if value is not None}


def test_a_stateless_client(mcp):
    found = mcp.ask("server/discover", _meta=meta())["result"]
    assert (found["supportedVersions"][0], found["capabilities"]) == ("2026-07-28", {"tools": {}})
    assert mcp.ask("tools/list", _meta=meta(clientInfo={"name": "pi"}))["result"]["tools"] == []
    listed = mcp.ask("tools/list", _meta=meta())["result"]
    called = mcp.ask("tools/call", name=listed["tools"][0]["name"], arguments={"task": "go"}, _meta=meta())
    for result in found, listed, called["result"]:
        assert result["resultType"] == "complete"
        assert result["_meta"]["io.modelcontextprotocol/serverInfo"]["name"] == "farebox"
    assert all((result["ttlMs"], result["cacheScope"]) == (0, "private") for result in (found, listed))

    error = mcp.ask("tools/list", _meta=meta(protocolVersion="2099-01-01"))["error"]
    assert error["code"] == -32022
    assert error["data"] == {"supported": found["supportedVersions"], "requested": "2099-01-01"}
    for fault in {"clientCapabilities": None}, {"protocolVersion": None}, {"protocolVersion": 7}:
        assert mcp.ask("tools/list", _meta=meta(**fault))["error"]["code"] == -32602
    assert mcp.ask("server/discover")["error"]["code"] == -32602


def test_batches_are_for_the_versions_that_have_them(home, mcp):
    def send(*messages):
        mcp.write(json.dumps([{"jsonrpc": "2.0"} | message for message in messages]).encode())

    ping = {"id": 1, "method": "ping"}
    call = {"method": "tools/call", "params": {"name": "delegate_light", "arguments": {"task": "go"}}}
    mcp.ask("initialize", protocolVersion="2025-06-18")
    send(ping)
    assert mcp.read()["error"]["code"] == -32600
    mcp.ask("initialize", protocolVersion="2025-03-26")
    send({"method": "notifications/initialized"})
    send()
    assert mcp.read()["error"]["code"] == -32600
    send(call | {"id": 2}, ping, {"method": "notifications/initialized"}, {"id": 3}, call | {"id": 4})
    answers = {answer["id"]: "result" in answer for answer in mcp.read()}
    assert answers == {1: True, 2: True, 3: False, 4: True}
    add_program(home, "pi", "time.sleep(60)")
    send(call | {"id": 5}, ping)
    mcp.send("notifications/cancelled", {"requestId": 5})
    assert [answer["id"] for answer in mcp.read()] == [1]


def test_errors_do_not_end_it(mcp):
    for line, code, id in [
        (b"{nope", -32700, None),
        (b"[]", -32600, None),
        (b'{"id": 7, "method": "ping"}', -32600, 7),
        (b'{"jsonrpc": "2.0", "id": {}, "method": "ping"}', -32600, None),
        (b'{"jsonrpc": "2.0", "id": "a", "method": "nope"}', -32601, "a"),
        (b'{"jsonrpc": "2.0", "id": 0, "method": "tools/call", "params": {"name": "x"}}', -32602, 0),
        (b'"' + b"x" * (64 << 20) + b'"', -32600, None),
    ]:
        mcp.write(line)
        answer = mcp.read()
        assert (answer["error"]["code"], answer["id"]) == (code, id)
    mcp.send("notifications/unheard_of")
    mcp.write(b'{"jsonrpc": "2.0", "id": 3, "result": {}}\r')
    assert mcp.ask("ping") == {"jsonrpc": "2.0", "id": 1, "result": {}}
    assert mcp.delegate(task=5) == (True, "`task` must be text that says what to do")
    assert "from 1 to 3600" in mcp.delegate(task="x", timeout_seconds="soon")[1]


def test_only_a_usable_tool_is_listed(home, mcp):
    assert mcp.tools() == ["delegate_light"]
    assert Server(home, "--host", "pi").tools() == []
    assert Server(home, FAREBOX_DELEGATED="1").tools() == []
    assert Server(home, PATH="/nowhere").tools() == []
    named = Server(home)
    named.ask("initialize", clientInfo={"name": "pi-mcp"})
    assert named.tools() == []
    home.ok("off", "--here")
    assert mcp.tools() == []
    assert mcp.ask("tools/call", name="delegate_light", arguments={"task": "x"})["error"]["code"] == -32602


@pytest.mark.parametrize(
    ("host", "expected"),
    [
        ("claude", "--model acme/small-1 --effort high --print -- --all"),
        ("pi", "--model acme/small-1 --thinking high --print -- --all"),
        ("codex", "exec --model acme/small-1 -c model_reasoning_effort=high -- --all"),
        ("opencode", "run --standalone --model acme/small-1#high ' --all'"),
        ("hermes", "chat --model acme/small-1 --quiet --query=--all"),
    ],
)
def test_what_is_run(home, host, expected):
    add_program(home, host, about="opencode v2.2.5")
    move_tier(home, "light", host)
    failed, text = Server(home, "--host", "pi" if host == "claude" else "claude").delegate(task="--all")
    run = json.loads(text.splitlines()[0])
    assert (failed, run["argv"], run["stdin"]) == (False, shlex.split(expected), "")
    assert run["env"]["FAREBOX_DELEGATED"] == "1"


def test_the_report_is_bounded_and_has_git_status(home, mcp):
    add_program(home, "pi", "open('new.txt', 'w'); print('é' * 3_000_000, 'done'); sys.exit('no quota')")
    failed, text = mcp.delegate(task="go")
    assert failed and len(text.encode()) < 17_000
    assert text.startswith("Pi failed with exit status 1.\n\n[the first 5983622 bytes are left out]")
    assert text.endswith("é done\n\nStandard error:\nno quota\n\ngit status:\n?? new.txt\n")


def test_the_time_limit_ends_the_group(home, mcp):
    add_program(home, "pi", STUBBORN)
    failed, text = mcp.delegate(task="go", timeout_seconds=1)
    assert failed and "timed out after 1 s" in text and "half way" in text
    wait_until(lambda: all_ended(home))


@pytest.mark.parametrize("way", ["cancel", "close", "signal"])
def test_cancelling_ends_the_group(home, mcp, way):
    add_program(home, "pi", STUBBORN)
    mcp.send("tools/call", {"name": "delegate_light", "arguments": {"task": "go"}}, id="job")
    wait_until((home.project / "running").exists)
    assert mcp.ask("ping")["result"] == {}
    if way == "cancel":
        mcp.send("notifications/cancelled", {"requestId": "job"})
    elif way == "signal":
        mcp.child.terminate()
    else:
        mcp.close()
    wait_until(lambda: all_ended(home))
    assert mcp.close() == b""
