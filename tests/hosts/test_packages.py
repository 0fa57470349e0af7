"""The packages and the marketplace's plugin, with the real Claude Code."""

import json
import os
import pwd
import re
import shutil
import subprocess
import tarfile
import tempfile
from pathlib import Path

import pytest
from support import packages, scratch
from support.claude_code import NEWEST, ClaudeCode
from support.packages import run
from support.prompts import HAIKU, HARD, OPUS, TINY
from support.scratch import BUILD, FAREBOX, ROOT, Scratch

on_debian = pytest.mark.skipif(not Path("/etc/debian_version").exists(), reason="needs dpkg")


class Newcomer(ClaudeCode):
    """Where the tests run as root, an ordinary user who cannot see the checkout or the build folder."""

    def __init__(self, home):
        super().__init__(home, NEWEST)
        real = self.program.resolve()
        self.program.unlink()
        shutil.copy(real, self.program)
        self.prefix = []
        if os.geteuid() == 0:
            self.user = pwd.getpwnam("nobody")
            hide = 'mount -t tmpfs none "$1" && mount -t tmpfs none "$2" && shift 2 && exec "$@"'
            self.prefix = ["unshare", "--mount", "sh", "-c", hide, "sh", BUILD, ROOT, "setpriv"]
            self.prefix += [f"--reuid={self.user.pw_uid}", f"--regid={self.user.pw_gid}", "--clear-groups"]
            run("chown", "-R", str(self.user.pw_uid), home.path, home.project, home.root / "tmp")
            assert self.shell("ls", "-A", ROOT) == "" and self.shell("id", "-un") == "nobody\n"

    def command(self, flags):
        return [*self.prefix, *super().command(flags)]

    def shell(self, *command):
        return run(*self.prefix, *command, env=self.env, cwd=self.home.project)


@pytest.fixture
def newcomer():
    if os.geteuid() == 0 and subprocess.run(["unshare", "--mount", "true"]).returncode:
        pytest.skip("this root may not mount, so cannot hide the checkout")
    with tempfile.TemporaryDirectory() as folder:  # pytest's own is closed to other users
        os.chmod(folder, 0o755)
        claude = Newcomer(Scratch(Path(folder).resolve()))
        yield claude
        claude.close()


def pack(generator, folder, pattern):
    run("cpack", "-G", generator, "--config", BUILD / "CPackConfig.cmake", "-B", folder)
    [package] = folder.glob(pattern)
    return package


def from_deb(work, target):
    deb = pack("DEB", work, "*.deb")
    assert run("dpkg-deb", "-f", deb, "Version").strip() == packages.version_of(FAREBOX)
    assert re.fullmatch(r"libc6 \(>= [\d.]+\)\n", run("dpkg-deb", "-f", deb, "Depends"))
    assert run("dpkg-deb", "-f", deb, "Recommends").startswith("libcurl4")
    run("dpkg-deb", "-x", deb, target)
    for path in "man/man1/farebox.1.gz", "zsh/vendor-completions/_farebox", "doc/farebox/copyright":
        assert (target / "usr/share" / path).stat().st_size > 500
    return target / "usr/bin"


def from_npm(work, target):
    tarball = pack("External", work, "*.tgz")
    run("npm", "install", "-g", "--offline", "--ignore-scripts", "--cache", work, "--prefix", target, tarball)
    return target / "bin"


@pytest.mark.parametrize("install", [pytest.param(from_deb, marks=on_debian), from_npm])
def test_a_package_routes_claude_code_by_itself(newcomer, tmp_path, install):
    folder = install(tmp_path, newcomer.home.root / "système de test")
    with open(folder / "farebox", "rb") as program:
        assert program.read(4) == FAREBOX.read_bytes()[:4]  # native, with no script in between
    newcomer.env["PATH"] = f"{folder}:{newcomer.env['PATH']}"
    newcomer.shell("farebox", "init", "--yes", "--preset", "auto")
    assert newcomer.ask(TINY) == (HAIKU, "low")
    assert json.loads(newcomer.shell("farebox", "doctor", "--json"))["problems"] == 0
    assert json.loads(newcomer.shell("farebox", "status", "--json"))["failures"] == []


def test_the_archive_has_a_notice_for_all_that_is_in_the_program(tmp_path):
    with tarfile.open(pack("TGZ", tmp_path, "*.tar.gz")) as archive:
        sizes = {member.name.partition("/")[2]: member.size for member in archive}
    assert sizes["libexec/farebox/farebox.model"] == (BUILD / "farebox.model").stat().st_size
    notices = (ROOT / "THIRD-PARTY.md").read_text()
    assert json.loads((ROOT / "model/base.json").read_text())["name"] in notices
    linked = re.findall(r"_LIBRARY:FILEPATH=.*/(lib.*)\.a$", (BUILD / "CMakeCache.txt").read_text(), re.M)
    assert linked
    for name in *linked, "Apache-2.0":
        assert f"`{name}.txt`" in notices and sizes[f"share/doc/farebox/licenses/{name}.txt"] > 500


def test_nothing_is_installed_without_the_model(tmp_path):
    run("cmake", "-S", ROOT, "-B", tmp_path / "build", "-G", "Ninja")
    for command in ["cmake", "--install", ".", "--prefix", tmp_path / "prefix"], ["cpack", "-G", "TGZ"]:
        done = subprocess.run(command, cwd=tmp_path / "build", capture_output=True, text=True)
        assert done.returncode != 0 and "farebox.model is missing" in done.stderr
    assert not (tmp_path / "prefix").exists() and not list(tmp_path.glob("build/*.tar.gz"))


def test_an_open_conversation_goes_on_through_an_upgrade(home, bare_claude, monkeypatch):
    prefix = home.root / "usr"
    monkeypatch.setattr(scratch, "FAREBOX", packages.install(prefix))
    home.ok("init", "--yes", "--preset", "auto")
    bare_claude.open()
    assert bare_claude.converse(TINY) == (HAIKU, "low")
    packages.upgrade(prefix)
    home.ok("init", "--yes")
    assert bare_claude.converse(HARD) == (OPUS, "high")
    bare_claude.type("/route version")
    bare_claude.wait_for(f"farebox {packages.LATER}")
    assert home.failures() == {}


def test_the_marketplaces_plugin_says_each_step_once_and_doubles_nothing(home, bare_claude):
    def plugin(*args):
        return run(bare_claude.program, "plugin", *args, env=bare_claude.env, cwd=home.project)

    def said():
        return "".join(event.get("output", "") for event in bare_claude.run(TINY))

    for folder in ROOT, ROOT / "packaging/claude-plugin":
        assert "Validation passed" in plugin("validate", folder)
    plugin("marketplace", "add", ROOT)
    plugin("install", "farebox-setup@farebox")
    assert said().count("Farebox's program is not installed") == 1
    assert said() == ""
    (home.root / "bin/farebox").symlink_to(FAREBOX)
    assert said().count("Run 'farebox init'") == 1
    assert "Farebox" not in json.dumps([request.body for request in bare_claude.api.requests])

    home.ok("init", "--yes", "--preset", "auto")
    shutil.rmtree(home.path / ".claude/plugins/data")
    assert "farebox init" not in said()
    assert [(row["model"], row["by_hook"]) for row in home.rows("decisions")] == [(HAIKU, 0)]
