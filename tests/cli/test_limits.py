"""Input at each limit is taken, and a byte or a level more is refused clearly, all under a cap on memory."""

import json
import resource
import subprocess
import sys

import pytest
from support.prompts import OPUS
from support.scratch import BUILD, FAREBOX

MIB = 1 << 20
EVENT, HISTORY_LINE, SETTINGS, LEVELS = 64 * MIB, 256 * MIB, 4 * MIB, 512
FAR_OVER = 4096 * MIB  # more than any cap, in a sparse file
RULE = "Never use `console.log`.\n"

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or "FAREBOX_SANITIZE:BOOL=ON" in (BUILD / "CMakeCache.txt").read_text(),
    reason="only Linux enforces RLIMIT_AS, and the sanitizers reserve terabytes",
)


@pytest.fixture(autouse=True)
def remove_large_files(home):
    yield
    for path in home.root.rglob("*"):
        if path.is_file() and path.stat().st_size > MIB:
            path.unlink()


def capped(home, limit, *args, stdin=b""):
    """Runs with room for the program and its model, and for a buffer that has doubled past `limit`."""
    cap = 192 * MIB + 2 * limit
    done = subprocess.run(
        [FAREBOX, *args],
        **{"input" if isinstance(stdin, bytes) else "stdin": stdin},
        capture_output=True,
        cwd=home.project,
        # Each thread reserves a stack and a heap of its own, which would tie the cap to the number of cores.
        env=home.env | {"FAREBOX_THREADS": "1", "MALLOC_ARENA_MAX": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (cap, cap)),
        timeout=60,
    )
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    assert done.returncode in (0, 1) and "out of memory" not in done.stderr, done.stderr
    return done


def of_size(size, fields):
    """A JSON object of exactly `size` bytes."""
    start = json.dumps(fields | {"padding": ""}).encode()[:-2]
    return start.ljust(size - 2, b"x") + b'"}'


def of_depth(levels, fields):
    return f'{json.dumps(fields)[:-1]}, "padding": {"[" * (levels - 1)}{"]" * (levels - 1)}}}'.encode()


