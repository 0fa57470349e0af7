"""The user's own prices, and the script that refreshes the table."""

import json

import pytest
from support.prompts import OPUS

from scripts import refresh_prices as refresh


def test_a_model_id_may_hold_dots_and_slashes(home):
    home.ok("config", "prices.openai/gpt-5.5.input", "2.5")
    home.ok("config", "prices.openai/gpt-5.5.window", "400000")
    assert json.loads(home.config.read_text()) == {
        "prices": {"openai/gpt-5.5": {"input": 2.5, "window": 400000}}
    }
    assert home.ok("config", "prices.openai/gpt-5.5.input").strip() == "2.5"
    home.ok("config", "--unset", "prices.openai/gpt-5.5.input")
    assert json.loads(home.config.read_text()) == {"prices": {"openai/gpt-5.5": {"window": 400000}}}


def test_half_a_price_for_a_new_model_is_pointed_out(home):
    assert "needs both an input and an output price" in home.ok("config", "prices.acme-1.input", "1")
    assert "needs both" not in home.ok("config", "prices.acme-1.output", "2")


@pytest.mark.parametrize(
    ("key", "value", "cause"),
    [
        ("prices.o3.input", "$3", "use dollars per million tokens"),
        ("prices.o3.input", "1e999", "from 0 to 10000"),
        ("prices.o3.window", "0", "use a number from 1000"),
        ("prices.o3.cached", "1", 'unknown setting "prices.o3.cached"'),
        ("prices.o3", "1", "such as prices.MODEL.input"),
        ("prices.my model.input", "1", "a model's id holds only"),
    ],
)
def test_a_bad_price_is_refused(home, key, value, cause):
    assert cause in home.error("config", key, value)
    assert not home.config.exists()


def test_a_bad_price_in_the_file_is_located(home):
    home.write_config('{"prices": {\n"gpt-5.5": {"input": -1}}}')
    message = home.error("config")
    assert "line 2" in message and "-1 is not valid for input" in message


def test_a_running_server_follows_each_change(home):
    adapter = home.serve()

    def answer(model):
        adapter.answered(model, usage={"input_tokens": 1000, "output_tokens": 1000})
        adapter.route("status")  # the ledger is written after the answer

    answer(OPUS)
    answer("acme-1.5")
    home.write_config(json.dumps({"prices": {OPUS: {"output": 1}, "acme-1.5": {"input": 1, "output": 2}}}))
    answer(OPUS)
    answer("acme-1.5")
    home.config.unlink()
    answer(OPUS)
    adapter.close()
    assert [row["usd"] for row in home.rows("requests")] == pytest.approx([0.024, None, 0.005, 0.003, 0.024])


def listed(usd, **more):
    return dict.fromkeys(refresh.RATES, usd) | more


def test_the_table_is_as_the_script_writes_it():
    text = refresh.PRICES.read_text()
    document = json.loads(text)
    assert refresh.render(document | {"models": refresh.merge(document, {})}) == text


def test_a_refresh_drops_nothing_and_keeps_our_own():
    ours = listed(1, **{"from": "docs"})
    old = {"retired": listed(2), "ours": ours, "moved": listed(3, effort_keeps_cache=True)}
    sources = {
        "pi-ai": {"ours": listed(9), "moved": listed(4)},
        "litellm": {"moved": listed(5, fast_multiplier=3), "new": listed(6, fast_multiplier=2)},
    }
    assert refresh.merge({"defaults": {"fast_multiplier": 2}, "models": old}, sources) == {
        "moved": listed(4, fast_multiplier=3, effort_keeps_cache=True, **{"from": "pi-ai"}),
        "new": listed(6, **{"from": "litellm"}),
        "ours": ours,
        "retired": listed(2),
    }


def test_a_refresh_takes_no_zero_price_and_no_needless_date():
    models = {"plan": listed(0), "a": listed(1), "a-2025-01-01": listed(1), "a-20240101": listed(2)}
    assert refresh.tidy(iter(models.items())) == {"a": listed(1), "a-20240101": listed(2)}
