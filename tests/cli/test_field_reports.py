"""Faults that users of similar tools have met. tests/README.md leads from each to its test."""

import json
import os
import re
import resource
import shlex
import shutil
import subprocess
import time
from contextlib import ExitStack

import pytest
from support.claude_history import response, write_lines
from support.conversations import assert_valid, assistant, blocks, step, user, work
from support.prompts import LARGE_OFFER, OPUS, TINY
from support.scratch import FAREBOX, ROOT

MIB = 1024 * 1024
needs_strace = pytest.mark.skipif(not shutil.which("strace"), reason="needs strace")


def test_each_test_in_the_table_exists():
    rows = re.findall(r"^\| (?!Fault)(.*) \| (.*) \|$", (ROOT / "tests/README.md").read_text(), re.MULTILINE)
    assert len(rows) == 23
    for fault, cell in rows:
        named = re.findall(r"`(\S+\.py)::(\w+)`", cell)
        assert named, fault
        for file, test in named:
            assert f"\ndef {test}(" in (ROOT / "tests" / file).read_text(), test


def system_calls(home, kinds, *args, stdin=""):
    """Those of `kinds` that the command and its children make."""
    log = home.root / "calls"
    subprocess.run(
        [
            shutil.which("strace"),
            "-fqq",
            "-e",
            f"trace={kinds}",
            "-e",
            "signal=none",
            "-o",
            log,
            FAREBOX,
            *args,
        ],
        input=stdin.encode(),
        stdout=subprocess.DEVNULL,
        cwd=home.project,
        env=home.env | {"ASAN_OPTIONS": "detect_leaks=0"},  # the leak check cannot run under a tracer
        check=True,
    )
    return log.read_text()


def gauge(home, session="s", tokens=155_000, window=200_000):
    context = {
        "current_usage": {"cache_read_input_tokens": tokens},
        "context_window_size": window,
        "used_percentage": round(100 * tokens / window),
    }
    return json.dumps(
        {"session_id": session, "transcript_path": str(home.transcript), "context_window": context}
    )


def test_a_streamed_response_counts_once_at_its_final_size(home):
    write_lines(home.path / ".claude/projects/p/s.jsonl", [response(1, output=n) for n in (3, 3, 200)])
    home.ok("cost")
    assert [row["output"] for row in home.rows("requests")] == [200]


def test_a_day_outlives_its_transcript(home):
    path = home.path / ".claude/projects/p/s.jsonl"
    line = response(1, at=time.time() - 31 * 86400)
    write_lines(path, [line])
    before = home.ok("cost", "daily", TZ="UTC")
    path.unlink()
    assert line["timestamp"][:10] in before and home.ok("cost", "daily", TZ="UTC") == before


@needs_strace
def test_the_status_line_starts_no_process_and_opens_no_history(home):
    write_lines(home.path / ".claude/projects/p/old.jsonl", [response(1)])
    home.ok("cost")
    home.add_response()
    calls = system_calls(home, "%process,%file", "statusline", stdin=gauge(home))
    assert home.transcript.name in calls
    assert not re.search(r"\b(v?fork|clone3?)\(|ledger\.db|\.claude/projects", calls)


def test_three_status_lines_need_little_memory_and_only_the_transcripts_end(home):
    def cap():
        if b"__asan_init" not in program:  # its shadow memory fits under no cap
            resource.setrlimit(resource.RLIMIT_DATA, (8 * MIB, 8 * MIB))

    program = FAREBOX.read_bytes()
    with open(home.transcript, "wb") as transcript:
        transcript.seek(200_000 * MIB)  # a hole, which takes no disk but could not be read in time
        transcript.write(b"\n")
    home.add_response()
    with ExitStack() as stack:
        stack.callback(os.unlink, home.transcript)
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        lines = [
            subprocess.Popen([FAREBOX, "statusline"], env=home.env, preexec_fn=cap, **pipes) for _ in range(3)
        ]
        for line in lines:
            stack.callback(line.kill)
        for session, line in enumerate(lines):
            shown = line.communicate(gauge(home, str(session)), timeout=20)[0]
            assert "context 155k" in shown and "cache" in shown and line.returncode == 0


def test_the_status_line_is_a_direct_path_to_the_program(home):
    home.ok("init", "--yes", "--host", "claude")
    command = json.loads((home.path / ".claude/settings.json").read_text())["statusLine"]["command"]
    program = home.data / "program/farebox"
    assert shlex.split(command) == [str(program), "statusline"]
    assert program.read_bytes() == FAREBOX.read_bytes()


def test_room_is_counted_to_the_hosts_compaction(home):
    assert "78% (22% of the window left)" in home.ok("statusline", stdin=gauge(home))
    assert "16% (84% of the window left)" in home.ok("statusline", stdin=gauge(home, window=1_000_000))
    home.serve(facts={"context": {"breakdown": {"autoCompactThreshold": 167_000}}}).ask(TINY)
    assert "\x1b[31mcontext 155k, 78% (7% until compaction)" in home.ok("statusline", stdin=gauge(home))


