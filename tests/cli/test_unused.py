"""Which extensions are called unused, and what is said to turn them off."""

import json
import subprocess

import pytest
from support.extensions import (
    add_lines,
    add_skill,
    attachment,
    call,
    converse,
    load_for_weeks,
    response,
    skills,
    tools,
    typed,
    write,
)
from support.prompts import OPUS

DAY_MS = 86_400_000
KINDS = ("servers", "connectors", "plugins", "skills", "account_skills")
FIGMA_ID = "24834624-0000-4000-8000-d9c6b066671d"
LOADS = (
    tools(
        "mcp__my_words__find",
        "mcp__plugin_kit_db__query",
        "mcp__claude_ai_Figma__get_design",
        "mcp__ide__run",
    ),
    skills("alpha (first)", "git:tidy", "kit:gamma", "anthropic-skills:pdf", "init"),
)
ALL = {"my.words", "claude.ai Figma", "kit@shop", "alpha", "git:tidy", "pdf"}


@pytest.fixture(autouse=True)
def configured(home):
    write(home.path / ".claude.json", {"mcpServers": {"my.words": {}}})
    write(
        home.path / ".claude/settings.json", {"enabledPlugins": {"kit@shop": True, "hooks-only@shop": True}}
    )
    write(home.path / ".claude/commands/git/tidy.md", "Tidy.")
    add_skill(home, "alpha")


@pytest.fixture
def elsewhere(home):
    (home.root / "other/.git").mkdir(parents=True)
    return home.root / "other"


def listed(home, *args, **options):
    report = home.report("unused", *args, **options)
    return {each["name"]: each for kind in KINDS for each in report[kind]["unused"]}


def test_each_kind_has_its_fix_and_its_price(home):
    home.write_config(json.dumps({"prices": {OPUS: {"read": 2}}}))
    load_for_weeks(home, *LOADS)
    assert {name: each["fix"] for name, each in listed(home).items()} == {
        "my.words": "/mcp disable my.words",
        "claude.ai Figma": "/mcp disable claude.ai Figma",
        "kit@shop": "/plugin disable kit@shop",
        "alpha": "mkdir -p ~/.claude/skills-archive && "
        "mv -n ~/.claude/skills/alpha ~/.claude/skills-archive/",
        "git:tidy": "mkdir -p ~/.claude/commands-archive/git && "
        "mv -n ~/.claude/commands/git/tidy.md ~/.claude/commands-archive/git/",
        "pdf": "switch it off on claude.ai",
    }
    report = home.report("unused")
    assert report["servers"]["setting"] == "claude mcp remove --scope user my.words"
    assert json.loads(report["connectors"]["setting"]) == {"disableClaudeAiConnectors": True}
    assert json.loads(report["plugins"]["setting"]) == {"enabledPlugins": {"kit@shop": False}}
    assert json.loads(report["account_skills"]["setting"]) == {"syncClaudeAiSkills": False}
    assert report["tokens"] == sum(each["tokens"] for each in listed(home).values())
    assert report["usd_per_month"] == pytest.approx(report["tokens"] * 10 * 2e-6)


@pytest.mark.parametrize("days", [[13.9] + [1] * 11, [20] + [1] * 8])
def test_it_takes_two_weeks_and_ten_conversations(home, days):
    for ago in days:
        converse(home, ago, *LOADS, *LOADS)
    assert listed(home) == {}
    assert home.report("unused")["too_new"] == len(ALL)
    assert set(listed(home, "--now")) == ALL


