"""The routing policy, through `farebox serve`."""

import pytest
from support.prompts import (
    BULK,
    FABLE,
    HAIKU,
    HARD,
    LARGE_OFFER,
    OPUS,
    SMALL_OFFER,
    SONNET,
    STANDARD,
    TINY,
    UNREADABLE,
)
from support.scratch import choice

UNCHANGED = (None, None)
NOTIFICATION = (
    "<task-notification>\n<task-id>{}</task-id>\n<status>completed</status>\n</task-notification>\nRead it."
)


def reasons(home):
    return [row["reason"] for row in home.rows("decisions")]


@pytest.mark.parametrize(
    ("preset", "main", "plan", "other", "explore"),
    [
        ("inherit", UNCHANGED, UNCHANGED, UNCHANGED, UNCHANGED),
        ("auto", ("haiku", "low"), (None, "high"), ("haiku", "high"), ("haiku", "high")),
        ("mine", UNCHANGED, (None, "high"), ("sonnet", "high"), ("sonnet", "high")),
        ("balanced", (None, "low"), (None, "high"), ("sonnet", None), ("haiku", None)),
        ("frugal", ("sonnet", "low"), UNCHANGED, ("haiku", None), ("haiku", "low")),
        ("max", (None, "xhigh"), ("fable", "high"), (None, "high"), ("sonnet", None)),
        ("strong-base", UNCHANGED, UNCHANGED, UNCHANGED, UNCHANGED),
    ],
)
def test_presets_on_opus_at_medium_effort(home, preset, main, plan, other, explore):
    home.ok("preset", preset)
    adapter = home.serve()
    assert adapter.ask(TINY) == main
    assert adapter.ask(TINY, plan_mode=True) == plan
    assert adapter.spawn(BULK) == other
    assert adapter.spawn(BULK, "Explore") == explore


def test_model_and_effort_are_looked_up_separately(home):
    home.ok("set", "main", "sonnet", "low")
    home.ok("set", "plan", "inherit", "max")
    home.ok("set", "sub:*", "haiku", "high")
    home.ok("set", "sub:docs.writer", "claude-sonnet-4-6")
    home.ok("set", "workflow", "inherit", "low")
    adapter = home.serve()
    assert adapter.ask(HARD, plan_mode=True) == ("sonnet", "max")
    assert adapter.spawn(HARD, "docs.writer") == ("claude-sonnet-4-6", "high")
    assert adapter.spawn(HARD, kind="workflow") == ("haiku", "low")
    assert adapter.spawn(HARD, kind="teammate") == ("haiku", "high")


def test_a_fork_keeps_its_parents_choice(auto):
    adapter = auto.serve()
    assert adapter.ask(BULK) == adapter.spawn(HARD, "fork", kind="fork") == ("haiku", "high")
    assert adapter.spawn(STANDARD, agent="parent") == adapter.spawn(
        TINY, "fork", kind="fork", parent="parent"
    )


def test_a_woken_agent_is_judged_again(auto):
    adapter = auto.serve()
    assert adapter.spawn(TINY, agent="mate", kind="teammate")[0] == "haiku"
    adapter.send(
        "prompt", agent="mate", text=f'<teammate-message teammate_id="lead">{HARD}</teammate-message>'
    )
    assert choice(adapter.step(agent="mate")) == (None, "high")


def test_tiers_can_be_configured(auto):
    auto.ok("config", "tiers.light.model", "claude-sonnet-4-6")
    auto.ok("config", "tiers.light.min_effort", "high")
    auto.ok("config", "tiers.heavy.effort", "max")
    adapter = auto.serve()
    assert adapter.ask(TINY) == ("claude-sonnet-4-6", "high")
    assert adapter.ask(HARD) == (None, "max")


def test_the_ceiling_holds_until_it_is_lifted(auto):
    adapter = auto.serve(own_model=SONNET)
    assert adapter.ask(HARD)[0] is adapter.ask(TINY, plan_mode=True)[0] is adapter.spawn(HARD)[0] is None
    auto.ok("config", "ceiling", "off")
    assert adapter.ask(HARD)[0] == "opus"


@pytest.mark.parametrize(
    ("own", "prompt", "model"),
    [
        (FABLE, HARD, "opus"),
        ("claude-opus-4-8[1m]", HARD, None),
        ("us.anthropic.claude-sonnet-4-6-v1:0", STANDARD, None),
        ("claude-opus-9", TINY, "haiku"),
        ("some-other-vendors-model", TINY, None),
    ],
)
def test_other_own_models(auto, own, prompt, model):
    assert auto.serve(own_model=own).ask(prompt)[0] == model


def test_unsure_is_the_own_model_not_the_last_one(auto):
    adapter = auto.serve()
    assert adapter.ask(TINY)[0] == "haiku"
    adapter.answered(HAIKU)
    assert adapter.ask(UNREADABLE) == UNCHANGED
    assert auto.report("status")["unsure"] == 1


def test_the_choice_holds_through_a_tool_loop(auto):
    adapter = auto.serve()
    adapter.ask(TINY)
    adapter.send("prompt", text=HARD)
    auto.ok("preset", "max")
    assert (
        choice(adapter.step(1))
        == choice(auto.serve().send("step", turn=adapter.turn, step=2, model=OPUS))
        == ("haiku", "low")
    )


