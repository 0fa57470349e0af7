"""What keeps the prompt cache whole, as the API sees it from the real Claude Code."""

from itertools import pairwise

from support import skills
from support.messages_api import signature
from support.skills import PDF, SLIDES


def test_what_was_sent_is_never_altered_and_deferral_stays_on(home, bare_claude):
    api = bare_claude.api
    skills.install(home)
    bare_claude.env["ENABLE_TOOL_SEARCH"] = "true"  # the mock's address would turn it off
    bare_claude.run(PDF)
    [direct], api.requests = api.turns(), []

    home.ok("init", "--yes", "--preset", "subagents")
    home.ok("config", "hints", "on")
    home.ok("config", "judge.second_opinion", "never")
    assert "BASE_URL" not in (home.path / ".claude/settings.json").read_text()
    api.script = {PDF: [{"tool": "Bash", "input": {"command": "echo hi"}}, "done"]}
    bare_claude.run(PDF)
    bare_claude.run(SLIDES, "--continue")

    turns = api.turns()
    assert [turn.text.count("Hint: the skill") for turn in turns] == [1, 1, 2]
    assert turns[0].body["tools"] == direct.body["tools"]
    assert "ToolSearch" in {tool["name"] for tool in direct.body["tools"]}
    for earlier, later in pairwise(turns):
        sent = len(earlier.body["messages"])
        assert signature(later.body, sent) == signature(earlier.body, sent)
