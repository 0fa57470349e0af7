"""`farebox hook claude`, and bad input to it and to `serve`."""

import json
import os
import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from support.prompts import BULK, HAIKU, HARD, OPUS, SONNET, STANDARD, TINY


def spawn(home, prompt=BULK, env=None, own=OPUS, **more):
    call = {"description": "a task", "prompt": prompt, "subagent_type": "Explore"} | more
    return home.hook("PreToolUse", env, tool_name="Agent", tool_input=call, **({"model": own} if own else {}))


def routed_to(answer):
    return answer.get("hookSpecificOutput", {}).get("updatedInput", {}).get("model")


def context_of(answer):
    return answer.get("hookSpecificOutput", {}).get("additionalContext", "")


def test_a_call_keeps_its_input_and_is_granted_no_permission(auto):
    answer = spawn(auto, BULK + ' "é" \ud83d', extra={"a": [1.50, None]})
    assert answer["hookSpecificOutput"] == {
        "hookEventName": "PreToolUse",
        "updatedInput": {
            "description": "a task",
            "prompt": BULK + ' "é" \ud83d',
            "subagent_type": "Explore",
            "extra": {"a": [1.5, None]},
            "model": "haiku",
            "effort": "high",
        },
    }
    assert answer["systemMessage"].startswith("routed: sub:Explore → haiku-5-5, high effort (bulk")


def test_inherit_off_and_other_events_print_nothing(home):
    assert spawn(home) is home.hook("UserPromptSubmit", prompt=TINY) is None
    home.ok("preset", "auto")
    assert (
        home.hook("PreToolUse", tool_name="Bash", tool_input={"command": "ls"}) is home.hook("Novel") is None
    )
    assert spawn(home, subagent_type="fork") is None
    home.ok("off")
    assert spawn(home) is home.hook("UserPromptSubmit", prompt=TINY) is None


def test_with_the_own_model_unknown_only_the_light_tier_is_safe(auto):
    assert routed_to(spawn(auto, own=None)) == "haiku"
    assert routed_to(spawn(auto, STANDARD, own=None)) is None
    auto.add_response(model=OPUS)
    assert routed_to(spawn(auto, STANDARD, own=None)) == "sonnet"


@pytest.mark.parametrize(
    ("definition", "model"),
    [
        (b"---\nname: helper\nmodel: opus\n---\n", None),
        (
            b"\xef\xbb\xbf---\r\nname: 'helper'\r\ndescription: a: b\r\nmodel : \"opus\" # c\r\n---\r\n",
            None,
        ),
        (b"---\nname: helper\nmodel: inherit\n---\n", "haiku"),
        (b"---\nname: helper\n---\nmodel: opus\n", "haiku"),
    ],
)
def test_an_agents_definition_is_read_as_saved(auto, definition, model):
    folder = auto.path / ".claude/agents/team"
    folder.mkdir(parents=True)
    (folder / "any-name.md").write_bytes(definition)
    assert routed_to(spawn(auto, subagent_type="helper")) == model


def test_a_plugins_agent_is_found_through_the_hosts_index(auto):
    plugin = auto.path / ".claude/plugins/cache/shop/kit/1.0"
    (plugin / "agents").mkdir(parents=True)
    (plugin / "agents/finder.md").write_text("---\ndescription: d\n---\n")
    index = {"plugins": {"kit@shop": [{"installPath": str(plugin)}]}}
    (auto.path / ".claude/plugins/installed_plugins.json").write_text(json.dumps(index))
    assert routed_to(spawn(auto, subagent_type="kit:finder")) == "haiku"


def test_a_routed_agents_subagent_is_not_held_to_its_model(auto):
    auto.hook("SessionStart", model=OPUS)
    call = {"prompt": HARD, "subagent_type": "general-purpose"}
    assert (
        routed_to(auto.hook("PreToolUse", tool_name="Agent", tool_input=call, agent_id="a", model=HAIKU))
        == "opus"
    )


def test_delegation_follows_the_real_model(home):
    home.ok("preset", "strong-base")
    assert "Skip all this if you are sonnet" in context_of(home.hook("UserPromptSubmit", prompt=STANDARD))
    home.hook("SessionStart", source="startup", model=OPUS)
    assert context_of(home.hook("UserPromptSubmit", prompt=STANDARD)).endswith("the outcome.")
    command = "<command-name>/model</command-name>\n<command-args>sonnet</command-args>"
    line = {"type": "user", "timestamp": "2999-01-01T00:00:00Z", "message": {"content": command}}
    home.transcript.write_text(json.dumps(line) + "\n")
    assert context_of(home.hook("UserPromptSubmit", prompt=STANDARD)) == ""


def test_hooks_stand_back_while_the_adapter_is_alive_and_take_over_when_it_is_not(auto):
    adapter = auto.serve()
    auto.add_response()
    adapter.send("prompt", text=HARD)
    assert auto.hook("UserPromptSubmit", prompt=HARD) is spawn(auto) is auto.hook("Stop") is None
    assert auto.rows("decisions") == auto.rows("requests") == []
    assert "without the mod" in auto.hook("UserPromptSubmit", prompt=HARD)["systemMessage"]
    assert routed_to(spawn(auto)) == "haiku"