def test_a_turn_whose_start_was_missed_is_left_alone(auto):
    adapter = auto.serve()
    adapter.ask(TINY)
    assert choice(adapter.step(1, turn="unseen")) == UNCHANGED


def test_prompts_typed_together_take_the_hardest(auto):
    adapter = auto.serve()
    adapter.send("prompt", text=HARD)
    assert adapter.ask(TINY) == (None, "high")


def test_a_warm_cache_holds_the_model_and_a_compaction_frees_it(auto):
    adapter = auto.serve()
    adapter.ask(STANDARD)
    adapter.answered(SONNET, tokens=150_000)
    assert adapter.ask(TINY) == ("sonnet", "low")
    options = auto.report("why")["options"]
    assert [option["model"] for option in options] == [SONNET, HAIKU, OPUS]
    assert 0 < options[0]["usd"] < options[1]["usd"]
    adapter.send("compacted")
    assert adapter.ask(TINY) == ("haiku", "low")
    assert reasons(auto) == ["judged", "held", "judged"]


@pytest.mark.parametrize(
    ("hour", "minutes", "model"), [(0, 4, None), (0, 6, "haiku"), (1, 55, None), (1, 65, "haiku")]
)
def test_a_resumed_conversations_cache_is_read_from_its_transcript(auto, hour, minutes, model):
    usage = {
        "cache_creation_input_tokens": 300_000,
        "cache_creation": {"ephemeral_1h_input_tokens": 300_000 * hour},
    }
    auto.ok("config", "compaction", "asked")
    auto.add_response(minutes_ago=minutes, usage=usage)
    assert auto.serve().ask(TINY)[0] == model


def test_effort_is_held_where_a_change_would_lose_the_cache(auto):
    adapter = auto.serve(own_model="claude-opus-4-8")
    assert adapter.ask(HARD) == (None, "high")
    adapter.answered("claude-opus-4-8", routed=False)
    auto.ok("set", "main", "inherit", "auto")
    assert adapter.ask(TINY) == (None, "high")


def test_never_a_model_that_the_context_does_not_fit(auto):
    auto.ok("set", "main", "claude-haiku-4-5")
    adapter = auto.serve()
    assert adapter.ask(TINY)[0] == "claude-haiku-4-5"
    adapter.answered("claude-haiku-4-5", tokens=190_000)
    assert choice(adapter.step(1))[0] is None
    assert adapter.ask(TINY)[0] is None
    assert auto.serve(session="pasted").ask("word " * 200_000)[0] is None
    assert reasons(auto)[1:] == ["too_large"] * 2


@pytest.mark.parametrize(("offer", "model"), [(SMALL_OFFER, "haiku"), (LARGE_OFFER, None)])
def test_the_previous_reply_comes_from_the_adapter_or_the_transcript(auto, offer, model):
    adapter = auto.serve()
    adapter.send("reply", text=offer)
    assert adapter.ask("yes, do it")[0] == model
    auto.add_response(offer, minutes_ago=90)
    auto.add_response("a subagent's words", minutes_ago=90, isSidechain=True)
    assert auto.serve(session="resumed").ask("yes, do it")[0] == model


@pytest.mark.parametrize(
    "text",
    [
        "!git status",
        f"<bash-stdout>{HARD}</bash-stdout><bash-stderr></bash-stderr>",
        f"<local-command-caveat>c</local-command-caveat>\n<local-command-stdout>{HARD}</local-command-stdout>",
        NOTIFICATION.format("b1"),
        "",
    ],
)
def test_the_hosts_own_messages_are_not_judged_and_carry_on_the_work(auto, text):
    adapter = auto.serve()
    assert adapter.ask(STANDARD) == adapter.ask(text) == ("sonnet", None)
    assert [row["bucket"] for row in auto.rows("decisions")] == ["standard", None]


@pytest.mark.parametrize(
    "text",
    [
        f"<system-reminder>{HARD}</system-reminder>\n{TINY}",
        f"<ide_opened_file>The user opened deadlock.c</ide_opened_file>{TINY}",
        f'<pasted_content id="1a2b">{TINY}</pasted_content>',
    ],
)
def test_wrapper_tags_are_stripped(home, text):
    assert home.report("pick", text)["probabilities"] == home.report("pick", TINY)["probabilities"]


def test_a_background_result_runs_at_the_tier_that_started_it(auto):
    adapter = auto.serve()
    adapter.ask(STANDARD)
    adapter.spawn(BULK, agent="a1")
    adapter.ask(HARD)
    adapter.answered(OPUS, routed=False, background=True)
    adapter.send("compacted")
    adapter.ask(TINY)
    assert adapter.ask(NOTIFICATION.format("a1")) == ("sonnet", None)
    assert adapter.ask(NOTIFICATION.format("a-command")) == (None, "high")


