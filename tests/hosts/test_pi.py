"""What the contract does not show of the real Pi."""

import json
import os
import signal

import pytest
from support.coaching import Clock
from support.extensions import write
from support.messages_api import USAGE
from support.pi import Pi, Terminal
from support.prompts import BULK, HAIKU, HARD, OPUS, SONNET, TINY, UNREADABLE
from support.stand_ins import move_tier


@pytest.fixture
def bare(home):
    driver = Pi(home)
    yield driver
    driver.close()


@pytest.fixture
def pi(home, bare):
    home.ok("init", "--yes", "--preset", "auto", "--host", "pi")
    home.ok("config", "briefs", "off")
    return bare


def choices(pi, agents=False):
    return [each.choice for each in pi.api.turns(agents)]


def test_the_selection_is_given_back_and_the_users_own_choice_wins(home, pi):
    with pi.open() as conversation:
        conversation.ask(TINY)
        assert conversation.selection() == (OPUS, "medium")
        assert "routed: haiku-5-5" in conversation.notices()
        conversation.send("set_thinking_level", level="high")
        conversation.send("set_model", provider="mock", modelId=SONNET)
        conversation.ask(TINY)
    assert choices(pi) == [(HAIKU, "low"), (SONNET, "high")]
    assert f"powered by the model {HAIKU}" in pi.api.turns()[0].text
    assert json.loads((pi.folder / "settings.json").read_text())["defaultModel"] == OPUS


def test_a_crash_in_a_routed_turn_leaves_the_conversation_its_own_model(pi):
    pi.api.script = {TINY: [pi.shell("true"), "it is pushed"]}
    with pi.open() as conversation:
        pi.api.before_reply = lambda request: (
            request.results() and os.kill(conversation.child.pid, signal.SIGKILL)
        )
        conversation.send("prompt", message=TINY)
        conversation.child.wait(90)
    with pi.open("--continue") as resumed:
        assert resumed.selection() == (OPUS, "medium")
        assert TINY in str(resumed.send("get_messages"))


def test_a_prompt_typed_during_a_turn_is_routed_as_its_own(home, pi):
    pi.api.script = {
        TINY: [pi.shell("until [ -e go ]; do sleep 0.05; done"), "it is pushed"],
        HARD: ["found"],
    }
    with pi.open() as conversation:
        conversation.send("prompt", message=TINY)
        conversation.send("follow_up", message=HARD)
        write(home.project / "go", "")
        conversation.settle()
    assert [each.model for each in pi.api.turns()] == [HAIKU, HAIKU, OPUS]


def test_inherit_alters_no_request(home, bare):
    bare.add_skill("pdf-forms", "Fill in PDF forms.")
    bare.run(TINY, BULK)
    home.ok("init", "--yes", "--preset", "inherit", "--host", "pi")
    bare.run(TINY, BULK)
    bodies = [each.text for each in bare.api.requests]
    assert len(bodies) == 4 and bodies[:2] == bodies[2:]


@pytest.mark.parametrize("background", [False, True], ids=["foreground", "background"])
def test_a_child_is_routed_checked_and_counted_once(home, pi, background):
    home.ok("preset", "subagents")
    write(home.project / "AGENTS.md", "- Never use `console.log`.\n")
    pi.api.script = {
        "Task: " + BULK: [pi.write(home.project / "bad.js", "console.log(1)\n"), "renamed"],
        HARD: [pi.subagent(BULK, **{"async": background}), "all done"],
    }
    with pi.open() as conversation:
        conversation.ask(HARD)
        if background:
            conversation.settle()  # its result starts a turn
    assert set(choices(pi)) == {(OPUS, "medium")}
    assert [each.model for each in pi.api.turns(True)] == [HAIKU, HAIKU]
    assert "AGENTS.md:1" in pi.api.turns(True)[-1].text and not (home.project / "bad.js").exists()
    assert home.report("cost", "daily")["totals"]["outputTokens"] == pi.billed()[1]
    routed = [(row["route"], row["routed_from"]) for row in home.rows("requests") if HAIKU in row["model"]]
    assert routed == [("sub:delegate", f"mock/{OPUS}")] * 2
    [decision] = [row for row in home.rows("decisions") if row["route"] == "sub:delegate"]
    assert decision["run"] and decision["outcome"] == "finished"
    assert home.failures() == {}


def test_a_child_that_is_waited_for_is_counted_once(home, pi):
    wait = {"tool": "bg_wait", "input": {"all": True}}
    pi.api.script = {"Task: " + BULK: ["renamed"], HARD: [pi.subagent(BULK, **{"async": True}), wait, "done"]}
    pi.run(HARD)
    [session] = pi.folder.glob("sessions/*/*.jsonl")
    assert '"completions"' in session.read_text()
    assert home.report("cost", "daily")["totals"]["outputTokens"] == pi.billed()[1]


