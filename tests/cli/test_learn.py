"""Learn mode: when each lesson comes, with which numbers, and how often."""

import pytest
from support.coaching import COMMIT, CORRECTIONS, OPUS, SONNET, Clock, Talk, todos, usage, write


@pytest.fixture
def clock(home):
    return Clock(home)


@pytest.fixture
def talk(home, clock):
    home.ok("learn", "on")
    return Talk(home, facts={"context": {"breakdown": {"autoCompactThreshold": 500_000}}})


def facts(talk):
    return talk.report("learn").get("lessons", {})


def test_nothing_is_taught_until_it_is_turned_on(home):
    talk = Talk(home)
    assert talk.turn(200_000) == {} and talk.card() is None
    report = home.report("learn")
    assert not report["enabled"] and len(report["topics"]) == 15
    assert all(home.report("learn", each["topic"])["explanation"] for each in report["topics"])
    assert "pricey-model" in home.error("learn", "mute", "pricy")
    assert "needs a topic" in home.error("learn", "mute")


@pytest.mark.parametrize(("lifetime", "minutes", "cold"), [("1h", 55, "$1.60"), ("5m", 3, "$1.00")])
def test_the_cache_is_about_to_expire(clock, talk, lifetime, minutes, cold):
    assert "wake_ms" not in talk.turn(49_999, lifetime=lifetime)
    assert talk.turn(200_000, lifetime=lifetime)["wake_ms"] == pytest.approx(minutes * 60_000, abs=10_000)
    clock.pass_minutes(minutes - 1)
    assert talk.send("idle")["wake_ms"] == pytest.approx(55_000, abs=5000)
    clock.pass_minutes(1)
    assert talk.send("idle") == {}
    card = talk.card()
    assert card["topic"] == "cache-expiring" and "$0.04" in card["fact"] and cold in card["fact"]
    clock.pass_minutes(5)
    assert talk.card() is None


def test_the_earliest_wish_to_wake_wins(home, clock, talk):
    home.ok("preset", "auto")
    assert talk.turn(60_000)["wake_ms"] == 1000
    assert talk.send("idle")["wake_ms"] == pytest.approx(55 * 60_000, abs=10_000)
    clock.pass_minutes(55)
    assert talk.send("idle")["wake_ms"] == pytest.approx(5 * 60_000, abs=10_000)


@pytest.mark.parametrize(
    ("tokens", "words"), [(6000, None), (100_000, "for $0.80. A warm read would have been $0.02")]
)
def test_the_cache_had_expired(clock, talk, tokens, words):
    talk.turn(tokens)
    clock.pass_minutes(61)
    talk.turn(tokens, cold=True)
    assert words in facts(talk)["cold-cache"] if words else "cold-cache" not in facts(talk)


def test_a_switch_of_model(talk):
    talk.turn(100_000)
    talk.turn(100_000, model=SONNET, cold=True)
    assert "100k tokens again, for $0.40: $0.38 more" in talk.card()["fact"]


def test_plan_mode_on_another_model(home, talk):
    talk.turn(20_000, plan=True)
    assert "plan-switch" not in facts(talk)
    home.ok("set", "main", "sonnet")
    home.ok("set", "plan", "opus")
    talk.turn(200_000, model=SONNET, cold=True)
    talk.turn(200_000, plan=True, cold=True)
    assert "in cost about $1.60, and the way back will cost about $0.80" in facts(talk)["plan-switch"]


def test_each_mark_of_growth_is_taught_once(clock, talk):
    taught = []
    for tokens in (299_999, 300_000, 310_000, 425_000, 430_000):
        talk.turn(tokens)
        taught.append(facts(talk).get("big-context"))
        clock.pass_minutes(45)
    assert [bool(fact) for fact in taught] == [False, True, False, True, False]
    assert "$0.06 a request, or $2.40" in taught[1]


@pytest.mark.parametrize(
    ("tokens", "model", "taught"), [(31_000, OPUS, False), (75_000, SONNET, False), (75_000, OPUS, True)]
)
def test_an_expensive_model(talk, tokens, model, taught):
    talk.turn(tokens, model=model)
    fact = facts(talk).get("pricey-model", "")
    assert ("cost $0.60, 100% of it on opus-5-5" in fact and "about $0.30" in fact) == taught