def write(path, content, hole=0):
    """The content follows `hole` zero bytes, which take no room on the disk."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with open(path, "wb") as file:
        file.truncate(hole)
        file.seek(hole)
        file.write(content)
    return path


def forbidden_write(home):
    tool_input = {"file_path": str(home.project / "a.ts"), "content": "console.log(1)\n"}
    call = {"hook_event_name": "PreToolUse", "tool_name": "Write", "tool_input": tool_input}
    return call | {"session_id": "s", "cwd": str(home.project)}


def response(name):
    message = {"id": name, "model": OPUS, "usage": {"input_tokens": 1, "output_tokens": 50}}
    return {"type": "assistant", "sessionId": "s", "timestamp": "2026-01-01T00:00:00Z", "message": message}


EVENT_LIMITS = pytest.mark.parametrize(
    "make, most, cause", [(of_size, EVENT, "limit of 64 MiB"), (of_depth, LEVELS, "512 levels")]
)


@EVENT_LIMITS
def test_a_hook_takes_the_most_and_fails_open_past_it(auto, make, most, cause):
    write(auto.project / "CLAUDE.md", RULE.encode())
    refused = capped(auto, EVENT, "hook", "claude", stdin=make(most + 1, forbidden_write(auto)))
    assert (refused.returncode, refused.stdout, refused.stderr) == (0, "", "")
    assert cause in auto.failures()["input"]["cause"]
    assert '"deny"' in capped(auto, EVENT, "hook", "claude", stdin=make(most, forbidden_write(auto))).stdout


@EVENT_LIMITS
def test_serve_refuses_one_line_and_takes_the_next(home, make, most, cause):
    event = {"v": 1, "host": "claude", "session": "s", "event": "command", "text": "status"}
    done = capped(home, EVENT, "serve", stdin=make(most + 1, event) + b"\n" + make(most, event) + b"\n")
    refused, taken = map(json.loads, done.stdout.splitlines())
    assert cause in refused["error"]
    assert taken["failed"] is False and "inherit" in taken["text"]


@EVENT_LIMITS
def test_decide_names_the_line(home, make, most, cause):
    case = {"text": "commit this"}
    done = capped(
        home, EVENT, "decide", "bucket", stdin=make(most, case) + b"\n" + make(most + 1, case) + b"\n"
    )
    assert json.loads(done.stdout.splitlines()[0])["bucket"] == "tiny"
    assert done.returncode == 1 and "line 2" in done.stderr and cause in done.stderr


@pytest.mark.parametrize("command", [("hook", "claude"), ("hook", "codex")])
def test_an_endless_event_is_not_read_to_its_end(home, command):
    with open("/dev/zero", "rb") as endless:
        assert capped(home, EVENT, *command, stdin=endless).stdout == ""
    assert "limit of 64 MiB" in home.failures()["input"]["cause"]


def output_tokens(done):
    return json.loads(done.stdout)["totals"]["outputTokens"]


def cost_of(home, lines, hole=0):
    after = json.dumps(response("after")).encode()
    path = write(home.path / ".claude/projects/p/s.jsonl", b"\n".join([*lines, after, b""]), hole)
    return path, capped(home, HISTORY_LINE, "cost", "daily", "--json")


@pytest.mark.parametrize("make, most", [(of_size, HISTORY_LINE), (of_depth, LEVELS)])
def test_the_largest_history_line_is_counted(home, make, most):
    _, done = cost_of(home, [make(most, response("large"))])
    assert output_tokens(done) == 100 and "skipped" not in done.stderr


def test_a_longer_history_line_is_skipped_and_named(home):
    path, done = cost_of(home, [b""], hole=HISTORY_LINE + 1)
    assert output_tokens(done) == 50
    assert str(path) in done.stderr and "limit of 256 MiB" in done.stderr


def test_a_deeper_history_line_is_skipped_and_named(home):
    path, done = cost_of(home, [of_depth(LEVELS + 1, response("deep"))])
    assert output_tokens(done) == 50
    assert str(path) in done.stderr and "512 levels" in done.stderr


def test_the_largest_settings_are_read(home):
    write(home.config, b'{"preset": "frugal"}'.ljust(SETTINGS))
    assert json.loads(capped(home, SETTINGS, "status", "--json").stdout)["preset"] == "frugal"


@pytest.mark.parametrize("file", [".config/farebox/config.json", ".claude/settings.json"])
@pytest.mark.parametrize(
    "content, hole, cause",
    [
        (b"{}".ljust(SETTINGS + 1), 0, "limit of 4 MiB"),
        (b"", FAR_OVER, "limit of 4 MiB"),
        (of_depth(LEVELS + 1, {"model": "opus"}), 0, "512 levels"),
        (b"/* " * (SETTINGS // 3), 0, "line 1, column 1"),
    ],
    ids=["a byte over", "far over", "a level over", "unclosed comments"],
)
def test_larger_settings_are_named_and_left_alone(home, file, content, hole, cause):
    path = write(home.path / file, content, hole)
    before = path.stat()
    done = capped(home, SETTINGS, "init", "--yes", "--host", "claude", "--preset", "auto")
    assert done.returncode == 1 and path.name in done.stderr and cause in done.stderr
    assert (path.stat().st_ino, path.stat().st_mtime_ns) == (before.st_ino, before.st_mtime_ns)


def check_write(home, instructions, hole=0):
    write(home.project / "CLAUDE.md", instructions, hole)
    return capped(home, SETTINGS, "hook", "claude", stdin=json.dumps(forbidden_write(home)).encode()).stdout


@pytest.mark.parametrize(
    "filler",
    ["- No `a`\n", "`a` ", "> " * 200 + "a\n", "[a](" * 200 + "\n"],
    ids=["rules", "one line", "quotations", "links"],
)
def test_the_largest_instruction_file_is_enforced(auto, filler):
    text = RULE + "\n" + filler * (SETTINGS // len(filler))
    assert '"deny"' in check_write(auto, text.encode()[:SETTINGS])


@pytest.mark.parametrize("hole", [SETTINGS + 1 - len(RULE), FAR_OVER])
def test_a_larger_instruction_file_is_named(auto, hole):
    assert check_write(auto, RULE.encode(), hole) == ""
    assert "CLAUDE.md is larger than the limit of 4 MiB" in auto.failures()["rules"]["cause"]


@pytest.mark.parametrize("levels", [LEVELS, LEVELS + 1])
def test_compact_takes_messages_only_so_deep(home, levels):
    path = write(
        home.root / "messages.json", of_depth(levels, {"messages": [{"role": "user", "content": "Hello"}]})
    )
    done = capped(home, SETTINGS, "compact", path)
    assert (done.returncode, "512 levels" in done.stderr) == ((1, True) if levels > LEVELS else (0, False))