@pytest.mark.parametrize(
    ("use", "name"),
    [
        (call("mcp__my_words__find"), "my.words"),
        (call("ReadMcpResourceTool", server="my.words"), "my.words"),
        (attachment("mcp_resource", server="my.words"), "my.words"),
        (typed("/mcp__my_words__prompt"), "my.words"),
        ({"type": "progress", "data": {"message": call("mcp__my_words__find")}}, "my.words"),
        (call(f"mcp__{FIGMA_ID}__get_design"), "claude.ai Figma"),
        (call("mcp__plugin_kit_db__query"), "kit@shop"),
        (call("Agent", subagent_type="kit:reviewer"), "kit@shop"),
        (call("Skill", skill="gamma"), "kit@shop"),
        (typed("/kit:unlisted"), "kit@shop"),
        (call("Skill", skill="first"), "alpha"),
        (call("Bash", command="python ~/.claude/skills/alpha/run.py"), "alpha"),
        (call("SlashCommand", command="/git:tidy now"), "git:tidy"),
        (typed("/pdf"), "pdf"),
        (call("Skill", skill="anthropic-skills:pdf"), "pdf"),
    ],
)
def test_a_use_counts_for_thirty_days(home, use, name):
    converse(home, 29, use)
    load_for_weeks(home, *LOADS)
    assert set(listed(home)) == ALL - {name}
    write(home.root / "clock", str(2 * DAY_MS))
    assert set(listed(home, FAREBOX_CLOCK=str(home.root / "clock"))) == ALL


def test_uses_by_subagents_and_in_worktrees_are_uses_here(home, elsewhere):
    last = load_for_weeks(home, *LOADS)
    in_agent = call("mcp__my_words__find") | {"isSidechain": True}
    add_lines(last.with_suffix("") / "subagents/agent-1.jsonl", last.stem, elsewhere, 1, [in_agent])
    write(home.root / "tree/.git", f"gitdir: {home.project}/.git/worktrees/tree\n")
    converse(home, 2, typed("/kit:gamma"), folder=home.root / "tree")
    converse(home, 2, call("mcp__claude_ai_Figma__get_design"), folder=home.project / "deleted/tree")
    assert set(listed(home)) == {"alpha", "git:tidy", "pdf"}


def test_what_another_repository_uses_is_only_turned_off_here(home, elsewhere):
    load_for_weeks(home, *LOADS)
    converse(
        home, 1, call("mcp__my_words__find"), *map(typed, ["/kit:gamma", "/alpha", "/pdf"]), folder=elsewhere
    )
    found = listed(home)
    assert set(found) == ALL - {"alpha", "pdf"}
    assert found["kit@shop"]["fix"] == "claude plugin disable --scope local kit@shop"
    assert found["my.words"]["used"] == "elsewhere"
    assert home.report("unused")["servers"]["setting"] is None


def test_the_commands_move_skills_with_odd_names_and_nothing_else(home, elsewhere):
    odd = "it's$(odd);*"
    add_skill(home, odd)
    load_for_weeks(home, skills(odd, "alpha"), folder=elsewhere)
    load_for_weeks(home, skills(odd, "alpha"), typed("/alpha"))
    found = listed(home)
    assert found["alpha"]["used"] == "only here"
    for each in found.values():
        subprocess.run(["/bin/sh", "-c", each["fix"]], env=home.env | {"PATH": "/usr/bin:/bin"}, check=True)
    assert (home.project / ".claude/skills/alpha/SKILL.md").exists()
    assert (home.path / ".claude/skills-archive" / odd / "SKILL.md").exists()
    assert listed(home) == {}


def test_connectors_count_once_and_only_when_connected(home):
    load_for_weeks(
        home,
        tools("mcp__claude_ai_Box__authenticate", "mcp__claude_ai_Box__complete_authentication"),
        tools("mcp__claude_ai_Visualize__show_widget", "mcp__claude_ai_Figma__get_design"),
        tools("mcp__claude_ai_Google_Drive__search"),
        call("mcp__claude_ai_Google_Drive__search"),
    )
    converse(home, 0, tools(f"mcp__{FIGMA_ID}__get_design", "mcp__claude_ai_Google_Drive__search"))
    assert set(listed(home)) == {"claude.ai Figma"}
    assert home.report("unused")["connectors"]["setting"] is None