def test_the_users_model_and_effort_win_until_resume(auto):
    auto.ok("preset", "frugal")
    adapter = auto.serve()
    adapter.send("model_changed", by_user=True)
    assert adapter.ask(TINY) == ("sonnet", "low"), "before the first turn, /model only sets the own model"
    adapter.send("model_changed", by_user=True)
    assert adapter.ask(TINY) == (None, "low")
    adapter.send("effort_changed", effort="medium")
    assert adapter.ask(TINY) == UNCHANGED
    adapter.route("resume")
    assert adapter.ask(TINY) == ("sonnet", "low")


def test_a_skills_model_and_effort_win_for_its_turn(auto):
    adapter = auto.serve()
    adapter.ask(TINY)
    assert adapter.ask(TINY, model=FABLE, effort="max") == UNCHANGED
    assert adapter.ask(TINY) == ("haiku", "low")


def test_a_named_model_beats_auto_but_not_a_fixed_route(auto):
    adapter = auto.serve()
    assert adapter.spawn(TINY, called_model="opus", called_effort="max") == UNCHANGED
    assert adapter.spawn(TINY, "plugin:unseen")[0] is None
    auto.ok("set", "sub:*", "sonnet")
    assert adapter.spawn(TINY, called_model="opus")[0] == "sonnet"


def test_a_refusal_is_remembered_until_reset(auto):
    adapter = auto.serve()
    adapter.ask(TINY)
    assert "was refused (404)" in adapter.send("refused", cause="404", model=OPUS)["notice"]
    assert choice(adapter.step(1)) == UNCHANGED
    assert auto.serve(session="another").ask(TINY)[0] is None
    auto.ok("reset")
    assert adapter.ask(TINY)[0] == "haiku"


def test_off_everywhere_in_a_repository_and_in_a_conversation(auto):
    adapter, elsewhere = auto.serve(), auto.serve(session="elsewhere")
    elsewhere.common["folder"] = str(auto.project) + "-other"
    (auto.project / "src").mkdir()
    for switch, other in (
        (lambda word: auto.ok(word), None),
        (lambda word: auto.ok(word, "--here", cwd=auto.project / "src"), "haiku"),
        (lambda word: adapter.route(f"{word} here"), "haiku"),
    ):
        switch("off")
        assert adapter.ask(TINY) == adapter.spawn(TINY) == UNCHANGED
        assert elsewhere.ask(TINY)[0] == other
        switch("on")
        assert adapter.ask(TINY)[0] == "haiku"


def test_inherit_records_what_auto_would_have_done_with_its_own_cache(home):
    adapter = home.serve()
    for prompt in (TINY, STANDARD, TINY):
        assert adapter.ask(prompt) == UNCHANGED
        adapter.answered(OPUS, tokens=150_000, routed=False)
    rows = home.rows("decisions")
    assert [(row["model"], row["applied"]) for row in rows] == [(HAIKU, 0), (SONNET, 0), (SONNET, 0)]
    assert all(row["delay_us"] > 0 for row in rows)


@pytest.mark.parametrize(
    ("preset", "own", "delegated"),
    [
        ("strong-base", OPUS, [None, "haiku", "sonnet", None, None]),
        ("strong-base", "claude-sonnet-4-6", [None, "haiku", None, None, None]),
        ("sonnet-base", SONNET, [None, "haiku", None, "opus", None]),
        ("sonnet-base", OPUS, [None, "haiku", None, None, None]),
        ("cheap-base", HAIKU, [None, None, "sonnet", "opus", None]),
    ],
)
def test_delegation(home, preset, own, delegated):
    home.ok("preset", preset)
    adapter = home.serve(own_model=own)
    for prompt, model in zip((TINY, BULK, STANDARD, HARD, UNREADABLE), delegated, strict=True):
        answer = adapter.send("prompt", text=prompt)
        assert answer["notice"].startswith(f"routed: {model} subagent" if model else "routed: ")
        assert (
            (f'model "{model}"' in answer["context"] and "to a file" in answer["context"])
            if model
            else "context" not in answer
        )
    assert "context" not in adapter.send("prompt", text=BULK, plan_mode=True)


def test_older_hosts_are_given_ids_and_a_providers_ids_are_used(auto):
    assert auto.serve(host_version="2.1.300").ask(STANDARD)[0] == "claude-sonnet-5-5"
    env = {"ANTHROPIC_DEFAULT_HAIKU_MODEL": "us.anthropic.claude-haiku-4-5-v1:0"}
    assert auto.serve(host_version="2.1.300", env=env).ask(TINY)[0] == env["ANTHROPIC_DEFAULT_HAIKU_MODEL"]


def test_bulk_work_on_a_warm_cache_is_handed_to_a_subagent(home):
    home.ok("preset", "auto")
    adapter = home.serve(attended=True)
    adapter.ask(HARD)
    usage = {"cache_creation_input_tokens": 70_000, "ephemeral_1h_input_tokens": 70_000}
    adapter.answered(OPUS, usage=usage, routed=False)
    assert 'model "haiku"' in adapter.send("prompt", text=BULK)["context"]
    assert "model" not in adapter.step()
    why = home.report("why")
    assert (why["reason"], why["options"][0]["move"]) == ("handed_on", "delegation")
    assert "context" not in adapter.send("prompt", text=STANDARD)
