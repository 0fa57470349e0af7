"""The band and the Routes pane, on Claude Code's own screen."""

import time

import pytest
from support.claude_code import NEWEST, OLDEST_WITH_MODS
from support.prompts import HARD, OPUS, STANDARD, TINY


def band(claude):
    """Its lines: from the route down to the buttons."""
    lines = claude.screen().splitlines()
    ends = [n for n, line in enumerate(lines) if "[ Routes ]" in line]
    starts = [n for n, line in enumerate(lines) if line.startswith(("● main", "○ routing off"))]
    return lines[starts[-1] : ends[-1] + 1] if starts and ends else []


def wait_for_band(claude, *texts):
    claude.wait_until(
        lambda: len(lines := band(claude)) == 3 and all(text in "".join(lines) for text in texts)
    )


def test_the_band_on_a_subscription(home, claude):
    claude.env["CLAUDE_CODE_OAUTH_TOKEN"] = "made-up-token"
    del claude.env["ANTHROPIC_API_KEY"]
    limits = {"status": "allowed", "5h-utilization": "0.42", "7d-utilization": "0.17"}
    limits |= dict.fromkeys(["5h-reset", "7d-reset"], str(int(time.time()) + 7200))
    claude.api.headers = {f"anthropic-ratelimit-unified-{name}": value for name, value in limits.items()}
    claude.api.usage = lambda _: {
        "cache_read_input_tokens": 66_500,
        "cache_creation_input_tokens": 3500,
        "input_tokens": 3,
    }
    home.ok("set", "main", "auto", "medium")
    home.ok("config", "tiers.light.model", "sonnet")
    home.ok("config", "compaction", "off")
    claude.open("--model", "opus")
    claude.resize(200)
    assert claude.converse(HARD)[0] == OPUS
    wait_for_band(claude, "(hard)", "cache 95%", "context 70.0k", "5h 42%", "7d 17%", "preset custom")
    assert claude.converse(STANDARD)[0] == OPUS
    wait_for_band(claude, "(held)")
    assert "auto: opus" not in claude.screen()

    claude.resize(60)
    claude.wait_until(lambda: "subagents" not in claude.screen())
    wait_for_band(claude, "● main opus-5-6 medium (held)", "context 70.0k")
    claude.type("/route off here")
    wait_for_band(claude, "○ routing off")
    claude.type("/clear")
    wait_for_band(claude, "● main", "cache empty")
    assert home.failures() == {}


@pytest.mark.parametrize(
    ("version", "columns"), [(NEWEST, 140), (OLDEST_WITH_MODS, 80)], ids=["docked", "inline"]
)
def test_a_draft_is_priced_and_applied(home, claude, columns):
    claude.open()
    claude.resize(columns)
    claude.converse(TINY)
    claude.wait_for("[ Routes ]")
    claude.press("C-x", "Tab", "r")
    claude.wait_for("▸ Normal work")
    time.sleep(0.5)  # for the band to hand over the keyboard
    claude.press("Tab", "Tab", "Tab")
    claude.wait_for("auto ▴")
    claude.press("Down", "Down", "Down", "Enter")
    claude.wait_for("▸●Normal work")
    assert "→ opus auto" in claude.screen() and "Once: $0.05" in claude.screen()
    assert home.report("status")["routes"][0]["model"] == "auto"

    claude.click("[ Apply ]")
    claude.wait_for("A change above is priced")
    claude.press("Escape")
    claude.wait_until(lambda: "Normal work" not in claude.screen())
    assert "opus" in claude.converse("thanks")[0]
    assert home.failures() == {}
