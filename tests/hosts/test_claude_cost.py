"""The Cost pane and the band's costs in Claude Code."""

import re

from support.claude_code import agent_call
from support.prompts import BULK, STANDARD


def test_the_tabs_and_the_band_before_and_after_a_resume(home, claude):
    claude.api.script[STANDARD] = [agent_call(BULK, description="survey the code"), "all done"]
    claude.open()
    claude.type(STANDARD)
    claude.wait_for("all done")
    claude.wait_until(claude.is_idle)
    claude.type("/route last")
    for text in ("Last prompt $", "1 subagent $", "sub:Explore", "survey the code"):
        claude.wait_for(text)
    claude.tmux("send-keys", "s")
    claude.wait_for("This conversation $")
    claude.tmux("send-keys", "h")
    claude.wait_for("The dearest prompts")
    claude.tmux("send-keys", "Escape")
    claude.wait_for("saved ≈ $")
    [costs] = re.findall(r"last \S+ · total \S+ · saved ≈ \S+", claude.screen())

    claude.tmux("kill-session")
    [transcript] = (home.path / ".claude/projects").glob("*/*.jsonl")
    home.ok("stats", "clear", "--yes")
    claude.open("--resume", transcript.stem)
    claude.wait_until(
        lambda: re.search(r"context \S+ · " + re.escape(costs.split(" · saved")[0]), claude.screen())
    )
    assert home.failures() == {}
