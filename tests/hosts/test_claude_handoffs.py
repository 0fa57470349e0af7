"""Handoffs in the real Claude Code."""

import json
import time

import pytest
from support.claude_code import OLDEST_WITH_MODS, WITHOUT_MODS
from support.handoffs import NOTE, Clock, folder, save, statuses
from support.messages_api import signature
from support.prompts import SONNET, STANDARD, TINY

ASKED = "Write a handoff"


def click(claude, label):
    claude.wait_for(label)
    row, line = next(each for each in enumerate(claude.screen().splitlines(), 1) if label in each[1])
    place = f"{line.index(label) + 2};{row}"
    claude.tmux("send-keys", "-l", f"\x1b[<0;{place}M\x1b[<0;{place}m")


def test_a_handoff_is_written_on_the_cache_then_resumed_or_closed_in_the_pane(home, claude):
    home.ok("config", "judge.second_opinion", "never")  # a prompt that is mostly a path may be unsure
    claude.open()
    assert claude.converse(STANDARD) == (SONNET, "medium")
    claude.api.script = {ASKED: [NOTE]}
    claude.type("/handoff the --jitter flag")
    claude.wait_for("Handoff saved")
    turn, side = claude.api.turns()[-2:]
    sent = len(turn.body["messages"])
    assert side.choice == turn.choice and "the --jitter flag" in side.text
    assert signature(side.body, sent) == signature(turn.body, sent)
    [path] = folder(home).iterdir()
    assert (path.read_text(), path.stat().st_mode & 0o777) == (NOTE, 0o600)
    assert [row["model"] for row in home.rows("requests") if row["purpose"] == "handoff"] == [SONNET]
    claude.converse("thanks")
    assert ASKED not in claude.api.turns()[-1].text and "Handoffs ●" not in claude.screen()

    save(home, "newer.md", "# Another piece of work", hours_ago=0)
    claude.type("/clear")
    click(claude, "Handoffs ●2")
    claude.wait_for("Add the jitter")
    click(claude, "Done")
    claude.wait_for("1 open handoff in project")
    click(claude, "Resume")
    claude.wait_for("resume from")
    assert statuses(home) == {"newer.md": "done", path.name: "open"}
    claude.tmux("send-keys", "Enter")
    claude.wait_until(lambda: statuses(home)[path.name] == "resumed")
    assert home.failures() == {}


def test_an_auto_handoff_waits_for_the_user_to_stop_typing(home, claude):
    clock = Clock(home, claude.env)
    home.ok("handoffs", "auto", "on")
    # The cache's last minutes come as the turn ends.
    skip = {"type": "command", "command": f"echo 200000 > {clock.file}"}
    (home.path / ".claude/settings.json").write_text(json.dumps({"hooks": {"Stop": [{"hooks": [skip]}]}}))
    plan = {"tool": "Write", "input": {"file_path": str(home.project / "PLAN.md"), "content": "1. a\n"}}
    claude.api.script = {TINY: [plan, "planned it"], ASKED: [NOTE]}
    claude.open()
    claude.api.before_reply = lambda request: request.results() and claude.tmux("send-keys", "-l", "and")
    claude.type(TINY)
    claude.wait_for("planned it")
    claude.api.before_reply = lambda request: None
    time.sleep(2.5)
    assert ASKED not in claude.api.turns()[-1].text
    claude.tmux("send-keys", "C-u")
    claude.wait_for("Handoff saved while the cache was warm")
    assert list(statuses(home).values()) == ["open"]
    assert claude.api.turns()[-1].choice == claude.api.turns()[-2].choice
    assert "planned it" in claude.screen() and home.failures() == {}


def test_auto_handoff_can_be_turned_on_in_the_pause(home, claude):
    clock = Clock(home, claude.env)
    plan = {"tool": "Write", "input": {"file_path": str(home.project / "PLAN.md"), "content": "1. a\n"}}
    claude.api.script = {TINY: [plan, "planned it"], ASKED: [NOTE]}
    claude.open()
    claude.type(TINY)
    claude.wait_for("next /clear")
    clock.set(200)
    claude.type("/route handoffs auto on")
    claude.wait_for("Handoff saved while the cache was warm")


@pytest.mark.parametrize("version", [OLDEST_WITH_MODS])
def test_the_oldest_mods_fork_the_conversation(home, claude):
    claude.open()
    claude.converse(STANDARD)
    claude.api.script = {ASKED: [NOTE]}
    claude.type("/handoff")
    claude.wait_for("without the cache")
    assert STANDARD in claude.api.turns()[-1].text
    assert list(statuses(home).values()) == ["open"]


def test_the_users_own_handoff_command_is_left_alone(home, claude):
    own = home.path / ".claude/skills/handoff/SKILL.md"
    own.parent.mkdir()
    own.write_text("---\ndescription: Mine\ndisable-model-invocation: true\n---\nDo it my own way.\n")
    claude.open()
    claude.type("/handoff")
    claude.wait_until(lambda: any("Do it my own way" in turn.text for turn in claude.api.turns()))


@pytest.mark.parametrize("version", [WITHOUT_MODS])
def test_without_mods_the_plugins_command_saves_one(home, claude):
    claude.api.script = {ASKED: [NOTE]}
    claude.run("/farebox:handoff the tests")
    assert "has said: the tests" in claude.api.turns()[-1].text
    assert [path.read_text() for path in folder(home).iterdir()] == [NOTE]
