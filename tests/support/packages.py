"""Farebox as a package lays it out, and a later version of it."""

import os
import subprocess

from support.scratch import BUILD

LATER = "9.9.9"


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def version_of(program):
    return run(program, "version").split()[1]


def install(prefix):
    """Returns the command."""
    run("cmake", "--install", BUILD, "--prefix", prefix)
    return prefix / "bin/farebox"


def upgrade(prefix):
    """Puts new files in the place of the old, as dpkg does."""
    now = version_of(prefix / "bin/farebox")
    for path in list((prefix / "libexec/farebox").iterdir()):
        new = path.with_name(path.name + ".new")
        new.write_bytes(path.read_bytes().replace(f"farebox {now}\0".encode(), f"farebox {LATER}\0".encode()))
        new.chmod(path.stat().st_mode)
        os.utime(new, (0, 0))
        new.rename(path)
