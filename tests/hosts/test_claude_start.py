"""farebox start with the real Claude Code."""

import json
import shlex
import sys

import pytest
from support.claude_code import agent_call
from support.extensions import add_skill
from support.prompts import BULK, HAIKU, HARD, OPUS, SONNET, TINY, UNREADABLE
from support.scratch import FAREBOX, ROOT
from support.stand_ins import add_program, move_tier


def start(claude, prompt, *flags):
    done = claude.home.run("start", prompt, "--", *claude.command(["-p", *flags])[1:], **claude.env)
    assert done.returncode == 0, done.stdout + done.stderr
    return claude.api.turns()[-1]


def add_extensions(home):
    for n in range(20):
        add_skill(home, f"ledger-{n}", f"Reconciles the quarterly accounts of branch {n}. Use it for audits.")
    state = home.path / ".claude.json"
    server = {"command": sys.executable, "args": [str(ROOT / "tests/support/mcp_server.py"), "20"]}
    state.write_text(json.dumps(json.loads(state.read_text()) | {"mcpServers": {"dictionary": server}}))


def assert_smaller(plain, lean):
    print(f"plain {len(plain.text.encode())} bytes, lean {len(lean.text.encode())}")
    assert "ledger-19" in plain.text and "look_up_19" in plain.text
    assert lean.choice == (HAIKU, "high")
    assert len(lean.text) < 0.6 * len(plain.text)


@pytest.mark.parametrize("with_mod", [False, True])
def test_a_lean_start_is_smaller(home, bare_claude, with_mod):
    add_extensions(home)
    if with_mod:
        home.ok("init", "--yes")
    bare_claude.run(BULK)
    assert_smaller(bare_claude.api.turns()[-1], start(bare_claude, BULK))
    bare_claude.run(TINY, "--continue")
    restarted = bare_claude.api.turns()[-1]
    assert BULK in restarted.text and "ledger-19" in restarted.text and "look_up_19" in restarted.text


def test_a_lean_start_is_smaller_at_a_terminal(home, bare_claude):
    add_extensions(home)
    bare_claude.open()
    bare_claude.converse(BULK)
    bare_claude.tmux("set", "-s", "exit-empty", "off", ";", "kill-session")
    bare_claude.open(program=[FAREBOX, "start", BULK, "--"])
    bare_claude.wait_until(lambda: len(bare_claude.api.turns()) == 2)
    assert_smaller(*bare_claude.api.turns())


def test_a_lean_start_has_route_and_rises_after_clear(home, claude):
    claude.api.script = {TINY: ["first answer"]}
    claude.open(program=[FAREBOX, "start", TINY, "--"])
    claude.wait_until(lambda: "first answer" in claude.screen() and claude.is_idle())
    assert claude.api.turns()[-1].choice == (HAIKU, "low")
    claude.type("/route status")
    claude.wait_for("preset")
    claude.type("/clear")
    claude.wait_until(lambda: "first answer" not in claude.screen())
    assert claude.converse(HARD) == (OPUS, "high")
    assert home.failures() == {}


def test_it_rises_after_continue_until_the_user_names_a_model(home, claude):
    home.ok("config", "judge.second_opinion", "never")
    assert start(claude, TINY).choice == (HAIKU, "low")
    assert claude.ask(HARD, "--continue") == (OPUS, "high")
    assert claude.ask(UNREADABLE, "--continue")[0] == OPUS
    assert claude.ask(HARD, "--continue", "--model", "sonnet")[0] == SONNET


def test_a_claude_that_the_agent_runs_keeps_its_own_flags(claude):
    inner = shlex.join(["claude", "-p", "--model", "haiku", "--effort", "low", "--", HARD])
    claude.api.script = {TINY: [{"tool": "Bash", "input": {"command": f"{inner} </dev/null"}}, "done"]}
    start(claude, TINY)
    assert [request.choice for request in claude.api.turns()] == [(HAIKU, "low")] * 3
    loaded = [tool["name"] for tool in claude.api.turns()[1].body["tools"] if not tool.get("defer_loading")]
    assert {"Skill", "Workflow", "ScheduleWakeup"} <= set(loaded)


def test_a_stronger_tier_has_a_light_worker(home, bare_claude):
    api = bare_claude.api
    api.script = {HARD: [agent_call(BULK, "farebox-light"), "done"]}
    start(bare_claude, HARD)
    assert [request.choice for request in api.turns(agents=True)] == [(HAIKU, "high")]
    add_program(home, "pi", "print('all renamed')")
    move_tier(home, "light", "pi")
    tool = "mcp__farebox__delegate_light"
    api.script = {HARD: [{"tool": tool, "input": {"task": BULK}}, "done"]}
    assert "all renamed" in json.dumps(start(bare_claude, HARD, "--allowedTools", tool).results())
