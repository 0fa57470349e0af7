"""The system's Chromium, headless, on the console."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

PATIENCE_MS = 60_000
expect.set_options(timeout=PATIENCE_MS)


@contextmanager
def chromium():
    program = shutil.which("chromium")
    assert program, "chromium is not on the PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


class Tab:
    """Notes every script error, policy violation and request for another address in `faults`."""

    def __init__(self, browser, address, width=1280, height=800, **options):
        self.address = address
        self.faults = []
        usual = {"viewport": {"width": width, "height": height}, "locale": "en-US", "timezone_id": "UTC"}
        self.page = browser.new_page(**usual | options)
        self.page.set_default_timeout(PATIENCE_MS)
        self.page.on("pageerror", lambda error: self.faults.append(str(error)))
        self.page.on("console", lambda line: line.type == "error" and self.faults.append(line.text))
        self.page.on("request", lambda sent: sent.url.startswith(address) or self.faults.append(sent.url))

    def open(self, route=""):
        """Waits until the page is drawn and has its figures."""
        self.page.evaluate("document.querySelector('h1')?.remove()")
        self.page.goto(f"{self.address}#/{route}")
        self.page.wait_for_function(
            "() => document.querySelector('h1') && !document.querySelector('[aria-busy=true]')"
        )
        return self.page

    def control(self, key):
        return self.page.locator(f'[id="key.{key}"]')
