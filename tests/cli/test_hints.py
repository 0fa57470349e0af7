"""Hints: which are given, from which roster, and what becomes of them."""

import json

import pytest
from support import skills
from support.prompts import OPUS
from support.skills import LISTING, PDF, SKILLS, SLIDES, skill_file, write

SEARCH = "find every place in the codebase that builds a URL by hand"
QUESTION = "what is the difference between a mutex and a semaphore?"
STEP = "run git status"


@pytest.fixture
def hinted(home):
    home.write_config(json.dumps({"hints": True}))
    return home


def hint(home, prompt, session="s", **fields):
    answer = home.hook("UserPromptSubmit", prompt=prompt, session_id=session, **fields) or {}
    return answer.get("hookSpecificOutput", {}).get("additionalContext", "")


def skill_for(home, prompt=PDF, **fields):
    line = hint(home, prompt, f"s{next(home.ids)}", **fields)
    return json.loads(line.removeprefix("Hint: the skill ").split(" may fit")[0]) if "the skill" in line else None


def call(home, tool, **input):
    home.hook("PreToolUse", tool_name=tool, tool_input=input)


def counts(home):
    return {row["kind"]: (row["given"], row["used"], row["stopped"]) for row in home.report("status")["hints"]}


def test_none_by_default_or_when_off(home):
    skills.install(home)
    assert hint(home, PDF) == ""
    assert home.serve().send("prompt", text=PDF) == {}
    home.ok("config", "hints", "on")
    assert skill_for(home) == "pdf"
    home.ok("off")
    assert skill_for(home) is None


@pytest.mark.parametrize("prompt", [f"/pdf {PDF}", f"<command-name>/loop</command-name> {SEARCH}", f"!{PDF}"])
def test_a_command_is_left_alone(hinted, prompt):
    skills.install(hinted)
    assert hinted.hook("UserPromptSubmit", prompt=prompt) is None


@pytest.mark.parametrize(
    "text",
    [
        f'---\ndescription: "{SKILLS["pdf"]}" # why\n---\n',
        f"---\ndescription: >-\n  Paperwork.\n\n  {SKILLS['pdf']}\nmodel: haiku\n---\n",
        f"---\ndescription:\n  Use when: {SKILLS['pdf']}\n---\n",
        f"\ufeff---\r\ndescription: Paperwork\r\nwhen_to_use: |\r\n  {SKILLS['pdf']}\r\n---\r\n",
        f"# {SKILLS['pdf']}\n\nThe steps.\n",
    ],
)
def test_front_matter_is_read_in_each_form(hinted, text):
    skills.install(hinted, without=["pdf"])
    write(hinted.path / ".claude/skills/paper/SKILL.md", text)
    assert skill_for(hinted) == "paper"


@pytest.mark.parametrize(
    ("path", "name"),
    [
        ("project/.claude/skills/paper/SKILL.md", "paper"),
        ("project/.claude/commands/office/paper.md", "office:paper"),
        ("home/.claude/commands/paper.md", "paper"),
        ("home/.claude/skills/kit/skills/paper/SKILL.md", "kit:paper"),
        ("installed/commands/paper.md", "office:paper"),
        ("installed/more/paper/SKILL.md", "office:paper"),
        ("disabled/skills/paper/SKILL.md", None),
        (".claude/skills/above-the-repository/SKILL.md", None),
        ("project/.claude/skills/slides/SKILL.md", None),  # the personal one wins
        ("home/.claude/skills/turned-off/SKILL.md", None),
    ],
)
def test_skills_are_found_where_the_host_finds_them(hinted, path, name):
    claude = hinted.path / ".claude"
    skills.install(hinted, without=["pdf"])
    write(claude / "skills/kit/.claude-plugin/plugin.json", '{"name": "kit"}')
    write(hinted.root / "installed/.claude-plugin/plugin.json", '{"name": "office", "skills": ["./more"]}')
    copies = {"office@shop": "installed", "old@shop": "disabled"}
    index = {id: [{"installPath": str(hinted.root / folder)}] for id, folder in copies.items()}
    write(claude / "plugins/installed_plugins.json", json.dumps({"plugins": index}))
    enabled = {"office@shop": True, "old@shop": False}
    write(claude / "settings.json", json.dumps({"enabledPlugins": enabled, "skillOverrides": {"turned-off": "off"}}))
    write(hinted.root / path, skill_file(SKILLS["pdf"]))
    (hinted.project / "src").mkdir()
    assert skill_for(hinted, cwd=str(hinted.project / "src")) == name


def test_a_skill_that_only_the_user_may_call_is_not_hinted(hinted):
    skills.install(hinted)
    write(hinted.path / ".claude/skills/pdf/SKILL.md", skill_file(SKILLS["pdf"], "disable-model-invocation: True\n"))
    assert skill_for(hinted) is None