@pytest.mark.parametrize(
    ("agents", "taught"), [([100_000], False), ([5000, 5000], False), ([75_000, 25_000], True)]
)
def test_subagents(talk, agents, taught):
    talk.turn(25_000)
    for n, tokens in enumerate(agents):
        talk.adapter.spawn("find the parser", type="Explore", agent=f"a{n}")
        for _ in range(2):
            talk.send("usage", agent=f"a{n}", model=OPUS, usage=usage(tokens // 2))
    talk.send("reply", text="done")
    expected = (
        "2 subagents spent $0.80, 80% of this prompt. The dearest was sub:Explore on opus-5-5, at $0.60."
    )
    assert facts(talk).get("subagents") == (expected if taught else None)


@pytest.mark.parametrize(
    ("calls", "topic", "words"),
    [
        ([COMMIT], "clear-after-commit", "reads 200k tokens again, for $0.04"),
        ([todos(*["pending"] * 4), COMMIT], "handoff-mid-plan", "with 4 steps to go"),
        ([write("/p/PLAN.md")], "fresh-plan", "/p/PLAN.md"),
    ],
)
def test_advice_is_taught_unless_it_is_off(home, talk, calls, topic, words):
    home.ok("config", "next_move", "off")
    talk.turn(200_000, *calls)
    assert topic not in facts(talk)
    home.ok("config", "next_move", "on")
    talk.turn(200_000, *calls)
    assert talk.card()["topic"] == topic and words in talk.card()["fact"]


def test_corrections_and_compaction(talk):
    for text in CORRECTIONS:
        talk.turn(60_000, text=text)
    assert "2 corrections" in talk.card()["fact"]
    talk.send("compacted")
    assert talk.card()["topic"] == "compacted" and "60.0k tokens" in talk.card()["fact"]
    assert talk.next_move() is None


def test_exploration_is_taught_once(clock, talk):
    read = ("Read", {"file_path": "/p/a.c"}, {"file": {"content": "x" * 70_000}})
    seen = []
    for tokens, calls in [(40_000, [read]), (200_000, [read]), (100_000, []), (101_000, [read])]:
        talk.turn(tokens, *calls)
        seen.append("exploration" in facts(talk))
        clock.pass_minutes(61)
    assert seen == [False, False, True, False]


def test_the_costliest_is_on_the_card_until_it_is_dismissed_or_a_prompt_goes(home, talk):
    home.ok("band", "off")
    talk.turn(300_000, COMMIT)
    assert (talk.card()["topic"], talk.card()["more"]) == ("pricey-model", 2)
    lines = talk.send("command", text="band", columns=55)["lines"]
    buttons = {span["text"]: span["run"] for line in lines for span in line if "run" in span}
    assert buttons == {"+2 more": "learn", "Got it": "learn dismiss", "Mute topic": "learn mute pricey-model"}
    assert talk.adapter.route("learn dismiss", by_user=False)["failed"] and talk.card()
    talk.adapter.route("learn dismiss")
    assert talk.card() is None and len(facts(talk)) == 3
    talk.turn(300_000, COMMIT)
    assert talk.card()["topic"] == "clear-after-commit"
    talk.send("prompt", text="go on")
    assert talk.card() is None


def test_once_an_hour_and_three_times_across_conversations(home, clock, talk):
    cards = []
    for n, minutes in enumerate((0, 59, 2, 61, 61)):
        clock.pass_minutes(minutes)
        other = Talk(home, session=f"s{n}")
        other.turn(40_000)
        cards.append(other.card() and "explanation" in other.card())
    assert cards == [True, None, False, False, None]


def test_muting(home, clock, talk):
    talk.turn(40_000)
    assert "/route learn unmute pricey-model" in talk.adapter.route("learn mute pricey-model")["toast"]
    assert talk.card() is None
    clock.pass_minutes(61)
    talk.turn(80_000)
    assert facts(talk) == {}
    assert [each["topic"] for each in home.report("learn")["topics"] if each["muted"]] == ["pricey-model"]
    home.ok("learn", "unmute", "pricey-model")
    talk.turn(120_000)
    assert talk.card()["topic"] == "pricey-model"


def test_where_nothing_is_drawn_it_is_a_toast_and_where_nobody_looks_it_is_not_spent(home, talk):
    assert Talk(home, session="headless", display=None).turn(40_000) == {}
    assert "This prompt cost $0.32" in Talk(home, session="editor", display="toast").turn(40_000)["toast"]


def test_hooks_alone_teach_by_message(home):
    home.ok("learn", "on")
    home.hook("UserPromptSubmit", prompt="commit this")
    tool, input, output = COMMIT
    assert home.hook("PostToolUse", tool_name=tool, tool_input=input, tool_response=output) is None
    home.add_response(model=OPUS, usage=usage(200_000))
    assert "A commit is in" in home.hook("Stop", last_assistant_message="done")["systemMessage"]
