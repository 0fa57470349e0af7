"""Codex's hooks, set-up and models, without Codex."""

import json
from datetime import UTC, datetime, timedelta

import pytest
from support.extensions import write
from support.prompts import BULK, HARD, STANDARD, TINY
from support.stand_ins import add_program

SOL, TERRA, LUNA = "gpt-6.2-sol", "gpt-6.1-terra", "gpt-6-luna"
PDF = "fill in the fields of this PDF form and merge it with the appendix"


def record(home, kind, minutes_ago=0, **payload):
    at = (datetime.now(UTC) - timedelta(minutes=minutes_ago)).isoformat()
    with open(home.transcript, "a") as rollout:
        print(
            json.dumps({"timestamp": at, "type": kind, "payload": payload}, separators=(",", ":")),
            file=rollout,
        )


def begin(home, **meta):
    usual = {
        "id": "s",
        "cwd": str(home.project),
        "cli_version": "0.177.4",
        "source": "cli",
        "model_provider": "openai",
    }
    home.transcript.write_text("")
    record(home, "session_meta", **usual | meta)


@pytest.fixture(autouse=True)
def conversation(home):
    home.ok("preset", "auto")
    home.ok("config", "briefs", "off")
    begin(home)


def hook(home, name, **fields):
    payload = {
        "session_id": "s",
        "transcript_path": str(home.transcript),
        "cwd": str(home.project),
        "model": SOL,
    }
    return json.loads(
        home.ok("hook", "codex", stdin=json.dumps(payload | {"hook_event_name": name} | fields)) or "{}"
    )


def call(home, tool, arguments, name="PreToolUse", **fields):
    return hook(home, name, tool_name=tool, tool_input=arguments, **fields).get("hookSpecificOutput", {})


def spawn(home, brief=BULK, tool="collaborationspawn_agent", **arguments):
    answer = call(home, tool, {"task_name": "job", "message": brief, "fork_turns": "none"} | arguments)
    assert answer.get("permissionDecision") == ("allow" if answer else None)
    changed = answer.get("updatedInput", {})
    return changed.get("model"), changed.get("reasoning_effort")


def config(home, text):
    write(home.path / ".codex/config.toml", text)


@pytest.mark.parametrize(
    ("brief", "seat"), [(BULK, (LUNA, "high")), (STANDARD, (TERRA, "medium")), (HARD, (None, "high"))]
)
def test_subagents_go_to_the_bundled_models(home, brief, seat):
    assert spawn(home, brief) == seat


def test_the_accounts_catalogue_decides(home):
    models = [
        {"slug": SOL, "visibility": "list"},
        {"slug": LUNA, "visibility": "hide"},
        {"slug": "gpt-5.6-luna", "visibility": "list", "supported_reasoning_levels": [{"effort": "low"}]},
    ]
    write(home.path / ".codex/models_cache.json", json.dumps({"models": models}))
    assert spawn(home) == ("gpt-5.6-luna", None)


def test_another_provider_has_only_the_users_tiers(home):
    begin(home, model_provider="azure")
    assert spawn(home)[0] is None
    home.ok("config", "hosts.codex.light", "acme-small")  # which Codex would refuse
    assert spawn(home)[0] is None
    home.ok("config", "hosts.codex.light", "gpt-5.6-luna")
    assert spawn(home)[0] == "gpt-5.6-luna"


def test_rules_hold_for_a_command_that_runs_outside_the_project(home):
    write(home.project / "AGENTS.md", "- Never use `console.log`.\n")
    command = {"command": "echo 'console.log(1)' > project/a.js"}
    assert call(home, "Bash", command, cwd=str(home.root))["permissionDecision"] == "deny"


def test_the_review_of_a_recorded_call_is_no_call(home):
    write(home.project / "AGENTS.md", "- Never run `touch`.\n")
    assert call(home, "Bash", {"command": "touch x"}, review_only=True) == {}
    assert call(home, "Bash", {"command": "touch x"}, review_only=False)["permissionDecision"] == "deny"


def test_what_is_named_stays(home):
    assert spawn(home, model=TERRA)[0] == TERRA
    assert spawn(home, reasoning_effort="ultra") == (LUNA, "ultra")
    write(home.path / ".codex/agents/auditor.toml", f'name = "auditor"\nmodel = "{TERRA}"\n')
    assert spawn(home, agent_type="auditor") == (None, "high")
    config(home, f'[agents]\ndefault_subagent_model = "{TERRA}"\n')
    assert spawn(home)[0] is None


