"""Compaction in the real Claude Code, against an API that checks thinking blocks and tool calls."""

import fcntl
import json
import os
import re
import signal
import time

import pytest
from support.claude_code import NEWEST, OLDEST_WITH_MODS, agent_call
from support.messages_api import texts_of
from support.prompts import BULK, HAIKU, HARD, OPUS, STANDARD, TINY

RULE = "never touch the vendor folder"
ASIDE = "and keep the API stable"
WORK = f"{HARD}; {RULE}"
LOGS = [{"tool": "Bash", "input": {"command": f"seq -f 'log{n} line %g is fine' 900"}} for n in range(12)]
OLD_OUTPUT = "log1 line 450 is fine"


@pytest.fixture(autouse=True)
def thinking(claude):
    claude.api.thinks = True
    claude.api.side_reply = "<summary>a summary by the host</summary>"
    yield
    assert [request.fault for request in claude.api.requests if request.fault] == []


def summaries(claude):
    return [request for request in claude.api.requests if "<summary>" in request.text]


def causes(home):
    return [row["cause"] for row in home.rows("compactions")]


def report_context(claude, tokens):
    """Responses report `tokens` while the old output is in the request. None shows a cache's lifetime."""
    # Or Farebox would have the turn compacted while it runs.
    claude.env["DISABLE_AUTO_COMPACT"] = "" if tokens > 900_000 else "1"

    def usage(request):
        read = tokens if OLD_OUTPUT in request.text else 20_000
        return {"input_tokens": 3, "output_tokens": 50, "cache_read_input_tokens": read}

    claude.api.usage = usage


def age(home, cache_lifetime_ms):
    """Makes the conversation a long one whose cache is short-lived, as no test can wait five minutes."""
    [path] = [path for path in (home.data / "sessions").glob("claude-*") if not path.suffix]
    with open(path) as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # or an event that is being handled would write over the change
        state = json.loads(path.read_text().splitlines()[0])
        state["prompts"] = 20
        state["main"]["cache.lifetime_ms"] = cache_lifetime_ms
        path.write_text(json.dumps(state) + "\n")


def work(claude):
    claude.api.script = {WORK: [LOGS[:2], *LOGS[2:], "the logs are read"]}
    if claude.socket:
        claude.type(WORK)
        claude.wait_until(lambda: "the logs are read" in claude.screen() and claude.is_idle())
    else:
        claude.ask(WORK)
    assert OLD_OUTPUT in claude.api.turns()[-1].text


def type_in_mid_turn(claude, text):
    def before_reply(request):
        if len(request.results()) == 3:
            claude.api.before_reply = lambda request: None
            claude.type(text)
            time.sleep(0.3)

    claude.api.before_reply = before_reply


def assert_compacted(claude, agents=False):
    text = claude.api.turns(agents)[-1].text
    assert RULE in text and OLD_OUTPUT not in text and "tool-results/farebox" in text
    assert summaries(claude) == []
    # Claude Code makes up an error for a call whose result it has lost.
    assert not any(result.get("is_error") for result in claude.api.turns(agents)[-1].results())


def transcript(home):
    [path] = home.path.glob(".claude/projects/*/*.jsonl")
    return path


def originals(home):
    return list(home.path.glob(".claude/projects/*/*/tool-results/farebox/*"))


@pytest.mark.parametrize("version", [NEWEST, OLDEST_WITH_MODS])
def test_compact_makes_no_summary_and_its_originals_can_be_read_after_continue_and_fork(home, claude):
    work(claude)
    claude.run("/compact keep the deadlock", "--continue")
    [original] = [path for path in originals(home) if OLD_OUTPUT in path.read_text()]
    assert (original.stat().st_mode & 0o777, original.parent.stat().st_mode & 0o777) == (0o600, 0o700)

    claude.ask(STANDARD, "--continue")
    assert_compacted(claude)
    assert original.name in claude.api.turns()[-1].text
    assert "log11 line 900 is fine" in json.dumps(claude.api.turns()[-1].results())
    [row] = home.rows("compactions")
    assert row["cause"] == "asked" and row["tokens_after"] < row["tokens_before"] * 0.4

    claude.api.script = {"read it back": [{"tool": "Read", "input": {"file_path": str(original)}}]}
    for flags in (["--fork-session"], []):
        claude.ask("read it back", "--continue", *flags)
        [result] = claude.api.turns()[-1].results()[-1:]
        assert OLD_OUTPUT in json.dumps(result)

    assert home.failures() == {}
    home.ok("stats", "clear", "--yes")
    assert originals(home) == [] and causes(home) == []


