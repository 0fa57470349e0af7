"""The Routes pane, its draft, and the cache's lifetime."""

import json

import pytest
from support.prompts import HAIKU, OPUS, SONNET, STANDARD


def warm(home, model=OPUS, **options):
    """A conversation with 200k tokens in the 1-hour cache."""
    adapter = home.serve(can_draw=True, own_model=model, **options)
    adapter.ask(STANDARD)
    written = {
        "cache_creation_input_tokens": 200_000,
        "cache_creation": {"ephemeral_1h_input_tokens": 200_000},
    }
    adapter.answered(model, usage=written, effort="medium", routed=False)
    return adapter


def report(adapter, command):
    answer = adapter.route(f"{command} --json")
    assert not answer["failed"], answer
    return json.loads(answer["text"])


def drawn(adapter, view, columns):
    return adapter.send("command", text=view, columns=columns)["lines"]


def controls(adapter, columns=80):
    spans = [span for line in drawn(adapter, "routes", columns) for span in line]
    return [span for span in spans if "run" in span or "choose" in span]


def test_a_bare_route_is_the_pane_only_where_there_are_panes(home):
    assert home.serve(can_draw=True).route("")["pane"]["view"] == "routes"
    assert "only watching" in home.serve().route("")["text"]
    assert "pane" not in home.serve(can_draw=True).route("status")


def test_a_terminal_shows_what_inherit_comes_to_before_any_conversation(home):
    home.ok("preset", "mine")
    home.ok("set", "sub:reviewer", "haiku")
    shown = home.report("routes")
    routes = {row["route"]: row["comes_to"] for row in shown["routes"]}
    assert (shown["preset"], routes["workflow"], routes["sub:reviewer"]) == (
        "custom",
        "sonnet high",
        "haiku high",
    )
    assert "Cold-send guard   refuse" in home.ok("routes")


def test_a_draft_is_priced_and_changes_nothing_until_it_is_applied(home):
    adapter = warm(home)
    draft = report(adapter, "draft set main sonnet")["draft"]
    assert draft["rewrite_usd"] == pytest.approx(0.80)
    assert [(row["route"], row["per"]) for row in draft["changes"]] == [("main", "turn"), ("plan", "turn")]
    assert draft["changes"][0]["difference_usd"] < -0.1
    assert not home.config.exists()
    assert [row["route"] for row in report(adapter, "routes")["routes"] if row["changed"]] == ["main"]

    assert report(adapter, "draft apply") == {"applied": True}
    assert json.loads(home.config.read_text()) == {"routes": {"main": {"model": "sonnet"}}}
    assert adapter.ask(STANDARD)[0] == "sonnet"
    assert report(adapter, "draft") == {"draft": None}


@pytest.mark.parametrize(
    ("model", "change", "usd"),
    [
        (SONNET, "set main opus", 1.60),
        (OPUS, "effort main high", 0),
        ("claude-opus-4-6", "effort main high", 2.00),
        (OPUS, "set plan haiku", 0),
        (OPUS, "set sub:* haiku", 0),
        (OPUS, "preset auto", 0),
    ],
)
def test_only_a_change_that_loses_the_live_cache_is_charged_for_it(home, model, change, usd):
    assert report(warm(home, model), f"draft {change}")["draft"]["rewrite_usd"] == pytest.approx(usd)


def test_a_cold_cache_or_a_pin_costs_no_rewrite(home):
    clock = home.root / "clock"
    clock.write_text("0")
    adapter = warm(home, env={"FAREBOX_CLOCK": str(clock)})
    adapter.send("model_changed", by_user=True)
    assert report(adapter, "draft set main haiku")["draft"]["rewrite_usd"] == 0
    assert "resume" in [span.get("run") for span in controls(adapter)]
    adapter.route("resume")
    assert report(adapter, "draft")["draft"]["rewrite_usd"] > 0
    clock.write_text(str(61 * 60_000))
    assert report(adapter, "draft")["draft"]["rewrite_usd"] == 0


def test_an_unknown_model_is_unpriced(home):
    adapter = warm(home)
    assert "→ local-7b  unpriced" in adapter.route("draft set sub:* local-7b")["text"]
    assert "too large for that model" in adapter.route("draft set main local-7b")["text"]


def test_going_back_empties_the_draft_and_restores_the_preset(home):
    home.ok("preset", "mine")
    adapter = warm(home)
    adapter.route("draft model main haiku")
    assert report(adapter, "draft model main opus") == {"draft": None}
    for model, preset in (("haiku", "custom"), ("opus", "mine")):
        adapter.route(f"draft model main {model}")
        adapter.route("draft apply")
        assert report(adapter, "routes")["preset"] == preset


