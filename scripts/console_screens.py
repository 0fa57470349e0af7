"""Takes screenshots of every page of the console, on a made-up history in a scratch HOME.

PYTHONPATH=tests build/venv/bin/python scripts/console_screens.py FOLDER [LOOK...]

docs/pictures/console.png is top-light.png, and console-conversation.png is top-dark.png.
"""

import sys
import tempfile
from pathlib import Path
from typing import Any

from support import showcase
from support.browser import Tab, chromium
from support.console import Console
from support.scratch import Scratch

ROUTES = [
    "overview",
    "conversations",
    "conversation/claude/longest",
    "replay",
    "audit",
    "settings",
    "welcome",
]
LOOKS: dict[str, dict[str, Any]] = {
    "light": {},
    "dark": {"color_scheme": "dark"},
    "chinese": {"locale": "zh-CN"},
    "narrow": {"width": 380},
}
PICTURES = {("overview", "light"): 880, ("conversation/claude/longest", "dark"): 822}  # their heights


def take(tab: Any, folder: Path, look: str) -> None:
    for route in ROUTES:
        page = tab.open(route)
        if route == "audit":
            page.locator("summary").first.click()
            page.locator("summary").last.click()
        if route == "welcome":
            page.locator(".example").first.click()
            page.locator(".verdict").wait_for()
        if (route, look) in PICTURES:
            clip = {"x": 0, "y": 0, "width": 1280, "height": PICTURES[route, look]}
            page.screenshot(path=folder / f"top-{look}.png", full_page=True, clip=clip)
        page.screenshot(path=folder / f"{route.split('/')[0]}-{look}.png", full_page=True)
    assert not tab.faults, tab.faults


def main(folder: Path, looks: list[str]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as root, chromium() as browser:
        home = Scratch(Path(root))
        try:
            showcase.write_month(home)
            showcase.make_decisions(home)
            address = Console(home).address
            for look in looks:
                take(Tab(browser, address, **LOOKS[look]), folder, look)
        finally:
            home.close()


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:] or list(LOOKS))