def test_a_response_is_booked_once_however_it_is_seen(home):
    adapter = home.serve()
    adapter.answered(OPUS, routed=False)
    adapter.close()
    home.add_response(id="seen-live")
    for output in (3, 200, 0):
        home.add_response(
            id="in-blocks", model=SONNET, usage={"input_tokens": 1000 * bool(output), "output_tokens": output}
        )
    subagents = home.transcript.with_suffix("") / "subagents/workflows/wf_1"
    subagents.mkdir(parents=True)
    home.add_response(model=HAIKU, path=subagents / "agent-a.jsonl", agentId="a", isSidechain=True)
    with open(home.transcript, "a") as transcript:
        transcript.write('not json\n{"type": "assistant", "mess')
    home.hook("UserPromptSubmit", prompt=TINY)
    home.hook("Stop")
    with open(home.transcript, "a") as transcript:
        transcript.write('age": {"id": "late", "model": "unheard-of", "usage": {"input_tokens": 7}}}\n')
    home.hook("SessionEnd")
    rows = home.rows("requests")
    assert [(row["model"], row["output"]) for row in rows] == [
        (OPUS, 50),
        (SONNET, 200),
        (HAIKU, 50),
        ("unheard-of", 0),
    ]
    assert [rows[1]["usd"], rows[3]["usd"]] == [pytest.approx(0.004), None]
    assert "1 unpriced request" in home.ok("status")


def test_a_model_that_refused_a_subagent_is_avoided(auto):
    auto.add_response(isApiErrorMessage=True, error="rate_limit", requestedModel=HAIKU, isSidechain=True)
    auto.hook("SubagentStop", agent_id="a")
    assert routed_to(spawn(auto)) is None


@pytest.mark.parametrize(
    ("payload", "cause"),
    [
        (b"", "ends too early"),
        (b'{"prompt": "cut', "ends too early"),
        (b"[1]", "not a JSON object"),
        (b"\xff\xfe{\0}\0", "not UTF-8"),
        (b"[" * 100_000, "512 levels"),
        (b" " * (65 << 20), "limit of 64 MiB"),
    ],
    ids=range(6),
)
def test_bad_input_fails_open_and_is_named(auto, payload, cause):
    assert auto.ok("hook", "claude", stdin=payload) == ""
    assert cause in auto.failures()["input"]["cause"]


def test_serve_answers_every_bad_line_and_goes_on(auto):
    adapter = auto.serve()
    assert "expected a JSON value" in adapter.send_line(b"hello")["error"]
    assert "64 MiB" in adapter.send_line(b"x" * (65 << 20))["error"]
    assert '"v" must be 1' in adapter.send("start", v=2)["error"]
    assert "unknown event" in adapter.send("dance")["error"]
    assert "unknown host" in adapter.send("start", host="nobody")["error"]
    assert 'needs "model"' in adapter.send("step")["error"]
    assert adapter.ask(TINY) == ("haiku", "low")
    assert auto.failures()["input"]["count"] == 6


def test_events_of_random_shape_never_break_it(auto):
    chance = random.Random(1)
    values = [
        None,
        True,
        -1,
        1e300,
        "",
        "a",
        "../../x",
        "\0",
        "auto",
        OPUS,
        TINY,
        "<task-notification>",
        [],
        {},
    ]
    events = "start compacted prompt spawn step usage refused reply model_changed effort_changed command end"
    keys = "agent turn step text own_model model effort usage kind type parent routed restored_model"
    keys += " idle_ms context_tokens"
    adapter = auto.serve()
    for _ in range(1500):
        fields = {key: chance.choice(values) for key in chance.sample(keys.split(), 9)}
        assert isinstance(adapter.send(chance.choice(events.split()), **fields), dict)
    assert auto.serve(session="new").spawn(STANDARD)[0] == "sonnet"
    assert {path.name for path in auto.root.iterdir()} == {"home", "project"}


def test_a_home_that_cannot_be_written_fails_open(auto):
    auto.data.parent.mkdir(parents=True)
    auto.data.write_text("a file, where the folder should be")
    assert spawn(auto) is None
    assert "Not a directory" in auto.run("doctor").stdout


def test_parallel_hooks_lose_nothing(auto):
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda _: spawn(auto), range(24)))
    assert {routed_to(answer) for answer in answers} == {"haiku"}
    assert len(auto.rows("decisions")) == 24


def test_no_prompt_text_is_stored_and_all_is_owner_only(auto):
    adapter = auto.serve()
    adapter.send("reply", text="zebra")
    adapter.ask("zebra")
    adapter.spawn("zebra", description="zebra")
    adapter.close()
    for path in [auto.config, auto.data, *auto.data.rglob("*")]:
        assert path.stat().st_mode & 0o077 == 0, path
        assert path.is_dir() or b"zebra" not in path.read_bytes()


def test_old_conversations_are_swept(home):
    home.hook("SessionStart", session_id="old", model=OPUS)
    [old] = (home.data / "sessions").iterdir()
    os.utime(old, (0, 0))
    home.hook("SessionStart", model=OPUS)
    home.hook("SessionEnd")
    assert not old.exists()
    assert len(list((home.data / "sessions").glob("claude-*"))) == 1
