"""OpenCode's side of the core: what `init` writes, `doctor`, and where its rules come from."""

import json

import pytest
from support.extensions import write

BAN = "- Never use `console.log`.\n"


@pytest.fixture
def folder(home):
    return home.path / ".config/opencode"


def init(home, **env):
    home.ok("init", "--yes", "--preset", "auto", "--host", "opencode", **env)


def findings(home, **env):
    checks = json.loads(home.run("doctor", "--json", **env).stdout)["checks"]
    return "\n".join(check["finding"] for check in checks if check["subject"] == "OpenCode")


def denial(home, tool, input, **env):
    return home.serve(host="opencode", env=env).send("tool", tool=tool, input=input).get("deny", "")


def denial_of_a_log(home, **env):
    return denial(home, "write", {"path": "src/a.js", "content": "console.log(1)\n"}, **env)


@pytest.mark.parametrize(
    "text", ['// mine\n{"plugin": ["other"], /* dark */}\n', '\ufeff{\r\n  "theme": "x"\r\n}\r\n']
)
def test_the_users_settings_keep_their_comments(home, folder, text):
    folder.mkdir(parents=True)
    (folder / "tui.jsonc").write_bytes(text.encode())
    init(home)
    changed = (folder / "tui.jsonc").read_text()
    assert '"./plugins/farebox"' in changed and changed.count("/") == text.count("/") + 2
    home.ok("uninstall", "--yes")
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == {"tui.jsonc": text.encode()}


@pytest.mark.parametrize(
    ("variable", "under"), [("XDG_CONFIG_HOME", "opencode"), ("OPENCODE_CONFIG_DIR", ".")]
)
def test_its_variables_move_the_plugin(home, folder, variable, under):
    init(home, **{variable: str(home.root / "elsewhere")})
    assert (home.root / "elsewhere" / under / "plugins/farebox.js").exists() and not folder.exists()


@pytest.mark.parametrize("theirs", ["package-lock.json", "tools/mine.ts", "plugins/mine.js"])
def test_the_library_is_left_to_whoever_may_need_it(home, folder, theirs):
    write(folder / theirs, "{}")
    init(home)
    assert not (folder / "node_modules").exists() and (folder / theirs).read_text() == "{}"


def test_a_lock_that_npm_has_written_since_is_kept(home, folder):
    init(home)
    write(folder / "package-lock.json", "{}")
    init(home)
    home.ok("uninstall", "--yes")
    assert (folder / "package-lock.json").read_text() == "{}"


def test_doctor_names_what_is_in_the_way(home, folder):
    init(home)
    write(home.root / "bin/opencode", "#!/bin/sh\necho opencode v2.0.1\n")
    (home.root / "bin/opencode").chmod(0o700)
    write(folder / "tools/mine.ts", "")
    found = findings(home, OPENCODE_PURE="true")
    assert "2.0.1 is older" in found and "OPENCODE_PURE" not in found and "package-lock.json" in found
    write(home.root / "bin/opencode", "#!/bin/sh\necho 1.19.5\n")
    assert "OPENCODE_PURE" in findings(home, OPENCODE_PURE="true")


@pytest.mark.parametrize(
    ("tool", "input"),
    [
        ("write", {"filePath": "a.js", "content": "console.log(1)\n"}),
        ("edit", {"filePath": "a.js", "oldString": "one", "newString": "console.log(1)"}),
        ("edit", {"path": "a.js", "oldString": "one", "newString": "console.log(1)"}),
        ("patch", {"patchText": "*** Begin Patch\n*** Add File: a.js\n+console.log(1)\n*** End Patch"}),
    ],
)
def test_both_versions_edits_are_checked(home, tool, input):
    init(home)
    write(home.project / "AGENTS.md", BAN)
    assert "AGENTS.md:1" in denial(home, tool, input)


@pytest.mark.parametrize(
    "name",
    [
        "project/CLAUDE.md",
        "project/CONTEXT.md",
        "project/src/AGENTS.md",
        "project/docs/style.md",
        "home/.config/opencode/AGENTS.md",
        "home/.claude/CLAUDE.md",
    ],
)
def test_rules_come_from_the_files_that_it_reads(home, name):
    init(home)
    write(home.project / "opencode.jsonc", '{"instructions": ["docs/*.md"]} // ours\n')
    write(home.root / name, BAN)
    assert name.rsplit("/")[-1] + ":1" in denial_of_a_log(home)


def test_either_variable_turns_the_projects_rules_off(home):
    init(home)
    write(home.project / "AGENTS.md", BAN)
    assert denial_of_a_log(home, OPENCODE_DISABLE_PROJECT_CONFIG="1") == ""
    assert denial_of_a_log(home, OPENCODE_CONFIG_PROJECT_DISABLE="true") == ""
    assert denial_of_a_log(home, OPENCODE_CONFIG_PROJECT_DISABLE="0", OPENCODE_DISABLE_PROJECT_CONFIG="1")


def test_a_fallback_that_it_does_not_read_has_no_rules(home):
    init(home)
    write(home.project / "CLAUDE.md", BAN)
    assert denial_of_a_log(home, OPENCODE_DISABLE_CLAUDE_CODE="1") == ""
    write(home.project / "AGENTS.md", "Be kind.\n")
    assert denial_of_a_log(home) == ""