def test_a_failing_commands_output_is_not_filtered(auto):
    call = {"tool_name": "Bash", "tool_input": {"command": "pytest -x"}}
    assert auto.hook("PreToolUse", **call) is None
    assert auto.hook("PostToolUse", tool_response={"stdout": "FAILED test_a\n" * 2000}, **call) is None


def test_a_cold_context_is_compacted_before_its_rewrite_and_not_after(auto):
    auto.add_response(minutes_ago=90, usage={"cache_creation_input_tokens": 700_000, "output_tokens": 50})
    adapter = auto.serve(attended=True)
    adapter.send("start", context_tokens=700_000, idle_ms=90 * 60_000)
    for _ in range(10):
        adapter.send("prompt", text="carry on")
    assert adapter.send("send")["compact"] == "cold"
    assert "700k to about" in adapter.send("compact", trigger="cold", messages=work(12))["notice"]
    model = adapter.ask("carry on")[0]
    assert "compact" not in adapter.answered(model or OPUS, tokens=45_000, goes_on=True)
    for number in (1, 2):
        adapter.step(number)
        usage = {"cache_read_input_tokens": 45_000, "output_tokens": 50}
        assert "compact" not in adapter.answered(model or OPUS, usage=usage, goes_on=True)
    adapter.send("reply", text="done")
    assert "compact" not in adapter.send("idle")


def compacted(home, messages, budget):
    file = home.root / "messages.json"
    file.write_text(json.dumps(messages))
    result = home.report("compact", file, "--budget", str(budget))
    assert result["tokens_after"] < result["tokens_before"]
    assert_valid(result["messages"])
    return result["messages"]


def test_an_error_without_a_file_and_line_is_kept_as_an_error(home):
    error = "# example.com/app/sensor\nfatal error: sensor.h: No such file or directory"
    vet = step("Bash", f"Exit code 1\n{error}", failed=True, command="go vet ./...")
    left = compacted(home, [user("check it"), *vet, assistant("ok"), *work(20)], 8000)
    [result] = [block for block in blocks(left, "tool_result") if "sensor.h" in json.dumps(block)]
    assert result["is_error"] and json.dumps(error)[1:-1] in json.dumps(result)


def test_no_budget_parts_a_call_from_its_result(home):
    messages = work(8)
    for budget in range(3000, 30000, 1700):
        left = compacted(home, messages, budget)
        calls = [block["id"] for block in blocks(left, "tool_use")]
        assert calls == [block["tool_use_id"] for block in blocks(left, "tool_result")]
    assert calls


def test_yes_is_rated_as_the_plan_that_it_approves(auto):
    adapter = auto.serve()
    adapter.send("reply", text=LARGE_OFFER)
    assert adapter.ask("yes")[0] in (None, OPUS)
    assert [row["bucket"] for row in auto.rows("decisions")] == ["hard"]


@pytest.mark.parametrize(("tokens", "model"), [(20_000, "claude-haiku-4-5"), (300_000, None)])
def test_a_short_prompt_does_not_take_a_large_context_to_a_small_window(auto, tokens, model):
    auto.ok("set", "main", "claude-haiku-4-5")
    auto.add_response(minutes_ago=90, usage={"cache_creation_input_tokens": tokens, "output_tokens": 50})
    assert auto.serve().ask("ok continue")[0] == model


def test_a_subagent_that_is_denied_has_a_way_forward(auto):
    (auto.project / "CLAUDE.md").write_text("- Never run `curl`; use the `fetch_page` tool.\n")
    call = {"tool_name": "Bash", "tool_input": {"command": "curl localhost"}, "agent_id": "a1"}
    first, again = (
        auto.hook("PreToolUse", agent_type="Explore", **call).get("hookSpecificOutput", {}) for _ in range(2)
    )
    assert first["permissionDecision"] == "deny" and "same call again" in first["permissionDecisionReason"]
    assert again.get("permissionDecision") != "deny"


@needs_strace
def test_a_fresh_install_opens_no_socket_and_keeps_no_text(home):
    def event(name, **fields):
        return json.dumps({"session_id": "s", "cwd": str(home.project), "hook_event_name": name} | fields)

    call = {"tool_name": "Bash", "tool_input": {"command": "zebra --quagga"}}
    for args, stdin in [
        ("init --yes --host claude --preset auto", ""),
        ("hook claude", event("UserPromptSubmit", prompt="zebra quagga")),
        ("hook claude", event("PreToolUse", **call)),
        ("hook claude", event("PostToolUse", **call)),
        ("statusline", gauge(home)),
        ("cost", ""),
    ]:
        assert "socket" not in system_calls(home, "%network", *args.split(), stdin=stdin), args
    written = [path for path in home.data.rglob("*") if path.is_file() and path.parent.name != "program"]
    assert written and not any(b"quagga" in path.read_bytes() for path in written)
