"""The same cases through every adapter, in the real hosts. A tick in docs/hosts.md is a run of one here."""

import importlib
import json
import re

import pytest
from support import features
from support.extensions import write
from support.prompts import BULK, HARD, STANDARD, TINY, UNREADABLE

DRIVERS = {
    "Claude Code": "claude_driver.ClaudeDriver",
    "Pi": "pi.Pi",
    "OpenCode 1": "opencode.OpenCode1",
    "OpenCode 2": "opencode.OpenCode2",
    "Hermes": "hermes.Hermes",
    "Codex": "codex.Codex",
}
SHOWN = set()


def shows(feature):
    SHOWN.add(feature)
    hosts = features.table()[feature]
    return pytest.mark.parametrize(
        "bare", hosts, ids=[host.replace(" ", "") for host in hosts], indirect=True
    )


@pytest.fixture
def bare(request, home):
    module, name = DRIVERS[request.param].split(".")
    driver = getattr(importlib.import_module(f"support.{module}"), name)(home)
    yield driver
    driver.close()


@pytest.fixture
def host(home, bare):
    home.ok("init", "--yes", "--preset", "auto", "--host", bare.name)
    home.ok("config", "briefs", "off")
    return bare


def requests_about(host, text):
    """Those of any loop, but no side calls."""
    return [
        each
        for each in host.api.requests
        if each in host.api.turns() + host.api.turns(True) and text in each.text
    ]


def test_every_tick_has_a_test():
    assert set(features.table()) == SHOWN


@shows("Routes each prompt")
@pytest.mark.parametrize(
    ("prompts", "tiers"), [([TINY, HARD], ["LIGHT", "HEAVY"]), ([STANDARD], ["STANDARD"])]
)
def test_prompts_are_routed(home, host, prompts, tiers):
    host.run(*prompts)
    assert [each.model for each in host.api.turns()] == [getattr(host, tier) for tier in tiers]
    assert [row["tier"] for row in home.rows("decisions")] == [tier.lower() for tier in tiers]
    assert home.failures() == {}


@shows("Routes each subagent")
def test_a_subagent_is_routed(home, host):
    home.ok("preset", "subagents")
    host.api.script = {HARD: [host.subagent(BULK), "all done"], BULK: ["renamed"]}
    host.run(HARD)
    assert {each.model for each in requests_about(host, HARD)} == {host.HEAVY}
    assert {each.model for each in requests_about(host, BULK) if HARD not in each.text} == {host.LIGHT}
    assert home.failures() == {}


@shows("Retries a refused model")
def test_a_refused_request_goes_to_the_own_model(home, host):
    host.api.refusals = {host.LIGHT: 404}
    host.api.script = {TINY: ["it is pushed"]}
    assert "it is pushed" in host.run(TINY)
    assert (host.api.turns()[0].model, host.api.turns()[-1].model) == (host.LIGHT, host.HEAVY)
    assert "refused" in home.failures()


@shows("Rule checks")
def test_a_broken_rule_is_blocked_and_cited(home, host):
    write(home.project / "AGENTS.md", "# Rules\n\n- Never use `console.log`.\n- Never run `touch`.\n")
    host.api.script = {
        HARD: [
            host.write(home.project / "bad.js", "console.log(1)\n"),
            host.shell("touch made"),
            host.write(home.project / "good.js", "export const one = 1\n"),
        ]
    }
    host.run(HARD)
    last = host.api.turns()[-1].text
    assert "AGENTS.md:3" in last and "AGENTS.md:4" in last
    assert [path.name for path in home.project.iterdir() if path.name in ("bad.js", "made", "good.js")] == [
        "good.js"
    ]


@shows("Brief checks")
def test_a_thin_brief_is_sent_back(home, host):
    home.ok("config", "briefs", "on")
    brief = "Refactor the payment module and fix whatever is broken."
    host.api.script = {HARD: [host.subagent(brief), "I will say more"]}
    host.run(HARD)
    assert "a subagent knows only its brief" in host.api.turns()[-1].text
    assert all(HARD in each.text for each in requests_about(host, brief))


@shows("Verbatim compaction")
def test_compaction_keeps_the_words(home, host):
    first = "the deploy key is called AZURE-HERON-7; our workers deadlock under load, find the root cause"
    dumps = [host.shell(f"seq -f 'line %g of dump {n}, with some filling' 400") for n in range(8)]
    host.api.script = {first: [*dumps, "the dumps are read"], STANDARD: ["it is added"], HARD: ["found"]}
    host.api.side_reply = "A SUMMARY BY THE MODEL"
    host.compact([first, STANDARD], HARD)
    before, after = requests_about(host, STANDARD)[0].text, host.api.turns()[-1].text
    assert HARD in after and "AZURE-HERON-7" in after and "A SUMMARY BY THE MODEL" not in after
    assert after.count("with some filling") < before.count("with some filling") / 2
    originals = set(re.findall(r"/[^\s\"\\]+/farebox/[^\s\"\\]+\.txt", after))
    assert any("of dump 0," in open(path).read() for path in originals)  # noqa: SIM115
    assert len(home.rows("compactions")) == 1


