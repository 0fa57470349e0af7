"""The console's reports, languages, keyboard use and layout, in a real browser."""

import re
import time

import pytest
from playwright.sync_api import expect
from support import offers, showcase
from support.scratch import ROOT

pytestmark = pytest.mark.slow_host

MARKUP = '<img src=x onerror="alert(1)"><b>bold'
ROUTES = ["overview", "conversations", "conversation/claude/c", "replay", "audit", "settings", "welcome"]


def converse(home, turns=14, **how):
    showcase.write_conversation(home, "c", time.time() - 86_400, turns, **how)


def names_in(file, table):
    """The names in one of the core's tables."""
    body = re.search(rf" {table}\[\w+\] = {{(.*?)}};", (ROOT / "src" / file).read_text(), re.S)[1]
    return re.findall(r'= {"([^"]+)"', body) or re.findall(r'"([^"]+)"', body)


def test_both_catalogues_cover_everything(console, tab):
    load = "async (name) => (await import(new URL(`words/${name}.js`, location))).default"
    page = tab.open("welcome")
    english, chinese = (page.evaluate(load, name) for name in ("en", "zh"))
    assert list(english) == list(chinese)
    settings = console.api("settings")
    names = {
        "setting": [row["key"] for row in settings["keys"]],
        "about": [row["key"] for row in settings["keys"]],
        "preset": [preset["name"] for preset in settings["presets"]],
        "host": list(settings["models"]),
        "reason": names_in("route/planner.c", "reasons"),
        "doubt": names_in("route/dispatch.c", "doubt_causes"),
        "trouble": names_in("route/escalation.c", "troubles"),
        "cause": names_in("view/causes.c", "cause_names"),
    }
    needed = {f"{kind}.{name}" for kind, each in names.items() for name in each}
    for script in (ROOT / "console").rglob("*.js"):
        needed |= set(re.findall(r"\b(?:t|card|button|empty)\('([^']+)'", script.read_text()))
    assert all(names.values()) and needed - set(english) == set()
    assert {key for key, text in chinese.items() if text.isascii()} == {
        f"host.{name}" for name in names["host"]
    }
    for key, text in english.items():
        assert set(re.findall(r"{\w+}", text)) <= set(re.findall(r"{\w+}", chinese[key])), key


def test_with_no_data_each_page_says_what_to_do(tab):
    for route, advice in [
        ("", "Work with one of them"),
        ("conversations", "Work with one of them"),
        ("replay", "CLAUDE_CONFIG_DIR"),
        ("audit", "farebox init"),
    ]:
        expect(tab.open(route).locator(".empty")).to_contain_text(advice)


def test_the_overview_has_the_ledgers_figures_and_filters_them(home, tab):
    converse(home)
    showcase.write_conversation(home, "other", time.time() - 10 * 86_400, 2, folder="/src/billing")
    page = tab.open()
    spent = page.locator(".figure").first
    expect(spent).to_have_text(f"${home.report('cost', 'summary')['usd']:.2f}")
    page.get_by_label("Repository").select_option("billing")
    expect(spent).to_have_text(f"${home.report('cost', 'summary', '--project', 'billing')['usd']:.2f}")
    page.get_by_label("Period").select_option("7")
    expect(page.get_by_text("Nothing matches")).to_be_visible()


def test_the_replay_compares_the_presets(home, tab):
    converse(home, 5)
    page = tab.open("replay")
    for scenario in home.report("replay")["scenarios"][-3:]:
        row = page.locator(".comparison li", has_text=scenario["name"])
        expect(row).to_contain_text(f"${scenario['usd']:.2f}")
        expect(row.locator("rect")).to_be_visible()


def test_markup_stays_text_and_unpriced_is_not_free(home, tab):
    home.ok("stats", "text", "on")
    home.ok("config", "models.lab/tern.about", MARKUP)
    converse(home, 2, folder=f"/src/path {MARKUP}", prompts=[f"say {MARKUP}"], models=[f"model {MARKUP}"] * 2)
    for route, kinds in [("", ["say", "path", "model"]), ("conversations", ["path"]), (ROUTES[2], ["model"])]:
        main = tab.open(route).locator("main")
        for kind in kinds:
            expect(main).to_contain_text(f"{kind} {MARKUP}")
        expect(main).to_contain_text("unpriced")
        expect(main).not_to_contain_text("$0.00")
        expect(main.locator("img")).to_have_count(0)
    tab.open("settings")
    expect(tab.control("models.lab/tern.about")).to_have_value(MARKUP)


def test_the_audit_is_paged_and_filtered(home, tab):
    pi = offers.serve(home, briefs=False)
    for number in range(26):
        offers.dispatch(pi, showcase.PROMPTS[2], agent=f"a{number}")
        pi.send("dispatched", agent=f"a{number}", outcome="accepted")
    home.serve(session="c").ask(showcase.PROMPTS[2])
    page = tab.open("audit")
    rows = page.locator(".decision")
    expect(rows).to_have_count(25)
    page.get_by_role("button", name="Older").click()
    expect(rows).to_have_count(2)
    expect(rows.first).to_contain_text("accepted, no result yet")
    expect(rows.locator(".good")).to_have_count(0)
    page.get_by_role("combobox", name="Host").select_option("claude")
    expect(rows).to_have_count(1)
    rows.locator("summary").press("Enter")
    expect(rows).to_contain_text(re.compile(r"Bulk many mechanical steps(9\d|100)%.*Priced options.*haiku"))


def test_the_keyboard_alone_reaches_pages_charts_and_the_trial(home, tab):
    converse(home)
    page = tab.open()

    def tab_to(selector):
        page.locator(selector).first.wait_for()
        for _ in range(40):
            page.keyboard.press("Tab")
            if page.locator(f"{selector}:focus").count():
                return
        pytest.fail(f"Tab never reaches {selector}")

    for link in '[id="tab.conversations"]', 'td:has(code) a[href$="/c"]':
        tab_to(link)
        page.keyboard.press("Enter")
    page.get_by_text("Context and cost").wait_for()
    expect(page.locator(".legend")).to_contain_text("Model switchCompactionCold start")
    tab_to(".chart")
    page.keyboard.press("Home")
    page.keyboard.press("ArrowRight")
    second = home.report("cost", "timeline", "--host", "claude", "--id", "c")["points"][1]
    expect(page.locator(".tip")).to_contain_text(f"Context tokens{second['context_tokens']:,}")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator(".more tbody tr").nth(1)).to_contain_text(f"{second['context_tokens']:,}")
    tab.open("welcome")
    tab_to("#prompt")
    page.keyboard.insert_text(showcase.PROMPTS[2])
    page.keyboard.press("Enter")
    expect(page.locator("#answer .figure")).to_contain_text("haiku")


@pytest.mark.parametrize("language", ["en", "zh"])
def test_every_page_fits_a_narrow_window(home, tab, language):
    converse(home, 5, folder="/src/" + "long" * 30)
    offers.dispatch(offers.serve(home, console={"language": language}), showcase.PROMPTS[0])
    tab.page.set_viewport_size({"width": 380, "height": 700})
    for route in ROUTES:
        page = tab.open(route)
        assert page.locator(".notice").count() == 0
        assert page.locator("h1").inner_text().isascii() == (language == "en")
        assert page.evaluate("document.documentElement.scrollWidth") <= 380, route
