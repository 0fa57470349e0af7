"""The cold-send guard, with an adapter and with command hooks alone."""

import pytest
from support.coaching import OPUS, Clock, Talk, usage
from support.prompts import HARD, TINY


@pytest.fixture
def clock(home):
    return Clock(home)


@pytest.fixture
def talk(home, clock):
    return Talk(home)


@pytest.mark.parametrize("command", [("preset", "inherit"), ("off",)])
@pytest.mark.parametrize(
    ("tokens", "price"), [(200_000, "$1.60 ($0.04 when warm)"), (300_000, "$2.40 ($0.06 when warm)")]
)
def test_it_is_held_once_for_each_expiry(home, clock, talk, command, tokens, price):
    home.ok(*command)
    for _ in range(2):
        talk.turn(tokens)
        clock.pass_minutes(59)
        assert talk.send("send", text=HARD) == {}
        clock.pass_minutes(2)
        answer = talk.send("send", text=HARD)
        assert list(answer) == ["hold"] and f"on opus-5-5, for about {price}" in answer["hold"]
        assert "/clear" in answer["hold"] and "Why" not in answer["hold"]
        assert talk.send("send", text=HARD) == {}


@pytest.mark.parametrize(
    ("setting", "tokens", "lifetime", "minutes", "fields", "expected"),
    [
        ((), 50_000, "1h", 61, {}, []),
        ((), 50_001, "1h", 61, {}, ["hold"]),
        ((), 90_000, "5m", 6, {}, ["hold"]),
        (("ttl", "60"), 90_000, "5m", 6, {}, []),
        (("ttl", "5"), 90_000, "1h", 6, {}, ["hold"]),
        (("cold_guard", "warn"), 90_000, "1h", 61, {}, ["notice"]),
        (("cold_guard", "off"), 90_000, "1h", 61, {}, []),
        ((), 90_000, "1h", 61, {"attended": False}, []),
        ((), 90_000, "1h", 61, {"context_tokens": 30_000}, []),
        ((), 90_000, "1h", 61, {"remote": True}, ["notice"]),
        ((), 90_000, "1h", 61, {"attachments": True}, ["hold"]),
        ((), 90_000, "1h", 61, {"attachments": True, "host_version": "2.1.286"}, ["notice"]),
        ((), 90_000, "1h", 61, {"host_version": "2.1.286"}, ["hold", "refill"]),
    ],
)
def test_what_is_held(home, clock, talk, setting, tokens, lifetime, minutes, fields, expected):
    if setting:
        home.ok("config", *setting)
    talk.turn(tokens, lifetime=lifetime)
    clock.pass_minutes(minutes)
    assert list(talk.send("send", text=HARD, **fields)) == expected


def test_the_price_is_that_of_the_route(home, clock, talk):
    talk.turn(100_000)
    home.ok("set", "main", "sonnet")
    clock.pass_minutes(61)
    assert "on sonnet-5-6, for about $0.40" in talk.send("send", text=HARD)["hold"]


def test_under_auto_a_cheap_send_passes_and_a_dear_one_is_held(home, clock, talk):
    home.ok("preset", "auto")
    talk.turn(60_000)
    clock.pass_minutes(61)
    assert talk.send("send", text=TINY) == {}
    assert "/compact, which is free" in talk.send("send", text=HARD)["hold"]
    assert len(home.rows("decisions")) == 1


def test_a_compacted_context_and_broken_settings_pass(home, clock, talk):
    talk.turn(200_000)
    clock.pass_minutes(61)
    home.write_config("{")
    assert talk.send("send", text=HARD) == {}
    home.write_config("{}")
    talk.send("compacted")
    clock.pass_minutes(61)
    assert talk.send("send", text=HARD) == {}


def test_learn_mode_says_why(home, clock, talk):
    home.ok("learn", "on")
    talk.turn(200_000)
    clock.pass_minutes(61)
    assert ". Why: " in talk.send("send", text=HARD)["hold"]


@pytest.mark.parametrize("command", [("preset", "inherit"), ("preset", "auto"), ("off",)])
@pytest.mark.parametrize("fields", [{}, {"prompt": "/simplify"}, {"permission_mode": "bypassPermissions"}])
def test_a_hook_blocks_once(home, command, fields):
    home.ok(*command)
    home.add_response(model=OPUS, minutes_ago=61, usage=usage(200_000))
    answer = home.hook("UserPromptSubmit", **{"prompt": HARD} | fields)
    assert answer["decision"] == "block" and "$1.60" in answer["reason"]
    assert "decision" not in (home.hook("UserPromptSubmit", **{"prompt": HARD} | fields) or {})


@pytest.mark.parametrize(
    "fields",
    [
        {"prompt": "/clear"},
        {"prompt": "/compact keep the plan"},
        {"prompt": "<task-notification><task-id>a</task-id></task-notification>"},
        {"prompt": '<cross-session-message from="b">hello</cross-session-message>'},
        {"prompt": 'From a teammate:\n<teammate-message teammate_id="b">hello</teammate-message>'},
        {"source": "loop_wakeup"},
        {"env": {"CLAUDE_CODE_ENTRYPOINT": "sdk-cli"}},
    ],
)
def test_a_hook_passes_what_nobody_typed_for_the_model(home, fields):
    home.add_response(model=OPUS, minutes_ago=61, usage=usage(200_000))
    assert home.hook("UserPromptSubmit", **{"prompt": HARD} | fields) is None
    assert home.hook("UserPromptSubmit", prompt=HARD)["decision"] == "block"


def test_a_hook_passes_what_is_typed_into_a_running_turn(home):
    home.add_response(model=OPUS, minutes_ago=8, usage=usage(200_000, lifetime="5m"))
    home.hook("PreToolUse", tool_name="Bash", tool_input={"command": "make"})
    assert home.hook("UserPromptSubmit", prompt=HARD) is None
    home.hook("Stop", last_assistant_message="done")
    assert home.hook("UserPromptSubmit", prompt=HARD)["decision"] == "block"


def test_a_hook_only_warns_of_a_picture(home):
    home.ok("preset", "auto")
    home.add_response(model=OPUS, minutes_ago=61, usage=usage(200_000))
    answer = home.hook("UserPromptSubmit", prompt="[Image #1] why is it red?")
    assert "decision" not in answer and "$1.60" in answer["systemMessage"]


@pytest.mark.parametrize(("lifetime", "held"), [("5m", True), ("1h", False)])
def test_a_hook_finds_the_lifetime_in_an_earlier_response(home, lifetime, held):
    home.add_response(model=OPUS, minutes_ago=11, usage=usage(200_000, lifetime=lifetime))
    home.add_response(model=OPUS, minutes_ago=10, usage=usage(0, read=200_000))
    assert bool(home.hook("UserPromptSubmit", prompt=HARD)) == held