def test_skills_that_only_the_listing_shows_are_remembered(hinted):
    assert skill_for(hinted) is None
    assert hinted.serve().send("skills", listing=LISTING, text=STEP) == {}
    assert skill_for(hinted) == "pdf"


def test_a_skill_is_named_once_between_compactions(hinted):
    skills.install(hinted)
    assert '"pdf"' in hint(hinted, PDF)
    assert hint(hinted, PDF) == ""
    call(hinted, "Skill", skill="slides")
    assert hint(hinted, SLIDES) == ""
    hinted.hook("SessionStart", source="compact")
    assert '"pdf"' in hint(hinted, PDF)


def test_each_kind_is_used_or_not_and_no_text_is_kept(hinted):
    skills.install(hinted)
    assert "broad search" in hint(hinted, SEARCH)
    call(hinted, "Agent", prompt=SEARCH)
    assert "in parallel" in hint(hinted, "research these three queue libraries in parallel")
    assert "no tools" in hint(hinted, QUESTION)
    hint(hinted, QUESTION)
    call(hinted, "Bash", command="ls")
    for calls in (4, 5):
        assert "small step" in hint(hinted, STEP)
        for _ in range(calls):
            call(hinted, "Bash", command="ls")
    hint(hinted, PDF)
    hint(hinted, SLIDES)
    call(hinted, "Skill", skill="pdf")  # too late
    call(hinted, "Skill", skill="slides")
    assert counts(hinted) == dict.fromkeys(["skill", "no_tools", "small_step", "subagent"], (2, 1, False))
    assert "slides" not in json.dumps(hinted.rows("hints"))


def test_an_ignored_kind_stops_until_a_reset(hinted):
    assert [bool(hint(hinted, SEARCH)) for _ in range(11)] == [True] * 10 + [False]
    assert counts(hinted) == {"subagent": (10, 0, True)}
    assert "stopped until `farebox reset`" in hinted.ok("status")
    assert "no tools" in hint(hinted, QUESTION)
    hinted.ok("reset")
    assert "broad search" in hint(hinted, SEARCH)


def test_hints_count_against_the_savings(hinted):
    adapter = hinted.serve()
    assert adapter.send("prompt", text=SEARCH) == {"pick": True}
    assert "broad search" in adapter.send("pick", text=SEARCH)["context"]
    adapter.answered(OPUS, routed=False)
    adapter.answered(OPUS, routed=False, usage={"cache_read_input_tokens": 9000, "cache_creation_input_tokens": 9})
    status = hinted.report("status")
    usd = status["hints"][0]["tokens"] * (5 + 0.20) / 1e6  # written once, and read once
    assert (status["savings"]["hints"], status["savings"]["saved"]) == pytest.approx((usd, -usd))


@pytest.fixture
def close(hinted):
    """A request on which the picker hesitates. Which that is depends on its weights."""
    skills.install(hinted)
    adapter = hinted.serve(session="search", can_ask=True)
    adapter.send("start")
    requests = [
        "I need a deck for Monday",
        "put together some material to present to the board",
        "outline a keynote",
        "write speaker notes for my talk",
        "prepare a talk for the board",
    ]
    return next(text for text in requests if "ask" in adapter.send("pick", text=text))


@pytest.mark.parametrize(("choice", "is_named"), [("skill_1", True), ("none", False)])
def test_a_second_opinion_settles_a_close_pick(hinted, close, choice, is_named):
    adapter = hinted.serve(can_ask=True)
    adapter.send("start")
    [request] = adapter.send("pick", text=close)["ask"]
    assert SKILLS["slides"] in request["system"] + request["prompt"]
    results = [{"text": json.dumps({"skill": {choice: 1}}), "usage": {"input_tokens": 400}}]
    assert ('"slides"' in adapter.send("pick", text=close, results=results).get("context", "")) == is_named
    assert [row["purpose"] for row in hinted.rows("requests")] == ["judge:host"]
    hinted.ok("config", "judge.second_opinion", "never")
    assert "ask" not in adapter.send("pick", text=close)


def test_a_named_judge_settles_it_alone(hinted, close, server):
    judge = {"judge": {"name": "typesafe"}, "judges": {"typesafe": {"url": server.url}}}
    hinted.write_config(json.dumps({"hints": True} | judge))
    server.odds = {"none": 0.1, "skill_1": 0.9, "skill_2": 0, "skill_3": 0}
    adapter = hinted.serve(can_ask=True, env={"TYPESAFE_API_KEY": "made-up-judge-key-1234"})
    adapter.send("start")
    assert '"slides"' in adapter.send("pick", text=close)["context"]
    assert [list(request["body"]["questions"]) for request in server.requests] == [["skill"]]
