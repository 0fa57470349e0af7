"""What the core knows of Pi: its setup, its instruction files and pi-subagents' calls."""

import json

import pytest
from support.coaching import Clock
from support.extensions import write
from support.prompts import BULK, HAIKU, HARD, OPUS, TINY

LIGHT, OWN = f"mock/{HAIKU}", f"mock/{OPUS}"
MODELS = [{"id": LIGHT, "input": 1, "output": 5}, {"id": OWN, "input": 5, "output": 25}]


@pytest.fixture
def adapter(home):
    home.ok("preset", "auto")
    return home.serve(host="pi", own_model=OWN, models=MODELS)


def spawn(adapter, agent="worker", **more):
    call = {"agent": agent, "task": BULK} | more
    fields = {"type": agent, "text": BULK, "called_model": more.get("model"), "model": OWN, "at_once": True}
    answer = adapter.send("spawn", agent="call-1", tool="subagent", input=call, **fields)
    return answer.get("model"), answer.get("effort")


@pytest.mark.parametrize(
    "more", [{}, {"action": ""}, {"options": {"context": "fresh"}}, {"model": "inherit"}]
)
def test_one_native_child_is_routed(adapter, more):
    assert spawn(adapter, **more)[0] == LIGHT


@pytest.mark.parametrize(
    "call",
    [
        {"action": "get"},
        {"workflow": "review"},
        {"options": {"script": "return 1"}},
        {"tasks": [{"agent": "scout"}]},
        {"options": {"context": "fork"}},
        {"agent": "oracle"},
        {"agent": "codex-exec"},
        {"agent": "from-some-package"},
    ],
)
def test_other_calls_are_left_alone(home, adapter, call):
    assert spawn(adapter, **call) == (None, None)
    assert adapter.send("dispatched", agent="call-1", outcome="finished") == {}
    assert home.rows("decisions") == [] and home.failures() == {}


@pytest.mark.parametrize(
    "place", ["project/.pi/agents/a.md", "project/.agents/deep/a.md", "home/.pi/agent/agents/a.md"]
)
@pytest.mark.parametrize(
    ("lines", "model", "has_effort"),
    [
        ("tools: read", LIGHT, True),
        ("model: inherit", LIGHT, True),
        ("thinking: high", LIGHT, False),
        ("model: mock/mine", None, False),
        ("runner:\n  type: external-cli\n  command: mine", None, False),
        ("defaultContext: fork", None, False),
    ],
)
def test_a_definition_wins(home, adapter, place, lines, model, has_effort):
    text = f"\ufeff---\nname: mine\naliases: worker, other\n{lines}\n---\nWork.\n"
    write(home.root / place, text.replace("\n", "\r\n"))
    chosen, effort = spawn(adapter)
    assert (chosen, effort is not None) == (model, has_effort)


@pytest.mark.parametrize(
    "settings",
    [
        {"defaultModel": "mine"},
        {"agentOverrides": {"worker": {"model": "mine"}}},
        {"agentOverridesByProvider": {"mock": {"worker": {"model": "mine"}}}},
    ],
)
def test_a_model_in_the_settings_wins(home, adapter, settings):
    write(home.path / ".pi/agent/settings.json", json.dumps({"subagents": settings}))
    assert spawn(adapter) == (None, None)


def test_a_model_in_the_call_wins(adapter):
    assert spawn(adapter, model="mock/mine") == (None, None)


@pytest.mark.parametrize(
    ("arguments", "effort"),
    [
        (["--model", OWN], "low"),
        (["--thinking", "medium"], None),
        (["--model", f"{OWN}:medium"], None),
        (["--", "--thinking", "high"], "low"),
    ],
)
def test_a_level_on_the_command_line_wins(adapter, arguments, effort):
    assert adapter.ask(TINY, facts={"arguments": arguments})[1] == effort


def test_a_skill_is_judged_by_the_words_after_it(adapter):
    skill = f'<skill name="commit" location="/s/SKILL.md">\n{HARD}\n</skill>\n\n{TINY}'
    assert adapter.ask(skill)[0] == LIGHT


def test_of_each_folder_only_the_first_instruction_file_holds(home, adapter):
    write(home.project / "AGENTS.override.md", "- Never use `eval`.\n")
    write(home.project / "AGENTS.md", "- Never use `alert`.\n")
    write(home.path / ".pi/agent/CLAUDE.md", "- Never use `console.log`.\n")
    write(home.project / "a.js", "one\n")

    def edit(text):
        edits = [{"oldText": "one", "newText": text}]
        return adapter.send("tool", tool="edit", input={"path": "a.js", "edits": edits}).get("deny", "")

    assert "AGENTS.override.md:1" in edit("eval(x)")
    assert "CLAUDE.md:1" in edit("console.log(x)")
    assert edit("alert(x)") == ""


def test_init_honours_the_folders_variable_and_doctor_sees_an_exclusion(home):
    home.env["PI_CODING_AGENT_DIR"] = "~/else where"
    folder = home.path / "else where"
    write(folder / "settings.json", '{"extensions": ["-extensions/farebox/index.js"]}')
    home.ok("init", "--yes", "--host", "pi")
    assert str(home.data) in (folder / "extensions/farebox/shared/paths.js").read_text()
    assert "turns the extension off" in " ".join(home.run("doctor").stdout.split())
    home.ok("uninstall", "--yes")
    assert [path.name for path in folder.iterdir()] == ["settings.json"]


def test_advice_names_pis_own_command(home):
    clock = Clock(home)
    pi = home.serve(host="pi", attended=True, display="toast")
    pi.ask("explain the parser")
    pi.answered(pi.common["own_model"], tokens=200_000, routed=False)
    pi.send("reply", text="done")
    clock.pass_minutes(90)
    hold = pi.send("send", text="and the lexer")["hold"]
    assert "/new" in hold and "/clear" not in hold
