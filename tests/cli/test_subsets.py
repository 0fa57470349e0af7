"""Which tools are deferred and which skills are only named, and that the choice then stands."""

import json

import pytest
from support.prompts import OPUS
from support.skills import LISTING, PDF, SKILLS, SLIDES

LEAN = {"FAREBOX_LEAN": "1"}
OTHERS = {"Bash": "Runs a command.", "StructuredOutput": "Gives the answer.", "ToolSearch": "Loads tools."}
TOOLS = [{"name": name, "description": about} for name, about in (SKILLS | OTHERS).items()]
ALL_BUT_PDF = [name for name in SKILLS if name != "pdf"]


def begin(adapter, text=PDF, tools=TOOLS):
    answer = adapter.send("prompt", text=text)
    return adapter.send("pick", text=text, tools=tools) if answer.get("pick") else answer


def respond(adapter):
    adapter.step()
    adapter.answered(OPUS, routed=False)


@pytest.mark.parametrize(
    ("settings", "env", "defers"),
    [
        ({}, {}, False),
        ({}, LEAN, True),
        ({"tools": {"subset": True}}, {}, True),
        ({"tools": {"subset": False}}, LEAN, False),
        ({"enabled": False}, LEAN, False),
    ],
)
def test_when_there_is_a_subset(home, settings, env, defers):
    home.write_config(json.dumps(settings))
    adapter = home.serve(env=env)
    assert begin(adapter).get("defer") == (ALL_BUT_PDF if defers else None)
    assert ("listing" in adapter.send("skills", listing=LISTING, text=PDF)) == defers


def test_the_agent_is_told_what_it_can_load(home):
    assert (
        begin(home.serve(env=LEAN))["context"]
        == f"These tools load through ToolSearch: {', '.join(ALL_BUT_PDF)}."
    )


def test_nothing_is_deferred_that_could_not_be_found_or_for_a_slash_command(home):
    assert begin(home.serve(env=LEAN), tools=TOOLS[:-1]) == {}
    assert begin(home.serve(session="t", env=LEAN), "/loop 5m check") == {}


def test_the_size_and_the_always_visible_set_are_settings(home):
    many = TOOLS + [{"name": f"mcp__shop__order_{n}", "description": "Reads an order."} for n in range(140)]
    assert len(begin(home.serve(env=LEAN), tools=many)["defer"]) == 146 - 12
    home.ok("config", "tools.most", "1")
    home.ok("config", "tools.always", '["slides"]')
    deferred = begin(home.serve(session="t", env=LEAN), tools=many)["defer"]
    assert {tool["name"] for tool in many} - set(deferred) == {
        "pdf",
        "slides",
        "StructuredOutput",
        "ToolSearch",
    }
    assert "use a list of names" in home.error("config", "tools.always", "Bash")


def test_the_choice_outlasts_the_child_a_compaction_and_the_switch(home):
    adapter = home.serve(env=LEAN)
    begin(adapter)
    respond(adapter)
    adapter.send("compacted")
    home.ok("off")
    resumed = home.serve()
    assert resumed.send("start") == begin(resumed, SLIDES) == {"defer": ALL_BUT_PDF}


@pytest.mark.parametrize(
    ("host", "events", "prompt", "shown"),
    [
        ("opencode", ["compact"], SLIDES, "slides"),
        ("pi", ["compact", "compacted"], SLIDES, "slides"),
        ("hermes", ["compact"], "go on", "pdf"),
        ("hermes", ["compact", "step"], SLIDES, "pdf"),
        ("hermes", ["compacted"], SLIDES, "pdf"),
    ],
)
def test_other_hosts_choose_again_between_a_compaction_and_the_next_request(
    home, host, events, prompt, shown
):
    home.ok("preset", "auto")
    home.ok("config", "tools.subset", "on")
    tools = [*TOOLS[: len(SKILLS)], {"name": "load_tools"}]
    adapter = home.serve(host=host)
    assert begin(adapter, tools=tools)["defer"] == ALL_BUT_PDF
    respond(adapter)
    messages = [{"role": "user", "content": PDF}, {"role": "assistant", "content": "It is done."}]
    for event in events:
        adapter.step(1) if event == "step" else adapter.send(event, trigger="asked", messages=messages)
    deferred = [name for name in SKILLS if name != shown]
    answer = begin(adapter, prompt, tools)
    assert answer["defer"] == deferred
    assert answer["context"] == f"These tools load through load_tools: {', '.join(deferred)}."
    respond(adapter)
    assert begin(adapter, PDF, tools) == {"defer": deferred}


def test_a_prompt_that_begins_with_a_path_is_no_command(home):
    assert begin(home.serve(env=LEAN), f"/tmp/form.pdf: {PDF}")["defer"] == ALL_BUT_PDF


def test_a_clear_keeps_it_unless_farebox_is_off(home):
    begin(home.serve(env=LEAN))
    cleared = home.serve(session="t", env=LEAN)
    cleared.send("start", cleared_session="s")
    assert begin(cleared, SLIDES)["defer"] == ALL_BUT_PDF
    home.ok("off")
    cleared = home.serve(session="u", env=LEAN)
    cleared.send("start", cleared_session="t")
    assert begin(cleared, SLIDES) == {"defer": []}


def test_a_conversation_with_a_past_is_left_whole(home):
    home.add_response()
    adapter = home.serve(env=LEAN)
    assert begin(adapter) == adapter.send("skills", listing=LISTING, text=PDF) == {}


def test_a_listing_names_every_skill_and_changes_only_after_a_compaction(home):
    adapter = home.serve(env=LEAN)
    begin(adapter)
    first = adapter.send("skills", listing=LISTING, text=PDF)["listing"]
    assert [line[2:].split(":")[0] for line in first.splitlines()[2:]] == list(SKILLS)
    assert SKILLS["pdf"] in first and sum(about in first for about in SKILLS.values()) <= 3
    respond(adapter)
    assert adapter.send("skills", listing=LISTING, text=SKILLS["flamegraph"]) == {"listing": first}
    assert adapter.send("skills", listing=LISTING + "\n- late: A new one.", text=PDF) == {}
    adapter.send("compacted")
    assert (
        SKILLS["flamegraph"] in adapter.send("skills", listing=LISTING, text=SKILLS["flamegraph"])["listing"]
    )


def test_a_name_with_spaces_is_not_lost(home):
    adapter = home.serve(env=LEAN)
    begin(adapter)
    listing = LISTING + "\n- my notes: Keeps notes.\n- only-named"
    assert adapter.send("skills", listing=listing, text=PDF)["listing"].endswith("\n- my notes\n- only-named")
