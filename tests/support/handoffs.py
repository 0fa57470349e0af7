"""Handoff files for tests."""

import os
import time

NOTE = """\
# Retry failed *uploads*

Written on Friday.

## Goal
Uploads that time out are tried
again, with `backoff`.

More about it.

## Open steps
- (claude) Add the jitter
  - a detail
- [x] (claude) Write the loop
- [ ] Review the change (you)
- Ship it (soon)

## Notes
- Not a step
"""


def folder(home, repository="project"):
    return home.path / ".claude/handoffs" / repository


def save(home, name, text=NOTE, hours_ago=1, repository="project"):
    path = folder(home, repository) / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    os.utime(path, (time.time() - hours_ago * 3600,) * 2)
    return path


def statuses(home, *flags, **options):
    listed = home.report("handoffs", *flags, **options)["handoffs"]
    return {os.path.basename(each["path"]): each["status"] for each in listed}


class Clock:
    """Moves the time of every Farebox process that is started with `env` from now on."""

    def __init__(self, home, env):
        self.file = home.root / "clock"
        env["FAREBOX_CLOCK"] = str(self.file)
        self.set(0)

    def set(self, seconds):
        self.file.write_text(str(int(seconds * 1000)))
