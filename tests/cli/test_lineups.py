"""Which of a host's models each tier gets."""

import json

import pytest
from support import npm
from support.offers import ACME, LARGE, MIDDLE, SMALL, dispatch, offer, serve
from support.pi import PI
from support.prompts import HARD, STANDARD, TINY


def tiers(home, models, own, **settings):
    """Where the main route goes when it is set to each tier."""
    found = []
    for tier in ("light", "standard", "heavy"):
        pi = serve(home, models, own, session=f"{own} {tier}", routes={"main": {"model": tier}}, **settings)
        pi.send("start")
        found.append((pi.step().get("model") or own).partition("/")[2])
        pi.close()
    return " ".join(found)


def whole_range(provider):
    data = npm.installed("@earendil-works/pi-coding-agent", PI).with_name("pi-ai") / "dist/providers/data"
    apis = json.loads((data / f"{provider}.json").read_text()).values()
    models = [model for api in apis for model in api.values() if model.get("type", "chat") == "chat"]
    return [offer(f"{provider}/{model['id']}", model["cost"]["output"]) for model in models]


@pytest.mark.parametrize(
    ("own", "expected"),
    [
        ("anthropic/claude-opus-5-6", "claude-haiku-5-5 claude-sonnet-5-6 claude-opus-5-6"),
        ("anthropic/claude-fable-5-2", "claude-haiku-5-5 claude-sonnet-5-6 claude-opus-5-6"),
        ("anthropic/claude-sonnet-4-6", "claude-haiku-5-5 claude-sonnet-4-6 claude-sonnet-4-6"),
        ("openai/gpt-6.2-sol", "gpt-6-luna gpt-6.1-terra gpt-6.2-sol"),
        ("openai/gpt-5.5", "gpt-6-luna gpt-6.1-terra gpt-5.5"),
        ("openai-codex/gpt-6.3-astra", "gpt-6-luna gpt-6.1-terra gpt-6.2-sol"),
        ("google/gemini-4-carbon", "gemini-3.5-flash-lite gemini-3.8-flash gemini-4-carbon"),
        ("github-copilot/claude-opus-5.5", "claude-haiku-5.5 claude-sonnet-5.5 claude-opus-5.5"),
        ("deepseek/deepseek-v4-pro", "deepseek-flash deepseek-v4-pro deepseek-v4-pro"),
        ("zai/glm-5.4", "glm-5.3-flash glm-5.4 glm-5.4"),
        (
            "openrouter/anthropic/claude-opus-5.6",
            "anthropic/claude-haiku-5.5 anthropic/claude-sonnet-5.6 anthropic/claude-opus-5.6",
        ),
        ("openrouter/openai/gpt-6.3-astra", "openai/gpt-6-luna openai/gpt-6.1-terra openai/gpt-6.2-sol"),
        ("openrouter/qwen/qwen4-max", "qwen/qwen3.8-flash qwen/qwen3.7-plus qwen/qwen4-max"),
    ],
)
def test_a_whole_range(home, own, expected):
    assert tiers(home, whole_range(own.partition("/")[0]), own) == expected


def priced(**outputs):
    return [offer(f"p/{name}", output) for name, output in outputs.items()]


@pytest.mark.parametrize(
    ("models", "own", "expected"),
    [
        (priced(ant=1, bee=5, cow=20), "p/cow", "ant bee cow"),
        (priced(ant=1, bee=5, cow=20), "p/bee", "ant bee bee"),
        (priced(ant=1, cow=20), "p/cow", "ant cow cow"),
        (priced(cow=20), "p/cow", "cow cow cow"),
        (priced(ant=0, bee=5, cow=20), "p/cow", "bee cow cow"),
        (priced(ant=0, cow=0), "p/cow", "cow cow cow"),
        (priced(x_mini=0, x_plus=0, x_max=0), "p/x_max", "x_mini x_plus x_max"),
        (priced(x_mini=0, x_plus=0, x_max=0), "p/x_plus", "x_mini x_plus x_plus"),
        (priced(x_mini=40, x_max=20), "p/x_max", "x_max x_max x_max"),
        ([], "p/cow", "cow cow cow"),
    ],
)
def test_a_short_list(home, models, own, expected):
    assert tiers(home, models, own) == expected