def test_a_conversation_compacted_after_a_routed_turn_resumes_on_its_own_model(claude):
    work(claude)
    home = claude.home
    home.ok("set", "main", "haiku")
    assert claude.ask(TINY, "--continue")[0] == HAIKU
    home.ok("preset", "auto")
    claude.run("/compact", "--continue")
    assert claude.ask(HARD, "--continue")[0] == OPUS
    assert_compacted(claude)


def test_auto_compaction_makes_no_summary(home, claude):
    home.ok("config", "compaction", "asked")
    report_context(claude, 20_000)
    work(claude)
    report_context(claude, 990_000)
    claude.api.script = {STANDARD: [LOGS[0], "done"]}
    claude.ask(STANDARD, "--continue")
    assert_compacted(claude)
    assert causes(home) == ["host"]


@pytest.mark.parametrize("version", [NEWEST, OLDEST_WITH_MODS])
def test_a_long_turn_is_compacted_once_and_the_window_is_put_back(home, claude):
    def usage(request):
        long = OLD_OUTPUT in request.text and "log10 line 450" in request.text
        return {
            "input_tokens": 3,
            "output_tokens": 50,
            "cache_read_input_tokens": 300_000 if long else 20_000,
        }

    def before_reply(request):
        if "tool-results/farebox" in request.text:
            claude.api.reply_to = lambda _: next(afterwards)

    afterwards = iter(
        [{"tool": "Bash", "input": {"command": "printenv CLAUDE_CODE_AUTO_COMPACT_WINDOW"}}, "done"]
    )
    claude.api.usage, claude.api.before_reply = usage, before_reply
    claude.api.script = {WORK: [*LOGS, "the logs are read"]}
    claude.ask(WORK, CLAUDE_CODE_AUTO_COMPACT_WINDOW="900000")
    assert_compacted(claude)
    assert causes(home) == ["mid_turn"]
    assert "900000" in json.dumps(claude.api.turns()[-1].results()[-1])


def test_a_subagent_is_compacted(home, claude):
    def usage(request):
        full = request.agent and OLD_OUTPUT in request.text and "log10 line 450" in request.text
        return {"input_tokens": 990_000 if full else 9000, "output_tokens": 50}

    claude.api.usage = usage
    claude.api.script = {WORK: [*LOGS, "the logs are read"], STANDARD: [agent_call(WORK, "general-purpose")]}
    claude.api.before_reply = lambda request: "/farebox/" in request.text and claude.api.script.pop(WORK, 0)
    claude.ask(STANDARD)
    assert_compacted(claude, agents=True)
    [row] = home.rows("compactions")
    assert (row["cause"], row["agent"]) == ("host", claude.api.turns(agents=True)[-1].agent)


def test_a_compacted_conversation_with_mid_turn_words_resumes_whole(home, claude):
    claude.open()
    type_in_mid_turn(claude, ASIDE)
    work(claude)
    claude.type("/compact")
    claude.wait_for("with no summary")
    claude.converse(STANDARD)
    claude.tmux("kill-server")
    claude.ask(TINY, "--resume", transcript(home).stem)
    assert_compacted(claude)
    assert claude.api.turns()[-1].text.count(ASIDE) == 1


@pytest.mark.parametrize("obstacle", ["off", "compaction off", "unwritable"])
def test_the_hosts_summary_runs_when_farebox_does_not_compact(home, claude, obstacle):
    work(claude)
    if obstacle == "unwritable":
        results = transcript(home).with_suffix("") / "tool-results"
        results.mkdir(parents=True, exist_ok=True)
        (results / "farebox").touch()
    else:
        home.ok(*(["off"] if obstacle == "off" else ["config", "compaction", "off"]))
    claude.api.script = {"<summary>": [claude.api.side_reply]}
    claude.run("/compact", "--continue")
    assert len(summaries(claude)) == 1 and causes(home) == []
    assert list(home.failures()) == (["compaction"] if obstacle == "unwritable" else [])


def test_a_send_after_an_idle_expiry_arrives_compacted_and_routed_once(home, claude):
    report_context(claude, 110_000)
    claude.open()
    claude.converse(HARD)
    age(home, cache_lifetime_ms=3000)
    work(claude)
    claude.tmux("send-keys", "-l", TINY)
    claude.wait_for("compacted while the cache was cold: 110k to about")
    sent = len(claude.api.turns())
    claude.api.script = {TINY: ["it is pushed"]}
    claude.tmux("send-keys", "Enter")
    claude.wait_for("it is pushed")
    [request] = claude.api.turns()[sent:]
    assert (request.model, request.text.count(TINY)) == (HAIKU, 1)
    assert_compacted(claude)
    assert causes(home) == ["cold"] and home.failures() == {}


