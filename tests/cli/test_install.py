"""init, uninstall and doctor."""

import json
import shutil
import subprocess

import pytest
from support.prompts import TINY

SETTINGS = b'\xef\xbb\xbf{\r\n\t"hooks":  {"Stop": []}\r\n}'


def snapshot(folder):
    return {
        str(path.relative_to(folder)): (path.lstat().st_mode, path.read_bytes() if path.is_file() else None)
        for path in folder.rglob("*")
    }


@pytest.fixture
def host(home):
    folder = home.path / ".claude"
    folder.mkdir()
    (folder / "settings.json").write_bytes(SETTINGS)
    return folder


def test_uninstall_leaves_every_file_of_the_host_as_it_was(home, host):
    before = snapshot(host)
    home.ok("init", "--yes")
    assert snapshot(host) != before
    plugin = host / "skills/farebox"
    (plugin / ".claude-plugin/types/claude-code").mkdir(parents=True)
    (plugin / ".claude-plugin/types/claude-code/index.d.ts").write_text("written by the host")
    (plugin / "tsconfig.json").write_text("written by the host")
    home.ok("uninstall", "--yes")
    assert snapshot(host) == before
    assert not (home.path / ".local/bin").exists() and not (home.data / "program").exists()
    assert "not installed" in home.ok("uninstall", "--yes")


def test_what_the_user_changed_in_between_is_kept(home, host):
    home.ok("init", "--yes", "--preset", "auto")
    home.serve().ask(TINY)
    (host / "settings.json").write_text('{"model": "opus"}')
    (host / "skills/mine").mkdir()
    (host / "skills/farebox/notes.txt").write_text("mine")
    home.ok("uninstall", "--yes")
    assert sorted(snapshot(host)) == [
        "settings.json",
        "skills",
        "skills/farebox",
        "skills/farebox/notes.txt",
        "skills/mine",
    ]
    assert (host / "settings.json").read_text() == '{"model": "opus"}'
    assert [home.report("status")[key] for key in ("preset", "decisions")] == ["auto", 1]


def test_the_installed_copy_works_by_itself(home, host):
    home.ok("init", "--yes")
    command = home.path / ".local/bin/farebox"
    assert home.path in command.resolve().parents
    done = subprocess.run([command, "pick", TINY, "--json"], env=home.env, capture_output=True, check=True)
    assert json.loads(done.stdout)["bucket"] == "tiny"
    assert subprocess.run([command, "init", "--yes"], env=home.env, capture_output=True).returncode == 0
    assert subprocess.run([command, "uninstall", "--yes"], env=home.env, capture_output=True).returncode == 0


def test_init_is_safe_to_repeat_and_repairs(home, host):
    home.ok("init", "--yes", "--preset", "frugal")
    before = snapshot(home.path)
    assert "already in place" in home.ok("init")
    (host / "skills/farebox/hooks/mod.js").write_text("damaged")
    (home.data / "program/farebox").unlink()
    assert [change["action"] for change in home.report("init", "--yes")["changes"]] == ["create", "update"]
    assert snapshot(home.path) == before


@pytest.mark.parametrize(
    ("answers", "preset"), [("y\n\n", "auto"), ("YES\nn\n", "inherit"), ("y\n", "inherit")]
)
def test_init_shows_its_plan_asks_and_offers_auto(home, host, answers, preset):
    output = home.ok("init", stdin=answers)
    assert output.index("~/.claude/skills/farebox/ (") < output.index("Go ahead?") < output.index("Use auto?")
    assert home.report("status")["preset"] == preset


@pytest.mark.parametrize(
    ("args", "answers", "says"),
    [
        (["--dry-run", "--preset", "auto"], "", "dry run"),
        ([], "n\n", "nothing was changed"),
        ([], "", "add --yes"),
        (["--yes", "--preset", "nope"], "", "the presets are inherit, auto"),
        (["--yes", "--host", "nope"], "", "unknown host"),
    ],
)
def test_nothing_changes_without_a_sound_yes(home, host, args, answers, says):
    before = snapshot(home.path)
    done = home.run("init", *args, stdin=answers)
    assert says in done.stdout + done.stderr
    assert snapshot(home.path) == before


@pytest.mark.parametrize("name", [".claude/settings.json", ".config/farebox/config.json"])
def test_a_damaged_settings_file_is_named_with_its_line_and_left_alone(home, host, name):
    path = home.path / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text('{\n  "enabled": true\n  "preset": "auto"\n}\n')
    before = snapshot(home.path)
    assert f"{path}: line 3, column 3: expected ',' or '}}'" in home.error(
        "init", "--yes", "--preset", "auto"
    )
    assert snapshot(home.path) == before
    assert f"{path}: line 3" in home.run("doctor").stdout


@pytest.mark.parametrize("text", ['{\n"model": "opus",\n}', '{\n"model": "opus"\n// why\n}'])
def test_what_the_host_cannot_read_counts_as_damaged(home, host, text):
    (host / "settings.json").write_text(text)
    assert "settings.json: line 3" in home.error("init", "--yes")