@shows("Skill hints")
def test_a_skill_is_hinted(home, host):
    home.ok("config", "hints", "on")
    host.add_skill("pdf-forms", "Fill in PDF forms, merge PDF files and extract their text and tables.")
    host.add_skill("db-migrations", "Write and review database schema migrations for PostgreSQL.")
    host.run("fill in the fields of this PDF form and merge it with the appendix")
    assert host.api.turns()[0].text.count('Hint: the skill \\"pdf-forms\\"') == 1


@shows("Tool subsets")
def test_unlikely_tools_wait_to_be_asked_for(home, host):
    home.ok("config", "tools.subset", "on")
    things = "invoice payroll parcel recipe flight hotel podcast tweet stock lamp thermostat".split()  # noqa: SIM905
    host.add_tools(
        {f"get_{thing}": f"Look up a {thing} by its id." for thing in things}
        | {"get_weather": "Get the weather forecast for a city."}
    )
    host.run("what is the weather forecast for Lisbon tomorrow?")
    first = host.api.turns()[0]
    names = " ".join(host.tool_names(first))
    assert "get_weather" in names and "get_payroll" not in names


@shows("Verify gate")
def test_an_unchecked_claim_is_sent_back(home, host):
    home.ok("config", "verify", "on")
    edit = host.write(home.project / "app.js", "export const one = 1\n")
    host.api.script = {HARD: [edit, "Done. The bug is fixed and everything works now."]}
    host.run(HARD)
    assert host.api.turns()[-1].text.count("no test or build has passed") == 1


@shows("Second opinion")
def test_the_small_model_is_asked_when_the_judge_is_unsure(home, host):
    home.ok("config", "judge.second_opinion", "always")
    host.api.side_reply = json.dumps({"bucket": {"tiny": 0.02, "bulk": 0.03, "standard": 0.9, "hard": 0.05}})
    host.run(UNREADABLE)
    assert host.LIGHT in {each.model for each in host.api.requests if each not in host.api.turns()}
    assert host.api.turns()[0].model == host.STANDARD


@shows("Usage in the ledger")
def test_the_bill_is_the_apis(home, host):
    host.api.script = {TINY: [host.shell("echo one"), host.subagent(BULK), "it is pushed"], BULK: ["renamed"]}
    host.run(TINY, HARD)
    totals = home.report("cost", "daily")["totals"]
    prompt = totals["inputTokens"] + totals["cacheReadTokens"] + totals["cacheCreationTokens"]
    assert (prompt, totals["outputTokens"]) == host.billed() and totals["totalCost"] > 0
    assert home.report("cost", "daily")["totals"] == totals


@shows("`/route`")
def test_route_is_the_command_line(home, host):
    assert "frugal" in host.route("preset frugal")
    assert home.report("status")["preset"] == "frugal" and not host.api.turns()


@shows("Status line")
def test_the_status_line_has_the_route_and_the_cost(host):
    assert re.search(r"auto: .*total \$", host.status_line(TINY), re.S)


@shows("Fails open")
@pytest.mark.parametrize(
    "fault", ["missing", "kill -SEGV $$", "exec /bin/sleep 100"], ids=["missing", "crash", "hang"]
)
def test_the_host_finishes_without_farebox(home, host, fault):
    program = home.data / "program/farebox"
    program.unlink()
    if fault != "missing":
        program.write_text(f"#!/bin/sh\n{fault}\n")
        program.chmod(0o700)
    host.api.script = {TINY: [host.write(home.project / "made.txt", "x\n"), "it is pushed"]}
    assert "it is pushed" in host.run(TINY)
    assert (home.project / "made.txt").exists() and {each.model for each in host.api.turns()} == {host.HEAVY}


@shows("`doctor --deep`")
def test_doctor_checks_the_login(home, host):
    def login():
        checks = json.loads(home.run("doctor", "--deep", "--json", timeout=120, **host.env).stdout)["checks"]
        return [check["health"] for check in checks if check["subject"].endswith(" login")]

    assert login() == ["ok"] and host.api.requests
    host.api.refusals = {"": 403}
    assert login() == ["problem"]


@shows("Uninstalls exactly")
def test_uninstall_restores_the_files(home, bare):
    def files():
        ours = (home.data, home.config.parent)
        found = (path for path in home.path.rglob("*") if not any(path.is_relative_to(each) for each in ours))
        return {path: path.read_bytes() for path in found if path.is_file()}

    before = files()
    home.ok("init", "--yes", "--host", bare.name)
    assert files() != before
    home.ok("uninstall", "--yes")
    assert files() == before