def test_a_hidden_tool_can_be_loaded(home, pi):
    home.ok("config", "tools.subset", "on")
    pi.add_tools({"get_weather": "Get the weather forecast.", "get_payroll": "Look up a payroll by its id."})
    prompt = "what is the weather forecast for Lisbon tomorrow?"
    load = {"tool": "load_tools", "input": {"names": ["get_payroll"]}}
    pi.api.script = {prompt: [load, {"tool": "get_payroll", "input": {}}, "sunny"], HARD: ["found"]}
    pi.run(prompt)
    pi.run("--continue", HARD)
    first, *_, last = pi.api.turns()
    assert "get_payroll" not in pi.tool_names(first) and "get_payroll ran" in last.text
    assert {"get_payroll", "load_tools"} <= set(pi.tool_names(last))


def test_a_long_turn_is_compacted_between_its_requests(home, pi):
    dumps = [pi.shell(f"seq -f 'line %g of dump {n}, with some filling' 1000") for n in range(12)]
    pi.api.script = {"word for word": ["", "the dumps are read"], HARD: dumps}
    small = USAGE | {"cache_creation_input_tokens": 15_000}
    large = USAGE | {"cache_read_input_tokens": 600_000}
    pi.api.usage = lambda request: large if len(request.results()) >= 10 else small
    assert "the dumps are read" in pi.run(HARD)
    before, after = pi.api.turns()[-2:]
    assert len(after.text) < len(before.text) / 2 and HARD in after.text
    assert pi.tool_names(after) == pi.tool_names(before) and after.body["system"] == before.body["system"]
    assert [row["cause"] for row in home.rows("compactions")] == ["mid_turn"]


def test_start_chooses_a_model_that_is_no_ceiling(home, pi):
    move_tier(home, "light", "pi", f"mock/{HAIKU}")
    done = home.run("start", TINY, "--", "--print", **pi.env)
    assert done.returncode == 0, done.stdout + done.stderr
    pi.run("--continue", HARD)
    assert [each.model for each in pi.api.turns()] == [HAIKU, OPUS]


def test_a_terminal_asks_before_a_repeated_breach_and_holds_a_cold_prompt(home, bare):
    clock = Clock(home)
    bare.env |= {"FAREBOX_CLOCK": home.env["FAREBOX_CLOCK"]}
    home.ok("init", "--yes", "--preset", "subagents", "--host", "pi")
    write(home.project / "AGENTS.md", "- Never run `touch`.\n")
    bare.api.usage = lambda request: USAGE | {"cache_creation_input_tokens": 200_000}
    bare.api.script = {HARD: [bare.shell("touch made")] * 2 + ["it is made"], TINY: ["it is pushed"]}
    with Terminal(bare) as terminal:
        terminal.wait_for("subagents")
        terminal.type(HARD)
        terminal.wait_for("Farebox blocked this once")
        terminal.press("Enter")
        terminal.wait_for("it is made")
        terminal.type("/route why")
        terminal.wait_for("The last turn")
        clock.pass_minutes(90)
        terminal.type(TINY)
        terminal.wait_for("The cache has gone cold")
        assert TINY not in bare.api.turns()[-1].text
        terminal.wait_for(TINY)
        terminal.press("Enter")
        terminal.wait_for("it is pushed")
    assert (home.project / "made").exists()


def test_a_pause_is_used_to_compact(home, pi):
    dumps = [pi.shell(f"seq -f 'line %g of dump {n}, with some filling' 1000") for n in range(6)]
    pi.api.script = {HARD: [*dumps, "the dumps are read"]}
    small = USAGE | {"cache_creation_input_tokens": 15_000}
    large = USAGE | {"cache_read_input_tokens": 600_000}
    pi.api.usage = lambda request: large if len(request.results()) == len(dumps) else small
    with Terminal(pi) as terminal:
        terminal.wait_for("auto")
        terminal.type(HARD)
        terminal.wait_for("Compacted from")
    assert [row["cause"] for row in home.rows("compactions")] == ["turn_end"]


def test_a_handoff_continues_the_conversation(home, pi):
    pi.api.script = {HARD: ["it is the lock order"]}
    with pi.open() as conversation:
        conversation.ask(HARD)
        conversation.send("prompt", message="/route handoff")
    turn, side = pi.api.requests
    assert side.body["system"] == turn.body["system"] and side.body["tools"] == turn.body["tools"]
    assert "it is the lock order" in side.text


def test_a_model_that_refuses_a_child_is_not_given_the_next(home, pi):
    home.ok("preset", "subagents")
    pi.api.refusals = {HAIKU: 404}
    pi.api.script = {"Task: " + BULK: ["renamed"], HARD: [pi.subagent(BULK), pi.subagent(BULK), "all done"]}
    pi.run(HARD)
    first, second = pi.api.turns(True)
    assert (first.model, second.status) == (HAIKU, 200)
    assert [row["outcome"] for row in home.rows("decisions") if row["agent"]] == ["failed", "finished"]


def test_a_dispatch_in_doubt_can_be_blocked(home, pi):
    home.ok("config", "subagents.on_doubt", "block")
    pi.api.script = {HARD: [pi.subagent(UNREADABLE), "I will do it myself"]}
    pi.run(HARD)
    [result] = pi.api.turns()[-1].results()
    assert result["is_error"] and "Not started" in str(result) and not pi.api.turns(True)
