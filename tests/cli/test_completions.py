"""The completion scripts in the real shells, and the manual page in `man`."""

import os
import shutil
import subprocess

import pytest
from support.packages import run
from support.waiting import wait_until

SHELLS = {
    "bash": (["--norc"], "source ./script"),
    "zsh": (["-f"], "autoload compinit; compinit -u -D; source ./script"),
    "fish": (["--no-config", "--private"], "source ./script"),
}
COMPLETED = {
    "unin": "uninstall",
    "init --no-s": "init --no-statusline",
    "cost daily --order d": "cost daily --order desc",
    "cost -o a": "cost -o asc",
    "cost --csv mon": "cost --csv monthly",
    "init --host her": "init --host hermes",
    "rules au": "rules audit",
    "rules mode b": "rules mode block",
    "help doc": "help doctor",
    "why --j": "why --json",
    "export --append scr": "export --append script",
    "compact scr": "compact script",
}


@pytest.mark.parametrize("shell", SHELLS)
def test_tab_completes_commands_options_and_their_values(home, shell):
    def tmux(*args):
        env = {"HOME": str(home.path), "PATH": os.environ["PATH"], "LANG": "C.UTF-8"}
        return run("tmux", "-f", "/dev/null", "-S", "../tmux", *args, cwd=home.project, env=env)

    def screen():
        return tmux("capture-pane", "-p")

    (home.project / "script").write_text(home.ok("completions", shell))
    flags, loading = SHELLS[shell]
    tmux("new", "-d", "-x", "200", shutil.which(shell), *flags)
    try:
        tmux("send-keys", f"{loading}; echo load''ed", "Enter")
        wait_until(lambda: "loaded" in screen(), screen)
        for typed, whole in COMPLETED.items():
            tmux("send-keys", "C-u", f"farebox {typed}", "Tab", "@")
            wait_until(lambda whole=whole: f"farebox {whole} @" in screen(), screen)
    finally:
        tmux("kill-server")


def test_an_unknown_shell_is_named(home):
    assert 'unknown shell "csh"; use bash, zsh or fish' in home.error("completions", "csh")


def test_the_manual_page_has_every_command_and_option(home):
    page = home.root / "farebox.1"
    page.write_text(home.ok("help", "--man"))
    env = {"PATH": os.environ["PATH"], "MANWIDTH": "400", "LANG": "C.UTF-8"}
    shown = subprocess.run(["man", page], capture_output=True, text=True, env=env)
    assert (shown.returncode, shown.stderr) == (0, "")
    text = " ".join(shown.stdout.split())
    entries = home.report("help")["commands"]
    for command in list(entries):
        entries += home.report("help", command["usage"].split()[0]).get("options", [])
    assert len(entries) > 100
    missing = {e["usage"] for e in entries if f"{e['usage']} {e['about']}." not in text}
    assert missing == {"-j, --json"} and "-j or --json" in text