def test_no_other_tool_is_approved(home):
    assert spawn(home, tool="mcp__cloud__spawn_agent") == (None, None)


def test_an_older_codex_keeps_its_forks(home):
    begin(home, cli_version="0.140.0")
    assert spawn(home, fork_turns="all") == (None, None)


@pytest.mark.parametrize(("prompt", "model"), [(BULK, LUNA), (HARD, None)])
def test_an_encrypted_brief_has_the_tier_of_the_prompt(home, prompt, model):
    home.ok("config", "briefs", "on")
    assert hook(home, "UserPromptSubmit", prompt=prompt) == {}
    assert spawn(home, "gAAAAAB" + "x" * 80)[0] == model


@pytest.mark.parametrize(
    ("files", "blocked"),
    [
        (["home/.codex/AGENTS.md"], True),
        (["project/AGENTS.md", "project/AGENTS.override.md"], True),
        (["project/TEAM.md"], True),
        (["project/CLAUDE.md"], False),
        (["AGENTS.md"], False),
    ],
)
def test_rules_are_found_as_codex_finds_them(home, files, blocked):
    config(
        home,
        "\ufeffnote = '''\n[x]\n'''\r\nproject_doc_fallback_filenames = [ # mine\r\n  'TEAM.md',\r\n]\r\n",
    )
    for path in files:
        write(home.root / path, "- Never run `touch`.\n")
    reason = call(home, "Bash", {"command": "touch x"}).get("permissionDecisionReason", "")
    assert [path for path in files if path.split("/")[-1] + ":1" in reason] == files[-1:] * blocked


@pytest.mark.parametrize("exit_code", [0, 1])
def test_the_gate_knows_whether_a_test_passed(home, exit_code):
    home.ok("config", "verify", "on")
    call(
        home,
        "apply_patch",
        {"command": "*** Begin Patch\n*** Add File: a.js\n+1\n*** End Patch"},
        "PostToolUse",
    )
    record(
        home,
        "event_msg",
        type="item_completed",
        item={"type": "CommandExecution", "id": "c1", "exit_code": exit_code},
    )
    call(home, "Bash", {"command": "npm test"}, "PostToolUse", tool_use_id="c1", tool_response="")
    answer = hook(home, "Stop", last_assistant_message="Done. The bug is fixed and everything works now.")
    assert answer.get("decision") == ("block" if exit_code else None)


@pytest.mark.parametrize(
    ("minutes", "source", "held"), [(90, "cli", True), (10, "cli", False), (90, "exec", False)]
)
def test_a_cold_send_is_held_once(home, minutes, source, held):
    home.ok("config", "cold_guard", "refuse")
    begin(home, source=source)
    usage = {"input_tokens": 250000, "cache_write_input_tokens": 900, "output_tokens": 50}
    record(home, "token_usage_record", minutes, response_id="r", model=SOL, usage=usage)
    assert ("gone cold" in hook(home, "UserPromptSubmit", prompt=TINY).get("reason", "")) == held
    assert "decision" not in hook(home, "UserPromptSubmit", prompt=TINY)


@pytest.mark.parametrize(
    ("folder", "settings", "hinted"),
    [
        ("project/.agents/skills/office/pdf", "", True),
        ("home/.codex/skills/.system/pdf", "", True),
        ("home/.codex/skills/pdf", '[[skills.config]]\npath = "{}/SKILL.md"\nenabled = false\n', False),
        (
            "home/.codex/plugins/cache/shop/docs/1.0/skills/pdf",
            '[plugins."docs@shop"]\nenabled = true\n',
            True,
        ),
        ("home/.codex/plugins/cache/shop/docs/1.0/skills/pdf", "", False),
    ],
)
def test_skills_are_found_as_codex_finds_them(home, folder, settings, hinted):
    home.ok("config", "hints", "on")
    about = "Fill in PDF forms, merge PDF files and extract their text and tables."
    write(home.root / folder / "SKILL.md", f"---\nname: pdf-forms\ndescription: {about}\n---\n")
    config(home, settings.format(home.root / folder))
    assert ("pdf-forms" in str(hook(home, "UserPromptSubmit", prompt=PDF))) == hinted


