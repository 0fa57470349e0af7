"""Finding rules, and what a broken one does. tests/cases/rules has what counts as breaking one."""

import json
import os
import subprocess
import sys

import pytest
from support.scratch import ROOT

RULE = "- Never use `console.log`; use `logger.info`."
BAD = "console.log(user)\n"


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())


def call(home, tool, env=None, fields=None, **tool_input):
    return home.hook("PreToolUse", env, tool_name=tool, tool_input=tool_input, **(fields or {}))


def create(home, path="src/a.ts", content=BAD, **options):
    return call(home, "Write", file_path=str(home.project / path), content=content, **options)


def decision(answer):
    return (answer or {}).get("hookSpecificOutput", {}).get("permissionDecision")


def reason(answer):
    assert decision(answer) == "deny"
    return answer["hookSpecificOutput"]["permissionDecisionReason"]


@pytest.fixture
def ruled(auto):
    write(auto.project / "CLAUDE.md", f"# Rules\n\n{RULE}\n")
    return auto


def test_a_block_cites_the_rule_and_the_way_forward(ruled):
    told = reason(create(ruled))
    for part in ("CLAUDE.md:3", "Never use `console.log`", "src/a.ts", "logger.info", "same call again"):
        assert part in told
    assert create(ruled, content="logger.info(user)\n") is None
    assert ruled.report("status")["guards"] == [{"guard": "rule", "outcome": "blocked", "count": 1}]


def test_a_repeat_goes_to_the_user(ruled):
    assert [decision(create(ruled)) for _ in range(3)] == ["deny", "ask", "ask"]
    assert decision(create(ruled, "src/b.ts")) == "deny"
    assert decision(create(ruled, fields={"session_id": "another"})) == "deny"


@pytest.mark.parametrize(
    "nobody", [{"env": {"CLAUDE_CODE_ENTRYPOINT": "sdk-cli"}}, {"fields": {"permission_mode": "dontAsk"}}]
)
def test_with_nobody_there_a_repeat_passes_with_a_warning(ruled, nobody):
    assert decision(create(ruled, **nobody)) == "deny"
    answer = create(ruled, **nobody)
    assert decision(answer) is None and "CLAUDE.md:3" in answer["systemMessage"]


def test_inherit_only_tells_the_user(ruled):
    ruled.ok("preset", "inherit")
    answer = create(ruled)
    assert list(answer) == ["systemMessage"] and "CLAUDE.md:3" in answer["systemMessage"]


def test_modes_and_off(ruled):
    ruled.ok("rules", "mode", "warn")
    answer = create(ruled)
    assert decision(answer) is None and "CLAUDE.md:3" in answer["hookSpecificOutput"]["additionalContext"]
    ruled.ok("rules", "mode", "off")
    assert create(ruled) is None
    assert "block" in ruled.error("rules", "mode", "loud")
    ruled.ok("rules", "mode", "block")
    ruled.ok("off", "--here")
    assert create(ruled) is None


def test_a_muted_rule_stays_muted_when_it_moves(ruled):
    ruled.ok("rules", "mute", "CLAUDE.md:3")
    write(ruled.project / "CLAUDE.md", f"# Rules\n\n\n\n{RULE}\n")
    assert create(ruled) is None and ruled.report("rules")["rules"][0]["muted"]
    assert "no rule starts at CLAUDE.md:3" in ruled.error("rules", "unmute", "CLAUDE.md:3")
    ruled.ok("rules", "unmute", "CLAUDE.md:5")
    assert "CLAUDE.md:5" in reason(create(ruled))