def test_applying_keeps_what_others_changed_meanwhile(home):
    home.write_config('{\n  // mine\n  "routes": {"plan": {"model": "haiku"}}\n}\n')
    adapter = warm(home)
    adapter.route("draft preset frugal")
    adapter.route("draft effort main max")
    home.ok("set", "workflow", "opus")
    home.ok("band", "off")
    adapter.route("draft apply")
    assert "// mine" in home.config.read_text()
    assert json.loads(home.config.read_text().replace("// mine", "")) == {
        "preset": "frugal",
        "band": False,
        "routes": {"workflow": {"model": "opus"}, "main": {"effort": "max"}},
    }


@pytest.mark.parametrize(
    ("command", "says"),
    [
        ("draft set nowhere opus", "unknown route"),
        ("draft set main opsu", "a model's full id"),
        ("draft set main opus loud", "xhigh"),
        ("draft preset none", "the presets are"),
        ("draft set main", "set ROUTE MODEL"),
        ("draft apply", "no draft"),
        ("ttl 7", "auto, 5 or 60"),
    ],
)
def test_bad_input_changes_nothing(home, command, says):
    adapter = home.serve()
    answer = adapter.route(command)
    assert answer["failed"] and says in answer["text"]
    assert report(adapter, "draft") == {"draft": None}


def test_only_the_user_can_draft(home):
    assert "that you type" in home.serve().route("draft set main haiku", by_user=False)["text"]


def test_two_conversations_keep_their_own_drafts_and_bands(home):
    first, second = warm(home, session="first"), warm(home, HAIKU, session="second")
    first.route("draft set main sonnet")
    bands = [report(adapter, "band") for adapter in (first, second)]
    assert [(band["model"], band["draft"]) for band in bands] == [(OPUS, True), (HAIKU, False)]
    assert second.route("draft apply")["failed"]

    cleared = home.serve(session="third")
    cleared.send("start", cleared_session="first")
    assert [report(adapter, "band")["draft"] for adapter in (first, second, cleared)] == [False, False, True]


def test_every_setting_applies_at_once_and_no_control_is_lost_when_narrow(home):
    adapter = warm(home)
    assert len(controls(adapter, 24)) == len(controls(adapter, 200))
    before = {row["key"]: row["value"] for row in report(adapter, "routes")["settings"]}
    for span in controls(adapter):
        other = next((choice for choice in span.get("choices", []) if choice != span["text"]), "")
        command = span.get("run") or f"{span['choose']} {other}"
        if command.startswith("config"):
            assert not adapter.route(command)["failed"]
    after = {row["key"]: row["value"] for row in report(adapter, "routes")["settings"]}
    assert len(before) == 15 and "handoffs.auto" not in after
    assert [key for key in after if after[key] == before[key]] == []


def status_line(home, **fields):
    payload = {"session_id": "s", "cwd": str(home.project), "model": {"id": OPUS}} | fields
    return home.ok("statusline", stdin=json.dumps(payload), NO_COLOR="1")


@pytest.mark.parametrize("ttl", ["5", '"5"'])
def test_ttl_governs_timers_and_prices(home, ttl):
    adapter = warm(home)
    assert report(adapter, "band")["cold_usd"] == pytest.approx(1.60)
    per_turn = report(adapter, "draft set main sonnet")["draft"]["changes"][0]["difference_usd"]
    home.write_config(f'{{"ttl": {ttl}, "band": false}}')
    assert home.ok("ttl").split()[-1] == "5"
    band, draft = report(adapter, "band"), report(adapter, "draft")["draft"]
    assert band["cache_seconds_left"] <= 300 and band["cold_usd"] == pytest.approx(1.00)
    assert draft["rewrite_usd"] == pytest.approx(0.50) and draft["changes"][0]["difference_usd"] > per_turn
    assert "cache 4 min" in status_line(home, prompt_cache={"warm": True, "ttl": "1h", "expires_at": 2**32})


def test_the_status_line_gives_way_to_the_band(home):
    warm(home)
    assert status_line(home) == ""
    assert "opus-5-6" in status_line(home, session_id="another")
    home.hook("UserPromptSubmit", prompt="the adapter has had this one")
    home.hook("UserPromptSubmit", prompt="but not this one, so it is gone")
    assert "opus-5-6" in status_line(home)