def test_a_connector_is_named_in_a_command_only_as_the_host_spells_it(home):
    write(home.path / ".claude.json", {"claudeAiMcpEverConnected": ["claude.ai Apollo.io"]})
    load_for_weeks(home, tools("mcp__claude_ai_Apollo_io__find", "mcp__claude_ai_monday_com__list"))
    assert {each["fix"] for each in listed(home).values()} == {"/mcp disable claude.ai Apollo.io", "/mcp"}


def test_what_is_turned_off_or_no_longer_loaded_leaves_the_list(home):
    load_for_weeks(home, *LOADS)
    projects = {str(home.project): {"disabledMcpServers": ["my.words"]}}
    write(home.path / ".claude.json", {"mcpServers": {"my.words": {}}, "projects": projects})
    local = {"enabledPlugins": {"kit@shop": False}, "disableClaudeAiConnectors": True}
    write(home.project / ".claude/settings.local.json", "\ufeff" + json.dumps(local) + "\r\n")
    assert set(listed(home)) == {"alpha", "git:tidy", "pdf"}
    converse(home, 0, skills("alpha"))
    assert set(listed(home)) == {"alpha"}


def test_a_use_that_only_the_host_has_counted(home):
    last = load_for_weeks(home, *LOADS)
    use = {"usageCount": 1, "lastUsedAt": last.stat().st_mtime * 1000}
    counts = {"skillUsage": {"alpha": use}, "pluginUsage": {"kit@shop": use | {"usageCount": 0}}}
    write(home.path / ".claude.json", counts | {"mcpServers": {"my.words": {}}})
    assert set(listed(home)) == ALL - {"alpha"}


def test_a_growing_transcript_is_read_on_and_outlived(home):
    last = load_for_weeks(home, *LOADS)
    line = json.dumps(call("mcp__my_words__find"))
    with open(last, "a") as transcript:
        transcript.write("not JSON\n" + line[:30])
    before = home.report("unused")
    with open(last, "a") as transcript:
        transcript.write(line[30:] + "\n" + json.dumps(response(last.stem)) + "\n")
    after = home.report("unused")
    assert set(listed(home)) == ALL - {"my.words"}
    assert after["skills"] == before["skills"]
    for transcript in last.parent.iterdir():
        transcript.unlink()
    assert home.report("unused") == after
    home.ok("stats", "clear", "--yes")
    assert listed(home, "--now") == {}


def test_live_conversations_count_once_each(home):
    clock = home.root / "clock"
    write(clock, "0")
    env = {"FAREBOX_CLOCK": str(clock)}
    breakdown = {
        "mcpTools": [{"name": f"mcp__my_words__{tool}", "tokens": 700, "isLoaded": True} for tool in "ab"],
        "agents": [{"agentType": "kit:reviewer", "tokens": 90}],
        "skills": {
            "skillFrontmatter": [
                {"name": "alpha", "source": "userSettings", "tokens": 40},
                {"name": "docx", "source": "syncedSkills", "tokens": 60},
            ]
        },
    }
    adapter = home.serve(env=env)
    for number in range(10):
        assert listed(home, **env) == {}
        for day in (2 * number, 2 * number + 1):
            write(clock, str(day * DAY_MS))
            adapter.send("reply", session=f"s{number}", facts={"context": {"breakdown": breakdown}})
    found = {name: (each["tokens"], each["conversations"]) for name, each in listed(home, **env).items()}
    assert found == {"my.words": (1400, 10), "kit@shop": (90, 10), "alpha": (40, 10), "docx": (60, 10)}
    adapter.send("tool", tool="mcp__my_words__a", input={})
    adapter.send("prompt", text="/docx the report")
    home.hook(
        "PreToolUse", env, session_id="h", tool_name="Agent", tool_input={"subagent_type": "kit:reviewer"}
    )
    assert set(listed(home, **env)) == {"alpha"}
    assert home.failures() == {}
