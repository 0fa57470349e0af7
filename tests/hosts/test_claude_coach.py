"""The cold-send guard, advice and a lesson's card in the real Claude Code."""

import re
import subprocess

import pytest
from support.claude_code import NEWEST, OLDEST_WITH_MODS, WITHOUT_MODS
from support.coaching import Clock, usage
from support.prompts import STANDARD, TINY


@pytest.fixture
def clock(home):
    return Clock(home)


@pytest.fixture
def claude(home, clock, bare_claude):
    home.ok("init", "--yes")
    bare_claude.env |= {"FAREBOX_CLOCK": home.env["FAREBOX_CLOCK"]}
    bare_claude.api.usage = lambda request: usage(120_000) | {"input_tokens": 0}
    return bare_claude


def in_box(claude, text):
    return re.search(f"─\n..{text} *\n─", claude.screen())


@pytest.mark.parametrize("version", [NEWEST, OLDEST_WITH_MODS, WITHOUT_MODS])
def test_a_cold_prompt_is_held_and_sent_again(home, clock, claude, version):
    claude.open("--model", "opus")
    # Keys that come while it starts can be taken for a paste.
    claude.wait_for("total $0.00" if version == WITHOUT_MODS else "cache empty")
    claude.converse(STANDARD)
    # The answer shows before Farebox can know of it, and even before the transcript exists.
    claude.wait_until(lambda: home.run("band").returncode == 0)
    claude.wait_until(lambda: home.report("band")["context_tokens"] > 100_000)
    clock.pass_minutes(61)
    claude.api.script = {TINY: ["it is pushed"]}
    claude.type(TINY)
    claude.wait_for("The cache has gone cold")
    if version == WITHOUT_MODS:
        claude.tmux("send-keys", "Up")
    claude.wait_until(lambda: in_box(claude, TINY))
    assert len(claude.api.turns()) == 1
    claude.tmux("send-keys", "Enter")
    claude.wait_for("it is pushed")
    assert claude.api.turns()[-1].text.count(TINY) == 1 and home.failures() == {}


def test_a_commit_brings_advice_and_a_card(home, claude):
    home.ok("learn", "on")
    home.ok("learn", "mute", "pricey-model")
    subprocess.run(["git", "init", "-q"], cwd=home.project, env=claude.env, check=True)
    commit = "git -c user.name=a -c user.email=a@example.com commit --allow-empty -m done"
    claude.api.script = {TINY: [{"tool": "Bash", "input": {"command": commit}}, "it is in"]}
    claude.open()
    claude.type(TINY)
    claude.wait_for("Finished work is still in the context")
    assert "reads 120k tokens again, for $0.02" in claude.screen() and "next /clear" in claude.screen()
    claude.tmux("send-keys", "C-x", "Tab", "g")
    claude.wait_until(lambda: "Got it" not in claude.screen())
    assert "next /clear" in claude.screen() and home.failures() == {}