def test_a_subscription_is_ranked_by_the_price_table(home):
    models = [offer(f"plan/claude-{name}") for name in ("haiku-5-5", "sonnet-5-6", "opus-5-6")]
    assert tiers(home, models, models[1]["id"]) == "claude-haiku-5-5 claude-sonnet-5-6 claude-sonnet-5-6"


def test_the_ceiling_is_at_the_hosts_prices_until_it_is_lifted(home):
    models = [offer("p/claude-haiku-5-5", 9), offer("p/claude-opus-5-6", 3)]
    assert tiers(home, models, models[1]["id"]).split()[0] == "claude-opus-5-6"
    assert tiers(home, ACME, MIDDLE, ceiling=False) == "acme-2-mini acme-2-medium acme-2-max"


def test_a_model_that_is_not_allowed_is_passed_over(home):
    assert serve(home, models={SMALL: {"allowed": False}}).ask(TINY)[0] == MIDDLE


OTHER = "other/acme-2-mini"
TWO_PROVIDERS = [offer(OTHER, 1, listed=True), *ACME]


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, SMALL),
        ({"routes": {"main": {"model": "acme-2-mini"}}}, SMALL),
        ({"routes": {"sub:*": {"model": OTHER}}, "subagents": {"fallback": OTHER}}, SMALL),
        ({"routes": {"main": {"model": "third/acme-2-mini"}}}, None),
        ({"routes": {"main": {"model": OTHER}}}, OTHER),
        ({"hosts": {"pi": {"providers": ["other"]}}}, OTHER),
        ({"hosts": {"pi": {"light": OTHER}}}, OTHER),
    ],
)
def test_a_conversation_moves_only_to_a_provider_that_is_named_for_it(home, settings, expected):
    assert serve(home, TWO_PROVIDERS, **settings).ask(TINY)[0] == expected


def test_a_subagent_may_go_to_any_listed_model(home):
    assert dispatch(serve(home, TWO_PROVIDERS), TINY)["model"] == OTHER


def test_a_warm_cache_does_not_draw_it_back_to_a_provider_that_it_has_left(home):
    pi = serve(home, [offer("old/bee", 12), *ACME], "old/bee")
    pi.ask(HARD)
    pi.answered("old/bee", tokens=150000, routed=False)
    pi.common["own_model"] = LARGE
    assert pi.ask(STANDARD)[0] == MIDDLE


def test_aliases_with_no_maker_or_price_are_graded_by_name(home):
    assert tiers(home, priced(small=0, medium=0, large=0), "p/large") == "small medium large"
    assert tiers(home, priced(small=0, medium=0, large=0), "p/medium") == "small medium medium"


@pytest.mark.parametrize(
    ("models", "settings", "said"),
    [
        (priced(ant=0, cow=0), {}, "cheaper than p/cow"),
        (priced(ant=1, cow=5), {"tiers": {"light": {"model": "p/bee"}}}, "p/bee, the light tier's model"),
    ],
)
def test_a_tier_with_no_model_is_reported_once_with_its_remedy(home, models, settings, said):
    pi = serve(home, models, "p/cow", **settings)
    pi.ask(TINY)
    pi.ask(TINY)
    failure = home.failures()["models"]
    assert failure["count"] == 1 and said in failure["cause"] and "hosts.pi.light" in failure["cause"]


def test_the_cheapest_model_has_nothing_to_report(home):
    serve(home, own_model=SMALL).ask(TINY)
    assert home.failures() == {}


@pytest.mark.parametrize(("name", "expected"), [("ant-1", "p/ant-1"), ("p/ant", "p/ant"), ("q/ant", None)])
def test_hermes_takes_a_named_model_that_it_does_not_list(home, name, expected):
    home.write_config(json.dumps({"preset": "auto", "hosts": {"hermes": {"light": name}}}))
    assert home.serve(host="hermes", own_model="p/cow", models=priced(cow=0)).ask(TINY)[0] == expected


def test_an_effort_below_low_is_not_raised(home):
    assert serve(home).ask(TINY, effort="minimal") == (SMALL, None)


def test_reports_keep_the_hosts_prices(home):
    pi = serve(home)
    pi.ask(TINY)
    pi.send("usage", model=SMALL, routed=True, turn=pi.turn, usage={"output_tokens": 1000})
    savings = home.report("status")["savings"]
    assert (savings["unpriced"], savings["paid"]) == (0, pytest.approx(0.002)) and savings["saved"] > 0.02
    assert home.report("cost", "daily")["totals"]["totalCost"] == pytest.approx(0.002)
