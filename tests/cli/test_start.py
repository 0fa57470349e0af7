"""start, agents and pick's command, with stand-ins for the hosts."""

import json
import os
import pty
import subprocess
import tomllib

import pytest
from support.extensions import add_skill, write
from support.prompts import BULK, HARD, OPUS, STANDARD, TINY, UNREADABLE
from support.scratch import FAREBOX
from support.stand_ins import add_program, move_tier

AWKWARD = '--dry-run=1 it\'s $(touch x) `y` "z" \\ !a\n\tcafé \x1b[2J \u202e: fix the typo'


@pytest.fixture(autouse=True)
def claude(home):
    add_program(home, "claude")


def start(home, *args, **options):
    done = home.run("start", *args, **options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout) | {"said": done.stderr}


def value(argv, flag):
    assert argv.count(flag) <= 1
    return argv[argv.index(flag) + 1] if flag in argv else None


def seat(argv):
    return value(argv, "--model"), value(argv, "--effort")


@pytest.mark.parametrize(
    ("prompt", "expected", "lean", "subagent"),
    [
        (TINY, ("haiku", "low"), True, False),
        (BULK, ("haiku", "high"), True, False),
        (STANDARD, ("sonnet", "medium"), False, True),
        (HARD, ("opus", "high"), False, True),
        (UNREADABLE, (None, None), False, False),
    ],
)
def test_it_decides_under_inherit(home, prompt, expected, lean, subagent):
    run = start(home, prompt)
    assert (seat(run["argv"]), run["argv"][-2:]) == (expected, ["--", prompt])
    assert ("--strict-mcp-config" in run["argv"], "takes a restart" in run["said"]) == (lean, lean)
    assert run["env"].get("FAREBOX_LEAN") == ("1" if lean else None)
    assert ("--agents" in run["argv"]) == subagent
    assert home.report("pick", prompt)["command"] == ["claude", *run["argv"]]


def test_a_preset_that_names_a_model_is_followed(home):
    home.ok("preset", "mine")
    assert seat(start(home, TINY)["argv"]) == ("opus", "medium")


@pytest.mark.parametrize("off", [["off"], ["off", "--here"]])
def test_nothing_is_decided_while_off(home, off):
    home.ok(*off)
    run = start(home, TINY, "--", "-p", FAREBOX_START="0,model", FAREBOX_LEAN="1")
    assert run["argv"] == ["-p", "--", TINY]
    assert not [name for name in run["env"] if name.startswith("FAREBOX")]


def test_the_users_arguments_win(home):
    own = ["--model=fable", "--effort", "max", "--agents", "{}", "--json", "--add-dir", "a", "b"]
    assert start(home, HARD, "--", *own)["argv"] == [*own, "--", HARD]
    assert seat(start(home, TINY, CLAUDE_CODE_EFFORT_LEVEL="max")["argv"]) == ("haiku", None)
    for flags in (["--mcp-config", "x.json"], ["--continue"], ["-pc"], ["-cp"], ["--tools", "Skill"]):
        assert "--disallowedTools" not in start(home, TINY, "--", *flags)["argv"]


@pytest.mark.parametrize(
    ("host", "own", "chooses_model"),
    [
        ("codex", ["-mgpt"], True),
        ("codex", ["-cmodel=gpt"], True),
        ("codex", ["--config=model=gpt"], True),
        ("codex", ["-c", 'model = "gpt"'], True),
        ("codex", ["--add-dir", "model"], False),
        ("codex", ["-c"], False),
        ("hermes", ["--provider", "other"], True),
        ("pi", ["--provider", "other"], True),
    ],
)
def test_a_model_of_the_users_is_seen_however_it_is_spelt(home, host, own, chooses_model):
    add_program(home, host)
    move_tier(home, "light", host)
    assert ("acme/small-1" in start(home, TINY, "--", *own)["argv"]) != chooses_model


def test_codexs_short_name_for_exec(home):
    add_program(home, "codex")
    assert start(home, "--host", "codex", TINY, "--", "e") == start(home, "--host", "codex", TINY)


def test_work_that_needs_a_skill_or_service_is_not_lean(home):
    write(home.project / ".mcp.json", {"mcpServers": {"Acme-Billing": {"command": "x"}}})
    skilled = "write the release notes for this version"
    prompts = [skilled, "list the acme invoices", "post that to Slack", "/deploy now", TINY]
    add_skill(home, "release-notes", "Writes the release notes for a version from the commit history.")
    assert [home.report("pick", prompt)["lean"] for prompt in prompts] == [False] * 4 + [True]


@pytest.mark.parametrize("prompt", [AWKWARD, "it's a 'typo' in $HOME; fix *", "- fix this"])
def test_a_prompt_stays_the_prompt(home, prompt):
    argv = start(home, prompt, "--", "--allowedTools", "Bash")["argv"]
    assert argv[-4:] == ["--allowedTools", "Bash", "--", prompt]
    shown = home.ok("pick", prompt, "--", "--allowedTools", "Bash", COLUMNS="40")
    line = next(line for line in shown.split("\n") if line.startswith("command")).removeprefix("command")
    assert line.isprintable()
    ran = subprocess.run(["/bin/bash", "--norc", "-c", line], env=home.env, input=b"", capture_output=True)
    assert json.loads(ran.stdout)["argv"] == argv