def test_uninstall_works_after_the_data_folder_was_deleted(home, host):
    home.ok("init", "--yes")
    shutil.rmtree(home.data)
    home.ok("uninstall", "--yes")
    assert sorted(snapshot(host)) == ["settings.json", "skills"]
    assert not (home.path / ".local/bin/farebox").is_symlink()


def test_files_that_farebox_did_not_write_are_never_touched(home, host):
    command = home.path / ".local/bin/farebox"
    command.parent.mkdir(parents=True)
    command.write_text("someone else's")
    foreign = host / "skills/farebox/hooks/hooks.json"
    foreign.parent.mkdir(parents=True)
    foreign.write_text("someone else's")
    assert "is in the way" in home.error("init", "--yes")
    foreign = foreign.rename(host / "skills/farebox/tsconfig.json")
    home.ok("init", "--yes")
    home.ok("uninstall", "--yes")
    assert command.read_text() == foreign.read_text() == "someone else's"


@pytest.mark.parametrize("saved", [None, b"", b"{}", b'{"a":1}', b'{\n\t"a": [1]\n}\n', SETTINGS])
def test_the_status_line_is_added_and_undone_exactly(home, host, saved):
    settings = host / "settings.json"
    settings.write_bytes(saved) if saved is not None else settings.unlink()
    before = snapshot(host)
    env = {"XDG_DATA_HOME": str(home.root / "it's $here")}
    home.ok("init", "--yes", **env)
    command = json.loads(settings.read_text("utf-8-sig"))["statusLine"]["command"]
    assert subprocess.check_output(["/bin/sh", "-c", command], input=b"{}", env=home.env).startswith(
        b"inherit"
    )
    home.ok("uninstall", "--yes", **env)
    assert snapshot(host) == before


@pytest.mark.parametrize("saved", [b'{"a":1}', b'{\r\n\t"a":1\r\n}\r\n'])
def test_an_edit_beside_the_status_line_is_kept_to_the_byte(home, host, saved):
    settings = host / "settings.json"
    settings.write_bytes(saved)
    home.ok("init", "--yes")
    settings.write_bytes(settings.read_bytes().replace(b'"a":1', b'"b": 2,  "a":3'))
    home.ok("uninstall", "--yes")
    assert settings.read_bytes() == saved.replace(b'"a":1', b'"b": 2,  "a":3')


def test_the_status_line_is_offered_only_where_there_is_none(home, host):
    settings = host / "settings.json"
    assert "Add it?" in home.ok("init", stdin="y\ny\nn\n")
    home.ok("init", "--yes", "--no-statusline")
    assert settings.read_bytes() == SETTINGS
    home.ok("init", stdin="\n")
    assert b"statusLine" in settings.read_bytes()
    for mine in ("{}", '{"statusLine": {"type": "command", "command": "mine"}}'):
        settings.write_text(mine)
        assert "status line" not in home.ok("init", "--yes")
        assert settings.read_text() == mine
    home.ok("uninstall", "--yes")
    assert "status line" not in home.ok("init", "--yes")
    assert settings.read_text() == mine


def test_hosts_are_found_or_named_and_their_folders_can_be_anywhere(home):
    assert "no coding agent was found" in home.error("init", "--yes")
    env = {"CLAUDE_CONFIG_DIR": str(home.root / "a 'host' $x"), "XDG_DATA_HOME": str(home.root / 'my "data"')}
    home.ok("init", "--yes", "--host", "claude", **env)
    paths = (home.root / "a 'host' $x/skills/farebox/hooks/paths.js").read_text()
    assert json.loads(paths.partition("=")[2]) == env["XDG_DATA_HOME"] + "/farebox/inbox"
    home.ok("uninstall", "--yes", **env)
    assert not (home.root / "a 'host' $x").exists()


def problems(home):
    report = json.loads(home.run("doctor", "--json").stdout)
    return {check["subject"]: check["finding"] for check in report["checks"] if check["health"] == "problem"}


def test_doctor_names_each_problem_with_its_remedy(home, host):
    assert "run `farebox init`" in problems(home)["program"]
    home.ok("init", "--yes")
    assert problems(home) == {}
    model = home.data / "program/farebox.model"
    model.write_bytes(model.read_bytes()[:100_000])
    (host / "settings.json").write_text('{"disableAllHooks": true}')
    (home.data / "ledger.db").write_text("damaged" * 1000)
    (home.data / "ledger.db-wal").unlink()
    claude = home.root / "bin/claude"
    claude.parent.mkdir()
    claude.write_text("#!/bin/sh\necho '2.0.5 (Claude Code)'\n")
    claude.chmod(0o700)
    found = problems(home)
    assert "FAREBOX_BASE_MODEL" in found["judge"]
    assert "disableAllHooks" in found["Claude Code settings"]
    assert "ledger" not in found and "set aside" in home.run("doctor", "--json").stdout
    assert "2.0.5 is too old" in found["Claude Code"]
    assert home.run("doctor").returncode == 1