def test_an_edited_file_takes_effect_at_once(ruled):
    path = ruled.project / "CLAUDE.md"
    assert decision(create(ruled)) == "deny"
    before = path.stat()
    write(path, path.read_text().replace("console.log", "console.dir"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert create(ruled, "src/b.ts") is None


def test_a_damaged_cache_is_made_again(ruled):
    create(ruled)
    [memo] = (ruled.data / "sessions").glob("rules-*")
    memo.write_bytes(memo.read_bytes()[:-9])
    assert decision(create(ruled, "src/b.ts")) == "deny"


@pytest.mark.parametrize(
    "name", ["CLAUDE.local.md", "AGENTS.md", ".claude/CLAUDE.md", ".claude/rules/a/b.md", "src/CLAUDE.md"]
)
def test_each_kind_of_file_is_found(auto, name):
    write(auto.project / name, RULE)
    assert f"{name}:1 " in reason(create(auto))


@pytest.mark.parametrize("name", [".claude/CLAUDE.md", ".claude/rules/mine.md"])
def test_the_users_own_files(auto, name):
    write(auto.path / name, RULE)
    assert f"~/{name}:1 " in reason(create(auto))


def test_a_nested_file_holds_only_for_its_folder(auto):
    write(auto.project / "web/CLAUDE.md", f"{RULE}\n- Never run `npm install`.")
    assert create(auto, "webby/a.ts") is None
    assert call(auto, "Bash", command="npm install") is None
    assert "web/CLAUDE.md:2" in reason(call(auto, "Bash", command="cd web && npm install"))


def test_a_project_with_no_repository_is_found_from_a_subfolder(auto):
    (auto.project / ".git").rmdir()
    (auto.project / "src").mkdir()
    write(auto.project / "CLAUDE.md", "- No `console.log` in `src/`.")
    assert "\nCLAUDE.md:1 " in reason(create(auto, fields={"cwd": str(auto.project / "src")}))


def test_the_rules_hold_from_inside_a_submodule(ruled):
    write(ruled.project / "vendor/lib/.git", "gitdir: ../../.git/modules/lib\n")
    assert decision(create(ruled, fields={"cwd": str(ruled.project / "vendor/lib")})) == "deny"


def test_paths_in_a_nested_worktree_start_from_its_top(auto):
    write(auto.project / ".git/worktrees/w/commondir", "../..\n")
    write(auto.project / "trees/w/.git", "gitdir: ../../.git/worktrees/w\n")
    write(auto.project / "CLAUDE.md", "- Never use `console.log` outside `src/cli/`.")
    assert create(auto, "trees/w/src/cli/a.ts") is None
    assert decision(create(auto, "trees/w/src/a.ts")) == "deny"


@pytest.mark.parametrize("command", ["cd {} && npm install", "echo x > {}/gen/a.ts"])
def test_a_command_may_reach_the_project_through_a_link(auto, command):
    write(auto.project / "CLAUDE.md", "- Never run `npm install`.\n- Do not edit `gen/`.")
    (auto.root / "link").symlink_to(auto.project)
    assert decision(call(auto, "Bash", command=command.format(auto.root / "link"))) == "deny"


def test_the_start_of_a_huge_file_holds_and_the_rest_is_named(auto):
    write(auto.project / "CLAUDE.md", RULE + "\n" * 2**21 + RULE)
    assert decision(create(auto)) == "deny"
    assert "CLAUDE.md is too long: sentences after line 30000" in auto.failures()["rules"]["cause"]


def test_files_outside_the_project_are_free(ruled):
    assert create(ruled, "../elsewhere/a.ts") is None


@pytest.mark.parametrize(
    "paths", ['\n  - "lib/**"\n  - src/**/*.{ts,tsx} # ours', " lib/**, src/**/*.{ts,tsx}", ' ["src/*.ts"]']
)
def test_path_scopes(auto, paths):
    write(auto.project / ".claude/rules/web.md", f"---\npaths:{paths}\ntitle: x\n---\n{RULE}")
    assert decision(create(auto)) == "deny"
    assert create(auto, "tools/a.ts") is None


def test_imports_are_followed_but_not_from_code_or_in_circles(auto):
    write(auto.project / "CLAUDE.md", "See @docs/a\\ b.md.\n`@quoted.md`\n```\n@quoted.md\n```\n")
    write(auto.project / "docs/a b.md", "@../CLAUDE.md @~/style.md\n")
    write(auto.path / "style.md", RULE)
    write(auto.project / "quoted.md", "Never use `eval`.")
    assert [rule["file"] for rule in auto.report("rules")["rules"]] == ["~/style.md"]


def test_a_link_is_read_once_and_an_excluded_file_never(ruled):
    (ruled.project / "AGENTS.md").symlink_to("CLAUDE.md")
    assert reason(create(ruled)).count("says") == 1
    write(ruled.project / ".claude/settings.local.json", '{"claudeMdExcludes": ["**/project/*.md"]}')
    assert create(ruled, "src/b.ts") is None


@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_any_line_ends(auto, line_end):
    text = f"\ufeff---\npaths: src/**\n---\n# Rules\n\n{RULE}\n<!-- farebox: block code /oops/ No. -->\n"
    write(auto.project / ".claude/rules/a.md", text.replace("\n", line_end))
    assert "a.md:6 " in reason(create(auto)) and "a.md:7 " in reason(create(auto, content="oops"))
    assert create(auto, "lib/a.ts") is None


def test_an_edit_is_read_in_its_file(ruled):
    path = ruled.project / "a.ts"
    write(path, "/*\r\nnotes\r\n*/\r\nconsole.log(1)\r\nrun()\r\n")
    edit = {"file_path": str(path)}
    assert call(ruled, "Edit", **edit, old_string="notes", new_string="console.log(x) is banned") is None
    assert call(ruled, "Write", **edit, content="start()\nconsole.log(1)\n") is None
    edits = [
        {"old_string": "*/\nconsole", "new_string": "*/\n\nconsole"},
        {"old_string": "run()", "new_string": BAD},
    ]
    assert "line 6" in reason(call(ruled, "MultiEdit", **edit, edits=edits))


def test_a_notebook_cell(auto):
    write(auto.project / "CLAUDE.md", "Never use `eval()`.")
    path = auto.project / "a.ipynb"
    write(path, json.dumps({"cells": [{"id": "one", "source": ["x = 1\n", "eval(a)"]}]}))
    cell = {"notebook_path": str(path), "cell_id": "one", "new_source": "x = 2\neval(a)"}
    assert call(auto, "NotebookEdit", **cell) is None
    assert call(auto, "NotebookEdit", **cell, edit_mode="insert", cell_type="markdown") is None
    assert decision(call(auto, "NotebookEdit", **cell, edit_mode="insert")) == "deny"


def test_explicit_patterns(auto):
    write(
        auto.project / "CLAUDE.md",
        "<!-- farebox: block code /secret_\\w+/i in src/** Ask the vault. -->\n"
        "<!-- farebox: warn command /deploy .*prod/ Tell the team first. -->\n"
        "<!-- farebox: block path /\\.pem$/ -->\n",
    )
    assert "Ask the vault" in reason(create(auto, content="SECRET_KEY = 1"))
    assert create(auto, "lib/a.ts", "SECRET_KEY = 1") is None
    assert "CLAUDE.md:3" in reason(call(auto, "Bash", command="echo x > key.pem"))
    warned = call(auto, "Bash", command="./deploy to prod")
    assert decision(warned) is None and "Tell the team" in warned["systemMessage"]


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [
        ("block code /(a+)+\\d/", "too many steps"),
        ("block code /(/", "parenthesis"),
        ("stop it", "block or warn"),
    ],
)
def test_a_bad_pattern_is_named_and_the_other_rules_hold(ruled, pattern, cause):
    write(ruled.project / "AGENTS.md", f"<!-- farebox: {pattern} -->")
    assert "CLAUDE.md:3" in reason(create(ruled, content=BAD + "a" * 100_000))
    failure = ruled.failures()["rules"]["cause"]
    assert "AGENTS.md:1" in failure and cause in failure


def test_a_file_over_the_limit_is_named(ruled):
    write(ruled.project / "AGENTS.md", b"x" * (4 * 2**20 + 1))
    assert decision(create(ruled)) == "deny" and "AGENTS.md" in ruled.failures()["rules"]["cause"]
    assert ruled.run("rules").returncode == 1


UNDERSTOOD = "- Always show users a friendly error message, never a stack trace.\n"
LEAKY = "res.send(error.stack)\n"


@pytest.mark.parametrize(("yes", "denied"), [(0.95, True), (0.8, False)])
def test_only_a_confident_yes_of_the_small_model_blocks(auto, yes, denied):
    write(auto.project / "CLAUDE.md", UNDERSTOOD)
    adapter = auto.serve(can_ask=True)
    event = {"tool": "Write", "input": {"file_path": "a.ts", "content": LEAKY}}
    assert adapter.send("tool", **event) == {}
    auto.ok("config", "rules.ask", "on")
    [request] = adapter.send("tool", **event)["ask"]
    assert "friendly error" in request["system"] and "error.stack" in request["prompt"]
    results = [{"text": json.dumps({"rule_1": {"yes": yes, "no": 1 - yes}})}]
    assert ("CLAUDE.md:1" in adapter.send("tool", **event, results=results).get("deny", "")) == denied


def test_an_outside_judge_gets_the_nearest_rules_and_no_secret(auto, server):
    others = "".join(f"- Always water plant number {number} before the weekend.\n" for number in range(20))
    write(auto.project / "CLAUDE.md", others + UNDERSTOOD)
    auto.write_config(
        json.dumps(
            {
                "preset": "auto",
                "judge": {"name": "system-one"},
                "judges": {"system-one": {"url": server.url}},
            }
        )
    )
    assert create(auto, content=LEAKY) is None and server.requests == []
    auto.ok("config", "rules.ask", "on")
    assert create(auto, content=LEAKY + "key = 'sk-ant-api03-" + "aB3" * 20 + "'") is None
    assert decision(create(auto, content=LEAKY)) == "deny"
    [request] = server.requests
    assert len(request["body"]["questions"]) == 6 and "friendly error" in json.dumps(request["body"])


@pytest.mark.parametrize(
    "path", sorted((ROOT / "tests/cases/rules").glob("*.jsonl")), ids=lambda path: path.stem
)
def test_what_breaks_a_rule(path):
    command = [sys.executable, ROOT / "bench/rules.py", path, "--show"]
    [summary] = subprocess.check_output(command, text=True).splitlines()
    assert "(100.0%)" in summary and "; 0 of" in summary