def test_a_resumed_cold_send_is_held_once_but_an_unattended_one_passes(home, claude):
    report_context(claude, 200_000)
    work(claude)
    age(home, cache_lifetime_ms=1)
    claude.ask(STANDARD, "--continue")
    assert OLD_OUTPUT in claude.api.turns()[-1].text

    sent = len(claude.api.turns())
    claude.open("--resume", transcript(home).stem)
    claude.api.script = {TINY: ["it is pushed"]}
    claude.type(TINY)
    claude.wait_for("compacted while the cache was cold")
    time.sleep(1)
    assert re.search(f"─\n..{TINY}\n─", claude.screen()) and len(claude.api.turns()) == sent
    assert "Press Enter" in claude.screen()
    claude.tmux("send-keys", "Enter")
    claude.wait_for("it is pushed")
    [request] = claude.api.turns()[sent:]
    assert (request.model, request.text.count(TINY)) == (HAIKU, 1)
    assert_compacted(claude)


def test_a_task_notification_is_not_held_when_the_cache_is_cold(home, claude):
    finish = home.root / "finish"
    waiting = {"command": f'until [ -e "{finish}" ]; do sleep 0.1; done', "run_in_background": True}
    report_context(claude, 110_000)
    claude.open()
    claude.api.script = {HARD: [{"tool": "Bash", "input": waiting}, "it has started"]}
    claude.type(HARD)
    claude.wait_until(lambda: "it has started" in claude.screen() and claude.is_idle())
    work(claude)
    time.sleep(2)  # for the pause to have found the cache warm
    age(home, cache_lifetime_ms=1)
    sent = len(claude.api.turns())
    finish.touch()
    claude.wait_for("compacted while the cache was cold")  # so a typed prompt would have been held
    [request] = claude.api.turns()[sent:]
    assert "task-notification" in request.text and OLD_OUTPUT in request.text
    assert "Press Enter" not in claude.screen()


def test_replies_that_become_neighbours_each_end_with_their_own_stub(home, claude):
    remarks = ["\n".join(f"remark {n} has line {k}" for k in range(900)) for n in range(4)]
    steps = [[remark, LOGS[0]] for remark in remarks]
    claude.api.script = {STANDARD: [*steps, "noted"]}
    claude.ask(STANDARD)
    claude.run("/compact", "--continue")
    claude.api.script = {}
    claude.ask(TINY, "--continue")
    replies = [each for each in claude.api.turns()[-1].body["messages"] if each["role"] == "assistant"]
    texts = [text for reply in replies for text in texts_of(reply) if "remark" in text]
    assert [text.count("[Farebox") for text in texts] == [1] * len(remarks)


def test_a_queued_prompt_goes_before_any_compaction(home, claude):
    report_context(claude, 350_000)
    claude.open()
    claude.converse(HARD)
    age(home, cache_lifetime_ms=3_600_000)
    made_meanwhile = []

    def before_reply(request):
        if ASIDE in request.text:
            time.sleep(2)
            made_meanwhile.append(causes(home))
        elif len(request.results()) == len(LOGS):
            claude.type(ASIDE)
            time.sleep(0.3)

    claude.api.before_reply = before_reply
    work(claude)
    claude.wait_for("compacted between turns")
    assert made_meanwhile == [[]] and OLD_OUTPUT in claude.api.turns()[-1].text


def test_compaction_between_turns_then_a_restarted_child_rewind_and_clear(home, claude):
    pids = home.root / "pids"
    home.wrap_child(f'echo $$ >> "{pids}"')
    report_context(claude, 350_000)
    claude.open()
    claude.converse(HARD)
    age(home, cache_lifetime_ms=3_600_000)
    type_in_mid_turn(claude, ASIDE)
    work(claude)
    os.kill(int(pids.read_text().split()[-1]), signal.SIGKILL)
    claude.wait_for("compacted between turns: 350k to about")
    claude.converse(STANDARD)
    assert_compacted(claude)
    claude.type("/compact")
    claude.wait_until(lambda: causes(home) == ["turn_end", "asked"] and claude.is_idle())
    claude.converse(BULK)
    assert_compacted(claude)
    assert claude.api.turns()[-1].text.count(ASIDE) == 1

    claude.type("/rewind")
    claude.wait_for("Restore")
    claude.tmux("send-keys", "Up", "Enter")
    claude.wait_for("Restore conversation")
    claude.tmux("send-keys", "Enter")
    claude.wait_until(lambda: re.search(f"─\n..{re.escape(BULK)}", claude.screen()))  # back in the box
    claude.tmux("send-keys", "C-u")
    claude.converse(TINY)
    assert_compacted(claude)
    assert BULK not in claude.api.turns()[-1].text

    claude.type("/clear")
    claude.wait_until(lambda: "routed:" not in claude.screen())
    assert claude.converse("thanks") == (HAIKU, "low")
    assert RULE not in claude.api.turns()[-1].text
