"""Waiting for what another process does."""

import time


def wait_until(condition, describe=lambda: ""):
    deadline = time.monotonic() + 90
    while not (found := condition()):
        assert time.monotonic() < deadline, describe()
        time.sleep(0.05)
    return found
