"""What the contract leaves out, in both versions of the real OpenCode."""

import json
import re

import pytest
from support.extensions import write
from support.messages_api import USAGE
from support.opencode import OpenCode1, OpenCode2, model
from support.prompts import BULK, HARD, STANDARD, TINY, UNREADABLE
from support.scratch import FAREBOX
from support.waiting import wait_until


@pytest.fixture(params=[OpenCode1, OpenCode2])
def host(request, home):
    driver = request.param(home)
    home.ok("init", "--yes", "--preset", "auto", "--host", "opencode")
    home.ok("config", "briefs", "off")
    yield driver
    driver.close()


def test_the_users_model_stays_theirs_and_their_choice_wins(home, host):
    host.run(TINY)
    assert host.choices() == [(host.LIGHT, "low")] and host.own_model() == host.HEAVY
    assert re.search(r"[Ss]aved.*\$0\.0[1-9]", home.ok("status"))
    host.say_to(host.STANDARD, TINY)
    assert host.api.turns()[-1].model == host.STANDARD
    assert home.failures() == {}


def test_a_side_call_counts_once(home, host):
    home.ok("config", "judge.second_opinion", "always")
    host.api.side_reply = json.dumps({"bucket": {"tiny": 0.02, "bulk": 0.03, "standard": 0.9, "hard": 0.05}})
    host.run(UNREADABLE)
    assert [each.model for each in host.api.requests] == [host.LIGHT, host.STANDARD]
    assert home.report("cost", "daily")["totals"]["outputTokens"] == host.billed()[1]


def test_inherit_alters_no_request(home, host):
    home.ok("preset", "inherit")
    host.run(TINY)
    host.stop()
    home.ok("uninstall", "--yes")
    host.run(TINY)
    with_farebox, without = (re.sub(r"ses_\w+", "", each.text) for each in host.api.turns())
    assert with_farebox == without


def test_a_subagents_patch_is_checked(home, host):
    home.ok("preset", "inherit")
    home.ok("config", "rules.mode", "block")
    provider = host.settings["provider"]["acme"] | {"models": {"gpt-5.5": model(5)}}
    host.configure(model="acme/gpt-5.5", provider={"acme": provider})
    write(home.project / "AGENTS.md", "- Never use `console.log`.\n")
    patch = "*** Begin Patch\n*** Add File: bad.js\n+console.log(1)\n*** End Patch"
    host.api.script = {
        HARD: [host.subagent(BULK)],
        BULK: [{"tool": host.patch_tool, "input": {"patchText": patch}}],
    }
    host.run(HARD)
    assert host.patch_tool in host.tool_names(host.api.turns()[1])
    assert "AGENTS.md:1" in host.api.turns()[2].text and not (home.project / "bad.js").exists()


def test_what_is_left_out_can_be_got_back(home, host):
    home.ok("config", "tools.subset", "on")
    host.add_tools({"get_payroll": "Look up a payroll by its id.", "get_weather": "Get a city's forecast."})
    for number in range(12):
        host.add_skill(f"chore-{number}", f"Does household chore number {number} with great care.")
    first = "what is the weather forecast for Lisbon tomorrow?"
    dumps = [host.shell(f"seq -f 'line %g of dump {n}, with some filling' 400") for n in range(8)]
    host.api.script = {first: [{"tool": "load_tools", "input": {"names": ["get_payroll"]}}, *dumps, "fine"]}
    host.compact([first, STANDARD], HARD)
    before, after = host.api.turns()[:2]
    assert "get_payroll" not in host.tool_names(before) and "get_payroll" in host.tool_names(after)
    assert "chore-11" in before.text and before.text.count("with great care") < 12

    host.summarise()
    original = min((home.data / "set-aside").glob("*/*.txt"), key=lambda path: path.stat().st_mtime)
    host.api.script = {TINY: [host.read(original)]}
    host.say(TINY)
    last = host.api.turns()[-1]
    assert "of dump 0," in str(last.results()[-1])
    summary = str(last.body["messages"][:2])
    assert summary.count("The conversation so far") == summary.count(first) == 1


def test_the_terminal_keeps_the_users_model_and_asks_them(home, host):
    write(home.project / "AGENTS.md", "- Never run `touch`.\n")
    host.api.script = {TINY: ["it is pushed"], HARD: [host.shell("touch made")] * 2 + ["it is made"]}
    host.open()
    host.type(TINY)
    host.wait_for(r"routed: .*haiku")
    host.wait_for(r"total \$")
    wait_until(lambda: "interrupt" not in host.screen(), host.screen)
    host.type(HARD)
    host.wait_for("Farebox blocked this once")
    assert not (home.project / "made").exists()
    host.tmux("send-keys", "Enter")
    host.wait_for("it is made")
    assert (home.project / "made").exists()
    assert {row["own_model"] for row in home.rows("decisions")} == {f"acme/{host.HEAVY}"}


def test_a_prompt_typed_during_a_routed_turn_keeps_the_users_model(home, host):
    waits = host.shell("touch started; while [ ! -e go ]; do sleep 0.1; done")
    host.api.script = {TINY: [waits, "it is pushed"], HARD: ["it is made"]}
    host.open()
    host.type(TINY)
    wait_until((home.project / "started").exists, host.screen)
    host.wait_for("touch started")
    host.type(HARD)
    wait_until(lambda: "queued" in host.screen().lower() or len(home.rows("decisions")) > 1, host.screen)
    write(home.project / "go", "")
    host.wait_for("it is made")
    assert {row["own_model"] for row in home.rows("decisions")} == {f"acme/{host.HEAVY}"}
    assert "pinned" not in {row["reason"] for row in home.rows("decisions")}


def test_a_started_conversation_can_rise_above_its_first_model(home, host):
    home.ok("config", "tiers.light.host", "opencode")
    home.ok("config", "tiers.light.model", f"acme/{host.LIGHT}")
    host.execute([FAREBOX, "start", TINY, "--", "run"])
    assert host.choices() == [(host.LIGHT, "low")]
    host.session = home.rows("decisions")[0]["session"]
    host.say(HARD)
    assert host.api.turns()[-1].model == host.HEAVY


def test_a_rate_limit_on_the_routed_model_falls_back(home, host):
    host.api.refusals = {host.LIGHT: 429}
    host.api.script = {TINY: ["it is pushed"]}
    host.open()
    host.type(TINY)
    host.wait_for("it is pushed")
    assert (host.api.turns()[0].model, host.api.turns()[-1].model) == (host.LIGHT, host.HEAVY)
    wait_until(lambda: "refused" in home.failures())


def test_a_pause_is_used_to_compact(home, host):
    host.settings["provider"]["acme"]["models"][host.HEAVY]["limit"]["context"] = 1_000_000
    host.configure()
    dumps = [host.shell(f"seq -f 'line %g of dump {n}, with some filling' 1000") for n in range(8)]
    host.api.script = {HARD: [*dumps, "the dumps are read"]}
    small = USAGE | {"cache_creation_input_tokens": 15_000}
    large = USAGE | {"cache_read_input_tokens": 600_000}
    host.api.usage = lambda request: large if len(request.results()) == len(dumps) else small
    host.open()
    host.type(HARD)
    assert [row["cause"] for row in wait_until(lambda: home.rows("compactions"), host.screen)] == ["turn_end"]
