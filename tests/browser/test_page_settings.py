"""Settings in the console, in a real browser."""

import json

import pytest
from playwright.sync_api import expect
from support import offers

pytestmark = pytest.mark.slow_host


def saved(tab, home, label="Saved"):
    expect(tab.page.locator("#status")).to_have_text(label)
    return json.loads(home.config.read_text())


def take_refusals(tab, status):
    assert tab.faults and all(status in fault for fault in tab.faults)
    tab.faults.clear()


def test_edits_save_by_themselves(home, tab):
    offers.serve(home, routes={"plan": {"model": "haiku"}}).send("start")
    page = tab.open("settings")
    page.locator('[id="preset.frugal"]').check()
    expect(tab.control("routes.main.model")).to_have_attribute("placeholder", "sonnet")
    tab.control("routes.main.effort").select_option("high")
    tab.control(f"models.{offers.SMALL}.allowed").uncheck()
    tab.control("tools.always").fill("Read, Bash")
    tab.control("subagents.instructions").fill("Use lab/quill for prose.\nNever for SQL.")
    config = saved(tab, home)
    assert config["preset"] == "frugal"
    assert {name: route for name, route in config["routes"].items() if route} == {"main": {"effort": "high"}}
    assert config["models"] == {offers.SMALL: {"allowed": False}}
    assert config["tools"] == {"always": ["Read", "Bash"]}
    assert config["subagents"] == {"instructions": "Use lab/quill for prose.\nNever for SQL."}
    expect(tab.control("subagents.instructions")).to_be_focused()


def test_a_refused_value_is_kept_and_holds_up_no_other(home, tab):
    page = tab.open("settings")
    tab.control("judge.timeout_ms").fill("9")
    tab.control("verify").check()
    assert saved(tab, home, "Not saved") == {"verify": True}
    expect(page.locator('[id="problem.judge.timeout_ms"]')).to_contain_text("use a number from 50 to 4000")
    expect(tab.control("judge.timeout_ms")).to_have_value("9")
    tab.control("judge.timeout_ms").fill("900")
    tab.control("judge.timeout_ms").press("Enter")
    assert saved(tab, home) == {"verify": True, "judge": {"timeout_ms": 900}}
    take_refusals(tab, "400")


def test_a_conflict_stops_saving_until_a_reload(home, tab):
    page = tab.open("settings")
    home.ok("preset", "max")
    tab.control("verify").check()
    expect(page.locator("#notices")).to_contain_text("changed elsewhere")
    tab.control("hints").check()
    assert saved(tab, home, "Not saved") == {"preset": "max"}
    page.get_by_role("button", name="Reload settings").click()
    expect(page.locator('[id="preset.max"]')).to_be_checked()
    expect(tab.control("verify")).not_to_be_checked()
    tab.control("hints").check()
    assert saved(tab, home) == {"preset": "max", "hints": True}
    assert len(tab.faults) == 1
    take_refusals(tab, "409")


def test_restoring_keeps_the_language(home, tab):
    home.ok("config", "verify", "on")
    page = tab.open("settings")
    tab.control("console.theme").select_option("dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(19, 21, 23)")
    tab.control("console.language").select_option("zh")
    page.get_by_role("button", name="恢复默认值").click()
    expect(tab.control("verify")).not_to_be_checked()
    assert saved(tab, home, "已保存") == {"console": {"language": "zh"}}
    page.reload()
    expect(page.locator("h1")).to_have_text("设置")
    expect(page.locator("html")).to_have_attribute("lang", "zh-Hans")


def test_edits_that_are_still_saving_outlast_the_audit(home, tab):
    page = tab.open("settings")
    held = []
    page.route("**/api/settings", lambda route: held.append(route) if not held else route.continue_())
    tab.control("verify").check()
    tab.control("subagents.instructions").fill("Prefer Haiku")
    tab.open("audit").get_by_role("button", name="Refresh").click()
    expect(page.get_by_text("No decisions yet")).to_be_visible()
    tab.open("settings")
    expect(page.locator("#status")).to_have_text("Saving…")
    expect(tab.control("subagents.instructions")).to_have_value("Prefer Haiku")
    assert not home.config.exists()
    held[0].continue_()
    assert saved(tab, home) == {"verify": True, "subagents": {"instructions": "Prefer Haiku"}}


def test_leaving_asks_nothing_and_saves_what_was_typed(home, tab):
    page = tab.open("settings")
    page.evaluate("() => { window.setTimeout = () => 1 }")  # the pause in the typing never ends
    tab.control("subagents.fallback").fill("sonnet")
    # A busy browser may end a tab before its handlers have run, so the event is sent first.
    page.evaluate("dispatchEvent(new Event('pagehide'))")
    assert saved(tab, home) == {"subagents": {"fallback": "sonnet"}}
    tab.control("subagents.fallback").fill("haiku")
    assert page.evaluate("dispatchEvent(new Event('beforeunload', { cancelable: true }))")


def test_a_key_is_written_and_never_shown(home, tab):
    page = tab.open("settings")
    tab.control("judge.name").select_option("typesafe")
    key = tab.control("judges.typesafe.key")
    key.fill("made-up-key")
    key.press("Enter")
    expect(key).to_have_attribute("placeholder", "A key is set")
    expect(key).to_have_value("")
    assert "made-up-key" in home.config.with_name("keys.json").read_text()
    page.get_by_role("button", name="Forget").click()
    expect(key).to_have_attribute("placeholder", "Paste a key")


def test_a_console_that_has_shut_down_says_so(home, console, tab):
    tab.open("overview")  # waits for the histories to be read
    page = tab.open("settings")
    home.children.remove(console)
    console.close()
    tab.control("verify").check()
    expect(page.locator("#notices")).to_contain_text("Run “farebox console”")
    expect(page.locator("#status")).to_have_text("Not saved")
    expect(tab.control("verify")).to_be_checked()
    take_refusals(tab, "net::ERR_")
