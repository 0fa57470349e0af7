"""Sites for `farebox browse`, and a stand-in for its browser that notes how the real one was started."""

import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

from support.scratch import FAREBOX
from support.waiting import wait_until


class Browsing:
    """Puts `chromium` on the scratch PATH. It can look up no name but localhost."""

    def __init__(self, home):
        self.home = home
        self.pages = home.root / "site"
        self.pages.mkdir()
        self.notes = home.root / "started"
        program = shutil.which("chromium")
        assert program, "chromium is not on the PATH"
        rules = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"
        self.install("chromium", f"PATH=/usr/bin:/bin exec '{program}' \"$@\" '{rules}'")

    def install(self, name, script):
        program = self.home.root / "bin" / name
        program.parent.mkdir(exist_ok=True)
        program.write_text(f"#!/bin/sh\nprintf '%s\\n' $$ \"$@\" > '{self.notes}'\n{script}\n")
        program.chmod(0o700)

    def write(self, **pages):
        for name, html in pages.items():
            (self.pages / f"{name}.html").write_text(f"<!doctype html><meta charset=utf-8>{html}")

    def start(self, *args):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        return subprocess.Popen([FAREBOX, "browse", *args], env=self.home.env, **pipes)

    @property
    def pid(self):
        return int(self.notes.read_text().split()[0])

    @property
    def flags(self):
        return self.notes.read_text().splitlines()[1:]

    @property
    def profile(self):
        return Path(self.flags[0].removeprefix("--user-data-dir="))

    def processes(self):
        """The browser's living processes: their command lines by id."""
        found = {}
        for folder in Path("/proc").glob("[0-9]*"):
            with suppress(OSError):
                state, _, group = (folder / "stat").read_text().rpartition(")")[2].split()[:3]
                if int(group) == self.pid and state != "Z":
                    found[int(folder.name)] = (folder / "cmdline").read_text()
        return found

    def wait_until_gone(self):
        wait_until(lambda: not self.processes() and not self.profile.parent.exists(), self.processes)