def test_a_prompt_that_looks_like_a_flag_or_subcommand(home):
    assert start(home, "--", "--verbose", "--", "-p")["argv"][-3:] == ["-p", "--", "--verbose"]
    assert start(home, "update")["argv"][-1] == "update "
    assert start(home, "-", stdin=f"\ufeff{TINY}\r\n")["argv"][-1] == TINY


def test_bad_input(home):
    assert "NUL" in home.error("start", "-", stdin="fix\0this")
    assert "over 120 KiB" in home.error("start", "-", stdin="fix " * 40_000)
    assert "over 120 KiB" in home.ok("pick", "-", stdin="fix " * 40_000)
    assert "a -- of their own" in home.error("start", TINY, "--", "--", "x")
    assert "claude, opencode, codex, pi or hermes" in home.error("config", "tiers.light.host", "vim")
    move_tier(home, "light", "pi")
    assert "pi is not on PATH" in home.error("start", TINY)


def at_terminal(home, *args, piped=b""):
    ours, theirs = pty.openpty()
    with open(ours, "rb", buffering=0) as screen, open(theirs, "wb") as output:
        subprocess.run([FAREBOX, *args], input=piped, stdout=output, env=home.env, check=True)
        return json.loads(screen.readline())


def test_after_a_piped_prompt_the_host_reads_the_terminal(home):
    add_program(home, "claude", "print(json.dumps([sys.argv[-1], os.isatty(0)]))")
    assert at_terminal(home, "start", "-", piped=TINY.encode()) == [TINY, True]
    assert at_terminal(home, "start", TINY, piped=b"a log") == [TINY, False]


@pytest.mark.parametrize(
    ("host", "about", "interactive", "piped"),
    [
        (
            "codex",
            "",
            "--model M -c model_reasoning_effort=low -- P",
            "exec --model M -c model_reasoning_effort=low -- P",
        ),
        ("pi", "", "--model M --thinking low -- P", "--model M --thinking low --print -- P"),
        ("opencode", "1.19.5", "--model M --prompt=P", "run --model M --variant low -- P"),
        (
            "opencode",
            "opencode v2.2.5",
            "mini --standalone --model M#low --prompt=P",
            "run --standalone --model M#low P",
        ),
        ("hermes", "--reasoning", *["chat --model M --reasoning low --query=P"] * 2),
        ("hermes", "", *["chat --model M --query=P"] * 2),
    ],
)
def test_other_hosts(home, host, about, interactive, piped):
    add_program(home, host, about=about)
    move_tier(home, "light", host)
    for run, expected in ((at_terminal(home, "start", TINY), interactive), (start(home, TINY), piped)):
        assert run["argv"] == [
            word.replace("P", TINY).replace("M", "acme/small-1") for word in expected.split()
        ]


def test_live_routing_ignores_a_tier_that_lives_elsewhere(auto):
    move_tier(auto, "light", "codex")
    assert auto.serve(own_model=OPUS).ask(TINY) == ("haiku", "low")


def test_the_light_subagent_comes_from_the_settings(home):
    home.ok("config", "tiers.light.model", "claude-haiku-4-5")
    home.ok("config", "tiers.light.effort", "max")
    printed = json.loads(home.ok("agents", "claude"))
    assert printed == json.loads(value(start(home, HARD)["argv"], "--agents"))
    assert [printed["farebox-light"][key] for key in ("model", "effort")] == ["claude-haiku-4-5", "max"]
    assert "config hosts.opencode.light PROVIDER/MODEL" in home.error("agents", "opencode")
    home.ok("config", "hosts.opencode.light", "acme/tiny")
    assert "acme/tiny" in home.ok("agents", "opencode")
    home.write_config(json.dumps({"tiers": {"light": {"effort": "max"}}}))
    assert "use claude or opencode" in home.error("agents", "pi")
    move_tier(home, "light", "opencode")
    agent = json.loads(home.ok("agents", "opencode"))["agent"]["farebox-light"]
    assert [agent[key] for key in ("mode", "model", "variant")] == ["subagent", "acme/small-1", "max"]


def test_codex_is_told_to_give_the_server_the_variables_that_move_settings(home):
    move_tier(home, "light", "pi")
    move_tier(home, "heavy", "codex")
    add_program(home, "pi")
    add_program(home, "codex")
    home.env |= {"XDG_CONFIG_HOME": str(home.path / ".config"), "PI_CODING_AGENT_DIR": str(home.path / "pi")}
    [setting] = [word for word in start(home, HARD)["argv"] if word.startswith("mcp_servers.")]
    server = tomllib.loads(setting)["mcp_servers"]["farebox"]
    assert server["env_vars"] == ["XDG_CONFIG_HOME", "PI_CODING_AGENT_DIR"]


def test_the_server_is_offered_when_it_is_usable(home):
    move_tier(home, "light", "pi")
    assert value(start(home, HARD)["argv"], "--mcp-config") is None
    add_program(home, "pi")
    server = {"command": os.fspath(FAREBOX), "args": ["mcp", "--host", "claude"]}
    assert json.loads(value(start(home, HARD)["argv"], "--mcp-config")) == {"mcpServers": {"farebox": server}}
    assert value(start(home, HARD, "--", "--mcp-config", "x.json")["argv"], "--mcp-config") == "x.json"
