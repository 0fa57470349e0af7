"""Hermes's side of the core: its config.yaml, its instruction files and its running totals."""

import json
import sqlite3
from contextlib import closing

import pytest
from support.extensions import write
from support.prompts import TINY
from support.scratch import ROOT

BLOCK = "plugins:\n  enabled:\n    - farebox\n"
LAYOUTS = {
    "empty": ("", BLOCK),
    "only a comment": ("# mine", "# mine\n" + BLOCK),
    "other keys": ("model: é𝄞 # ü\n\n# end\n", "model: é𝄞 # ü\n\n# end\n" + BLOCK),
    "no last newline": ("a: 1", "a: 1\n" + BLOCK),
    "document marks": ("---\na: 1\n...\n", "---\na: 1\n" + BLOCK + "...\n"),
    "null section": ("plugins:\na: 1\n", BLOCK + "a: 1\n"),
    "null list": ("plugins:\n  enabled: null # no\n", "plugins:\n  enabled: # no\n    - farebox\n"),
    "tilde": ("plugins: ~\n", BLOCK),
    "other members": (
        "plugins: # é\n    # why\n    disabled: [a]\n",
        "plugins: # é\n    enabled:\n      - farebox\n    # why\n    disabled: [a]\n",
    ),
    "block list": (
        "é: 1\nplugins:\n  enabled:\n  # first\n  - a # mine\nz: 1\n",
        "é: 1\nplugins:\n  enabled:\n  - farebox\n  # first\n  - a # mine\nz: 1\n",
    ),
    "flow list": ("plugins:\n  enabled: [a, 'b'] # c\n", "plugins:\n  enabled: [farebox, a, 'b'] # c\n"),
    "empty flow list": ("plugins:\n  enabled: []\n", "plugins:\n  enabled: [farebox]\n"),
    "flow section": ("plugins: {}\n", "plugins: {enabled: [farebox]}\n"),
    "null in flow": ("plugins: {enabled: null}\n", "plugins: {enabled: [farebox]}\n"),
    "JSON": ('{"a": 1}\n', '{plugins: {enabled: [farebox]}, "a": 1}\n'),
    "repeated key": ("plugins: {}\nplugins:\n", "plugins: {}\n" + BLOCK),
}
SAVINGS = {"plain": lambda text: text, "Windows": lambda text: "\ufeff" + text.replace("\n", "\r\n")}
OPUS, HAIKU = "anthropic/claude-opus-4-8", "anthropic/claude-haiku-4-5"
SESSION = "20270102_091509_db3f06"


def settings(home, text):
    path = home.path / ".hermes/config.yaml"
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(text.encode())
    return path


def init(home, **env):
    return home.ok("init", "--yes", "--preset", "auto", "--host", "hermes", **env)


def adapter(home, **fields):
    return home.serve(host="hermes", own_model=OPUS, **fields)


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_plugin_is_enabled_by_a_splice(home, layout, saving):
    before, after = (SAVINGS[saving](text) for text in LAYOUTS[layout])
    path = settings(home, before)
    init(home)
    assert path.read_bytes().decode() == (after if "\n" in before else after.replace("\r", ""))
    home.ok("uninstall", "--yes")
    assert path.read_bytes().decode() == before


def test_a_missing_file_comes_and_goes_with_what_python_compiled(home):
    folder = home.root / "an odd 'place'"
    folder.mkdir()
    init(home, HERMES_HOME=str(folder))
    assert (folder / "config.yaml").read_text() == BLOCK
    write(folder / "plugins/farebox/__pycache__/client.pyc", "")
    home.ok("uninstall", "--yes", HERMES_HOME=str(folder))
    assert not list(folder.iterdir())


def test_the_active_profile_is_set_up(home):
    write(home.path / ".hermes/active_profile", "work\n")
    write(home.path / ".hermes/profiles/work/config.yaml", "")
    init(home)
    assert (home.path / ".hermes/profiles/work/config.yaml").read_text() == BLOCK


@pytest.mark.parametrize(
    ("edited", "left"),
    [
        ("a: 2\n" + BLOCK + "z: 1\n", "a: 2\nz: 1\n"),
        (BLOCK + "    - b\n", "plugins:\n  enabled:\n    - b\n"),
        ("plugins:\n  enabled:\n  - 'farebox' # why\n  - b\n", "plugins:\n  enabled:\n # why\n  - b\n"),
        ("plugins:\n  enabled: [b, farebox]\n", "plugins:\n  enabled: [b]\n"),
        ("plugins:\n  enabled: [farebox, b]\n", "plugins:\n  enabled: [b]\n"),
    ],
)
def test_uninstalling_keeps_later_changes(home, edited, left):
    path = settings(home, "a: 1\n")
    init(home)
    path.write_text(edited)
    home.ok("uninstall", "--yes")
    assert path.read_text() == left


