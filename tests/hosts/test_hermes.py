"""What the contract leaves out, in the real Hermes."""

import json
import re
import sqlite3
from contextlib import closing

import pytest
from support.extensions import write
from support.hermes import Hermes
from support.messages_api import USAGE
from support.prompts import BULK, HARD, STANDARD, TINY


@pytest.fixture
def bare(home):
    with closing(Hermes(home)) as driver:
        yield driver


@pytest.fixture
def host(home, bare):
    home.ok("init", "--yes", "--preset", "auto", "--host", "hermes")
    home.ok("config", "briefs", "off")
    return bare


def test_under_inherit_the_request_is_the_same(home, bare):
    bare.run(TINY)
    home.ok("init", "--yes", "--preset", "inherit", "--host", "hermes")
    bare.run(TINY)
    without, with_plugin = (
        re.sub(r"Conversation started: [^\\]*", "", each.text) for each in bare.api.turns()
    )
    assert with_plugin == without and len(home.rows("decisions")) == 1


def test_an_hours_cache_and_fast_mode_are_priced_as_such(home, host):
    host.configure("prompt_caching", {"cache_ttl": "1h"})
    host.api.usage = lambda _: USAGE | {"speed": "fast"}
    host.run(TINY)
    home.ok("cost")
    [row] = home.rows("requests")
    assert (row["write_5m"], row["write_1h"], row["fast"]) == (0, USAGE["cache_creation_input_tokens"], 1)


def test_the_users_choices_win(home, host):
    with host.screen() as screen:
        screen.ask(TINY)
        assert "routed: haiku-4-5" in screen.text
        screen.enter(f"/model {host.STANDARD}", "Model switched")
        screen.ask(TINY)
    light, chosen = host.api.turns()
    assert "thinking" not in light.body and light.body["max_tokens"] <= 64000
    assert (light.choice, chosen.model) == ((host.LIGHT, None), host.STANDARD)
    assert home.failures() == {}


def test_a_subagent_keeps_the_rules_and_routing_saves(home, host):
    write(home.project / "AGENTS.md", "- Never run `touch`.\n")
    host.api.script = {TINY: [host.subagent(BULK), "done"], BULK: [host.shell("touch made"), "refused"]}
    host.run(TINY)
    assert "AGENTS.md:1" in host.api.turns(agents=True)[-1].text and not (home.project / "made").exists()
    home.ok("cost")
    assert [row["routed_from"] for row in home.rows("requests")] == [f"anthropic/{host.HEAVY}"] * 4
    assert re.search(r"saved\D*\d", home.ok("status"), re.I)
    with closing(sqlite3.connect(host.folder / "state.db")) as state:
        assert set(state.execute("SELECT model FROM sessions")) == {(host.HEAVY,)}


def test_tasks_in_a_string_are_read(home, host):
    home.ok("config", "briefs", "on")
    tasks = json.dumps([{"goal": "Fix the bug in the parser and refactor it."}])
    host.api.script = {TINY: [{"tool": "delegate_task", "input": {"tasks": tasks}}, "done"]}
    host.run(TINY)
    assert "[farebox] Not started" in host.api.turns()[-1].text


def test_a_hidden_tool_comes_back(home, host):
    home.ok("config", "tools.subset", "on")
    host.add_tools({f"get_{thing}": f"Look up a {thing}." for thing in ("forecast", "payroll", "parcel")})
    prompt = "what is the forecast for Lisbon?"
    host.api.script = {prompt: [{"tool": "load_tools", "input": {"names": ["get_payroll"]}}, "done"]}
    host.send_thinking_back()
    host.run(prompt)
    first, second = host.api.turns()
    assert re.search("load through load_tools: [^.]*get_payroll", first.text)
    assert set(host.tool_names(second)) - set(host.tool_names(first)) == {"get_payroll"}
    assert second.fault is None


def test_stale_thinking_is_not_blamed_on_the_routed_model(home, host):
    host.send_thinking_back()
    # Hermes takes the first reply's thinking out of the third request, and the stand-in refuses that.
    host.api.script = {TINY: [host.shell("echo one"), "it is pushed"], "and the tags": ["they are pushed"]}
    assert "they are pushed" in host.run(TINY, "push that and the tags")
    refused, retried = host.api.turns()[2:]
    assert refused.fault and refused.model == retried.model != host.HEAVY and home.failures() == {}


def test_hermes_summarises_when_farebox_is_off(home, host):
    home.ok("off")
    host.api.side_reply = "A SUMMARY BY THE MODEL"
    host.configure("compression", {"protect_last_n": 1, "protect_first_n": 1, "target_ratio": 0.1})
    host.api.script = {HARD: [*(host.shell(f"seq -f 'line %g of dump {n}' 1500") for n in range(6)), "read"]}
    host.compact([HARD, STANDARD], TINY)
    assert "[CONTEXT COMPACTION" in host.api.turns()[-1].text and not home.rows("compactions")


def test_a_full_context_is_compacted_in_mid_turn_and_resumes(home, host):
    dumps = [host.shell(f"seq -f 'line %g of dump {n}, with some filling' 400") for n in range(8)]
    host.api.script = {HARD: [*dumps, "read"]}
    host.api.usage = lambda request: USAGE | {"input_tokens": 180000 if len(host.api.turns()) == 8 else 3}
    host.run(HARD, STANDARD)
    sizes = [each.text.count("with some filling") for each in host.api.turns()]
    assert max(sizes[8:]) < sizes[7] and {each.status for each in host.api.requests} == {200}
    assert len(home.rows("compactions")) == 1 and home.failures() == {}


def test_the_user_is_asked_to_confirm(home, host):
    write(home.project / "AGENTS.md", "- Never run `touch`.\n")
    host.api.script = {HARD: [host.shell("touch made")] * 2}
    with host.screen() as screen:
        screen.enter(HARD, r"(?s)AGENTS.md:1.*Deny|Deny.*AGENTS.md:1")
        assert not (home.project / "made").exists()


def test_start_runs_hermes_on_the_tier(home, host):
    for tier, model in (("light", host.LIGHT), ("heavy", host.HEAVY)):
        home.ok("config", f"tiers.{tier}.host", "hermes")
        home.ok("config", f"tiers.{tier}.model", model)
    host.api.script = {TINY: ["it is pushed"]}
    assert "it is pushed" in home.run("start", TINY, timeout=120, **host.env).stdout
    assert [each.model for each in host.api.turns()] == [host.LIGHT]
    states = [path.read_bytes() for path in (home.data / "sessions").iterdir()]
    assert any(b'"started":2' in state for state in states)  # so that model is no ceiling
