"""`farebox rules check` holds a git diff to the rules."""

import json
import os
import shutil
import subprocess

import pytest

RULES = "# Rules\n\n- Never use `console.log`.\n- Never edit files in `generated/`.\n"
LOG = "console.log(1)\n"
FILLER = "".join(f"const n{n} = {n}\n" for n in range(20))


class Repository:
    def __init__(self, home):
        self.home = home
        (home.root / "bin").mkdir(exist_ok=True)
        (home.root / "bin/git").symlink_to(shutil.which("git"))
        self.git("init", "-q")
        self.write("CLAUDE.md", RULES)

    def git(self, *args):
        identity = ["-c", "user.name=A", "-c", "user.email=a@example.com"]
        env = self.home.env | {"PATH": os.environ["PATH"]}
        subprocess.run(["git", *identity, *args], cwd=self.home.project, env=env, check=True)

    def write(self, name, text):
        path = self.home.project / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())

    def commit(self):
        self.git("add", "-A")
        self.git("commit", "-qm", "work")

    def breaches(self, *args, **options):
        done = self.home.run("rules", "check", "--json", *args, **options)
        found = [(each["path"], each["line"], each["rule"]) for each in json.loads(done.stdout)["breaches"]]
        assert done.returncode == bool(found)
        return found


@pytest.fixture
def repo(home):
    return Repository(home)


def test_only_added_lines_count_and_untracked_files_do(home, repo):
    repo.write("src/a.ts", LOG + FILLER)
    repo.write(".gitignore", "dist\n")
    repo.commit()
    assert repo.breaches() == []
    repo.write("src/a.ts", LOG + FILLER + "console.log(2)\n")
    repo.write("b.ts", "\ufeffx\r\n" + LOG)
    repo.write("dist/c.ts", LOG)
    expected = [("src/a.ts", 22, "CLAUDE.md:3"), ("b.ts", 2, "CLAUDE.md:3")]
    assert repo.breaches() == repo.breaches(cwd=home.project / "src") == expected
    screen = home.run("rules", "check").stdout
    assert "src/a.ts:22: adds" in screen and "CLAUDE.md:3  Never use `console.log`." in screen


def test_staged_reads_the_index_even_before_the_first_commit(repo):
    repo.write("a.ts", LOG)
    repo.git("add", "-A")
    repo.write("a.ts", "x\n")
    repo.write("b.ts", LOG)
    assert repo.breaches("--staged") == [("a.ts", 1, "CLAUDE.md:3")]
    assert repo.breaches() == [("b.ts", 1, "CLAUDE.md:3")]


def test_a_range_with_a_rename(repo):
    repo.write("a.ts", LOG + FILLER)
    repo.commit()
    repo.git("mv", "a.ts", "b.ts")
    repo.commit()
    assert repo.breaches("HEAD~1..HEAD") == []
    repo.write("b.ts", LOG + FILLER + "console.log(2)\n")
    repo.commit()
    assert repo.breaches("HEAD~2...HEAD") == [("b.ts", 22, "CLAUDE.md:3")]


@pytest.mark.parametrize("args", [[], ["--staged"]])
def test_odd_paths_binary_files_and_links(home, repo, args):
    odd = '-é "q"\n\x1b[31m.ts'
    repo.write(odd, LOG)
    repo.write("blob.ts", "\0" + LOG)
    repo.write("empty.ts", "")
    repo.write("generated/image.png", "\0")
    (home.project / "link.ts").symlink_to(odd)
    (home.project / "dangling.ts").symlink_to("nowhere")
    repo.git("add", "-A")
    found = [(path, rule) for path, _, rule in repo.breaches(*args)]
    assert found == [(odd, "CLAUDE.md:3"), ("generated/image.png", "CLAUDE.md:4")]
    assert "\x1b" not in home.run("rules", "check", *args).stdout


def test_the_mode_does_not_matter_but_muting_does(home, repo):
    repo.write("a.ts", LOG)
    home.ok("rules", "mode", "off")
    assert len(repo.breaches()) == 1
    home.ok("rules", "mute", "CLAUDE.md:3")
    assert repo.breaches() == []


def test_bad_ranges_are_refused(home, repo):
    repo.commit()
    assert "nowhere..HEAD" in home.error("rules", "check", "nowhere..HEAD")
    assert "CLAUDE.md" in home.error("rules", "check", "CLAUDE.md")
    assert "--output" in home.error("rules", "check", "--", "--output=made")
    assert not (home.project / "made").exists()
    assert "not both" in home.error("rules", "check", "--staged", "HEAD")


def test_it_needs_git_and_a_repository(home, repo):
    assert "not a git repository" in home.error("rules", "check", cwd=home.path)
    assert "cannot run git" in home.error("rules", "check", PATH=str(home.path))