def test_reading_a_skill_counts_as_using_the_hint(home):
    home.ok("config", "hints", "on")
    path = home.path / ".agents/skills/pdf-forms/SKILL.md"
    write(
        path, "---\ndescription: Fill in PDF forms, merge PDF files and extract their text and tables.\n---\n"
    )
    hook(home, "UserPromptSubmit", prompt=PDF)
    call(home, "Bash", {"command": f"sed -n 1,200p '{path}'"})
    assert [row["used"] for row in home.rows("hints")] == [1]


def test_what_comes_back_after_a_compaction_is_small(home):
    reply = {"type": "AgentMessage", "content": [{"text": "FIRST " + "字" * 9000 + " LAST"}]}
    files = {"type": "FileChange", "status": "completed", "changes": {f"/src/{n}.c": {} for n in range(900)}}
    for item in reply, files:
        record(home, "event_msg", type="item_completed", item=item)
    context = hook(home, "SessionStart", source="compact")["hookSpecificOutput"]["additionalContext"]
    assert all(words in context for words in ["FIRST", "LAST", "/src/0.c"]) and "\ufffd" not in context
    assert len(context.encode()) < 5000


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        ("route: preset frugal", "frugal"),
        ("/route preset frugal", "frugal"),
        ("route:", "auto"),
        ("/route nonsense", "`route: help` lists them"),
        ("route: GET /users gives a 500", None),
        ("/routes.js is broken", None),
    ],
)
def test_a_typed_line_is_a_command(home, line, answer):
    said = hook(home, "UserPromptSubmit", prompt=line)
    assert (said["decision"] == "block" and answer in said["reason"]) if answer else said == {}


def test_the_users_hooks_stay_first_and_come_back(home):
    folder = home.root / "other codex"
    own = '{\r\n  "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "say done"}]}]}\r\n}\r\n'
    folder.mkdir()
    (folder / "hooks.json").write_bytes(own.encode())
    home.env["CODEX_HOME"] = str(folder)
    home.ok("init", "--yes")
    groups = json.loads((folder / "hooks.json").read_text())["hooks"]["Stop"]
    assert [group["hooks"][0]["command"].split()[-1] for group in groups] == ["done", "codex"]
    assert [path.name for path in folder.iterdir()] == ["hooks.json"]
    write(
        folder / "config.toml",
        f'features = {{hooks = false}}\n[hooks.state."{folder}/hooks.json:stop:1:0"]\nenabled = false\n',
    )
    said = " ".join(home.run("doctor").stdout.split())
    assert all(
        words in said for words in ["hooks are disabled", "switched off: Stop.", "awaiting your approval"]
    )
    home.ok("uninstall", "--yes")
    assert (folder / "hooks.json").read_bytes() == own.encode()


def test_a_file_that_codex_would_ignore_is_named(home):
    write(home.path / ".codex/hooks.json", "// mine\n{}")
    assert "plain JSON" in home.error("init", "--yes")


@pytest.mark.parametrize(("prompt", "model"), [(TINY, LUNA), (STANDARD, TERRA), (HARD, SOL)])
def test_start_uses_the_only_host(home, prompt, model):
    add_program(home, "codex")
    assert json.loads(home.run("start", prompt).stdout)["argv"][:3] == ["exec", "--model", model]
    assert home.report("pick", prompt)["model"] == model


@pytest.mark.parametrize("host", ["pi", "opencode", "hermes", "codex"])
def test_start_takes_a_host(home, host):
    config(home, 'model_provider = "acme"\n')
    add_program(home, "claude")
    add_program(home, host, about="1.19.5")
    done = home.run("start", "--host", host, STANDARD)
    assert (
        f"hosts.{host}.standard" in done.stderr and "--model" not in done.stdout and "mcp" not in done.stdout
    )
    home.ok("config", f"hosts.{host}.standard", "acme/mid-1")
    command = home.report("pick", "--host", host, STANDARD)["command"]
    assert (command[0], command[command.index("--model") + 1]) == (host, "acme/mid-1")


def test_an_unknown_host_is_refused(home):
    assert 'unknown host "vim"' in home.error("start", "--host", "vim", TINY)