@pytest.mark.parametrize(
    "text",
    [
        "plugins: [a\n",
        "plugins:\n  enabled: yes\n",
        "- a\n",
        "tools: &all [a]\nplugins:\n  enabled: *all\n",
        "base: &base {enabled: [a]}\nplugins:\n  <<: *base\n",
    ],
)
def test_a_file_that_cannot_take_it_is_left_alone(home, text):
    path = settings(home, text)
    assert "config.yaml" in home.error("init", "--yes", "--host", "hermes")
    assert path.read_text() == text


def test_doctor_names_what_keeps_the_plugin_from_loading(home):
    settings(home, "plugins:\n  disabled: [farebox]\n")
    program = home.root / "bin/hermes"
    write(program, "#!/bin/sh\necho 'Hermes Agent v0.16.0 (2026.6.5)'\n")
    program.chmod(0o700)
    init(home)
    checks = json.loads(home.run("doctor", "--json", HERMES_SAFE_MODE="1").stdout)["checks"]
    problems = str([check for check in checks if check["health"] == "problem"])
    assert all(part in problems for part in ("hermes plugins enable", "0.16.0 is older", "HERMES_SAFE_MODE"))
    for value, is_on in {"false": False, "off": False, " Yes ": True}.items():
        assert ("HERMES_SAFE_MODE" in home.run("doctor", HERMES_SAFE_MODE=value).stdout) == is_on


def test_rules_come_from_the_files_that_hermes_reads(home):
    for path, command in {
        home.path / ".hermes/SOUL.md": "curl",
        home.root / "AGENTS.md": "wget",
        home.project / ".hermes.md": "touch",
        home.project / "AGENTS.md": "make",
        home.project / "web/CLAUDE.md": "yarn",
    }.items():
        write(path, f"- Never run `{command}`.\n")
    init(home)
    hermes = adapter(home)
    calls = {
        name: {"command": f"{name} x", "workdir": "web"} for name in ("curl", "wget", "touch", "make", "yarn")
    }
    denied = {
        name for name, call in calls.items() if "deny" in hermes.send("tool", tool="terminal", input=call)
    }
    assert denied == {"curl", "touch", "yarn"}


@pytest.mark.parametrize(
    "call",
    [
        {"path": "a.js", "old_string": "one()", "new_string": "console.log(1)"},
        {
            "mode": "patch",
            "patch": "*** Begin Patch\n*** Update File: a.js\n@@\n-one()\n+console.log(1)\n*** End Patch",
        },
    ],
)
def test_both_forms_of_patch_are_checked(home, call):
    write(home.project / "AGENTS.md", "- Never use `console.log`.\n")
    write(home.project / "a.js", "one()\n")
    init(home)
    assert "AGENTS.md:1" in adapter(home).send("tool", tool="patch", input=call)["deny"]


def test_a_notice_in_the_users_name_is_not_judged(home):
    init(home)
    hermes = adapter(home)
    hermes.send("start", models=[{"id": OPUS}, {"id": HAIKU}])
    assert hermes.ask(f"[ASYNC DELEGATION COMPLETE] {TINY}")[0] is None
    assert hermes.ask(TINY)[0] == HAIKU


def test_live_requests_are_taken_off_the_running_totals(home):
    init(home)
    hermes = adapter(home, session=SESSION)
    path = home.path / ".hermes/state.db"
    with closing(sqlite3.connect(path)) as state:
        state.executescript((ROOT / "tests/cli/histories/hermes.sql").read_text())

    def input_tokens():
        return home.report("cost", "daily")["totals"]["inputTokens"]

    def book(tokens):
        with closing(sqlite3.connect(path)) as state, state:
            for table, key in (("sessions", "id"), ("session_model_usage", "session_id")):
                state.execute(
                    f"UPDATE {table} SET input_tokens = input_tokens + {tokens} WHERE {key} = '{SESSION}'"
                )

    before = input_tokens()
    for tokens in (700, 30):
        hermes.send("usage", model=HAIKU, routed=True, usage={"input_tokens": tokens})
        book(tokens)
    assert input_tokens() == before + 730
    book(700)  # with the plugin off, and just like a request that was seen
    assert input_tokens() == before + 1430
    assert [row["input"] for row in home.rows("requests") if row["model"] == HAIKU] == [700, 30]
