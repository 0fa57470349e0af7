"""Refreshes src/money/prices.json from published tables: python3 scripts/refresh_prices.py.

It needs npm and pip, and runs no code of the packages. No model is ever dropped, and an entry whose "from"
is "docs" is never changed. docs/prices.md has the rest.
"""

import json
import re
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import Any

Entry = dict[str, Any]
Table = dict[str, Entry]

PRICES = Path(__file__).resolve().parents[1] / "src/money/prices.json"
PI_PACKAGE = "@earendil-works/pi-ai"
# LiteLLM removes retired models; this release still has Claude 3 and 4.
OLD_LITELLM = "1.80.0"
MOST_TIERS = 3  # PRICE_MOST_TIERS in src/money/price.h
RATES = ("input", "output", "read", "write_5m", "write_1h")

# The names of each provider's own models, in either table's words. What it resells is left out.
MAKERS = {
    "anthropic": "claude-",
    "dashscope": "qw",
    "deepseek": "deepseek-",
    "gemini": "gemini-",
    "google": "gemini-",
    "kimi-coding": r"kimi-|k\d",
    "meta": "muse-",
    "minimax": "minimax-",
    "mistral": r"\w+stral-",
    "moonshot": "kimi-",
    "moonshotai": "kimi-",
    "openai": r"gpt-|o\d|codex-|chat",
    "xai": "grok-",
    "xiaomi": "mimo-",
    "zai": "glm-",
}
NOT_FOR_CODING = re.compile(
    r"audio|realtime|tts|image|vision|-vl-|omni|live|robotics|search|computer-use|gemma|-exp|beta"
    r"|gpt-3|gemini-1|gemini-pro$"  # older than the hosts
    r"|claude-.*-latest"  # priced as the model that they stand for
)
# Google's own price for a model that only Vertex still lists.
LITELLM_EXTRAS = {"vertex_ai/gemini-3-pro-preview": "gemini"}
# Where the first table to have a model is not the best one.
BEST_SOURCE = {
    "claude-sonnet-4-5": "litellm-old",  # it has the price past 200k tokens, which old transcripts need
    "gemini-2.5-pro": "litellm",  # pi-ai gives it a Flash model's price, with no size tier
}
# The tables give a beta's window, which routing cannot count on.
WINDOWS = {"claude-sonnet-4": 200_000, "claude-4-sonnet": 200_000}


def folded(name: str) -> str:
    """As src/money/model_id.c compares ids. The file is searched by halves, so it is sorted by this."""
    return name.lower().replace(".", "-")


def is_wanted(provider: str, name: str) -> bool:
    return provider in MAKERS and bool(re.match(MAKERS[provider], name)) and not NOT_FOR_CODING.search(name)


def rates(name: str, fresh: float, output: float, read: float | None, write: float | None) -> Entry:
    """Where a maker has no price for the cache, those tokens cost what input does."""
    write = max(write or 0, fresh)
    hour = 2 * fresh if name.startswith("claude-") else write
    figures = (fresh, output, read or fresh, write, hour)
    return {key: float(f"{usd:.6g}") for key, usd in zip(RATES, figures, strict=True)}


def entry(base: Entry, window: int | None, tiers: list[Entry]) -> Entry:
    return base | ({"window": int(window)} if window else {}) | ({"tiers": tiers} if tiers else {})


def pi_models(providers: list[Any]) -> Iterator[tuple[str, Entry]]:
    def read_rates(name: str, cost: Entry) -> Entry:
        return rates(name, cost["input"], cost["output"], cost["cacheRead"], cost["cacheWrite"])

    for model in (model for apis in providers for models in apis.values() for model in models.values()):
        name, cost = model["id"].lower(), model["cost"]
        if is_wanted(model["provider"], name) and model["type"] == "chat":
            tiers = [{"over": t["inputTokensAbove"]} | read_rates(name, t) for t in cost.get("tiers", [])]
            yield name, entry(read_rates(name, cost), model.get("contextWindow"), tiers)


def litellm_rates(name: str, model: Entry, suffix: str = "") -> Entry:
    fresh, output, read, write = (
        1e6 * (model.get(key + suffix) or 0)
        for key in (
            "input_cost_per_token",
            "output_cost_per_token",
            "cache_read_input_token_cost",
            "cache_creation_input_token_cost",
        )
    )
    return rates(name, fresh, output, read, write)


def litellm_entry(name: str, model: Entry) -> Entry:
    if steps := model.get("tiered_pricing"):
        base = litellm_rates(name, steps[0])
        tiers = [{"over": int(step["range"][0])} | litellm_rates(name, step) for step in steps[1:]]
    else:
        base = litellm_rates(name, model)
        found = (re.fullmatch(r"input_cost_per_token(_above_(\d+)k_tokens)", key) for key in model)
        tiers = [{"over": int(at[2]) * 1000} | litellm_rates(name, model, at[1]) for at in found if at]
    for tier in tiers:
        # Some tiers lack a price for reads, though the model has one.
        if tier["read"] == tier["input"] and base["input"]:
            tier["read"] = round(tier["input"] * base["read"] / base["input"], 6)
    result = entry(base, model.get("max_input_tokens"), sorted(tiers, key=lambda tier: tier["over"]))
    if base["input"] and (priority := model.get("input_cost_per_token_priority")):
        result["fast_multiplier"] = round(1e6 * priority / base["input"], 2)
    if search := model.get("search_context_cost_per_query", {}).get("search_context_size_medium"):
        result["web_search_usd"] = search
    return result


def litellm_models(models: Table) -> Iterator[tuple[str, Entry]]:
    for key, model in models.items():
        name = key.rpartition("/")[2].lower()
        provider = LITELLM_EXTRAS.get(key) or model.get("litellm_provider", "")
        if is_wanted(provider, name) and model.get("mode") in ("chat", "responses"):
            yield name, litellm_entry(name, model)


def tidy(models: Iterator[tuple[str, Entry]]) -> Table:
    """Drops prices of 0, which are subscriptions or free trials, and dates that make no difference."""
    table: Table = {}
    for name, model in sorted(models, key=lambda pair: pair[0]):
        if not all(tier["input"] and tier["output"] for tier in (model, *model.get("tiers", []))):
            continue
        undated = table.setdefault(re.sub(r"-20\d\d-?\d\d-?\d\d$", "", name), model)
        if any(undated[rate] != model[rate] for rate in ("input", "output")):
            table.setdefault(name, model)
    return table


def merge(old: Entry, sources: dict[str, Table]) -> Table:
    """`old` is the whole file, and `sources` are in order of trust."""
    models = {folded(name): (name, model) for name, model in old["models"].items()}
    refreshed = set()
    for source, table in sources.items():
        for name, model in table.items():
            if folded(name) in refreshed or BEST_SOURCE.get(name, source) != source:
                continue
            refreshed.add(folded(name))
            before = models.get(folded(name), (name, {}))[1]
            if before.get("from") == "docs":
                if any(before[rate] != model[rate] for rate in RATES):
                    print(f"{name}: kept, though {source} differs", file=sys.stderr)
                continue
            # Only LiteLLM knows the surcharges.
            surcharges = sources["litellm"].get(name, {})
            new = {key: value for key, value in model.items() if key not in old["defaults"]}
            new |= {
                k: surcharges[k] for k, usual in old["defaults"].items() if surcharges.get(k, usual) != usual
            }
            if name in WINDOWS:
                new["window"] = WINDOWS[name]
            if before.get("effort_keeps_cache"):
                new["effort_keeps_cache"] = True
            if len(new.get("tiers", [])) > MOST_TIERS:
                sys.exit(f"{name} has more than {MOST_TIERS} size tiers; raise PRICE_MOST_TIERS")
            models[folded(name)] = name, new | {"from": source}
    return dict(models[key] for key in sorted(models))


def render(document: Entry) -> str:
    """One model a line, after everything else: src/money/price_table.c depends on it."""

    def member(key: str, value: Any) -> str:
        return f"{json.dumps(key)}: " + re.sub(r"(?<=\d)\.0(?=[,}])", "", json.dumps(value))

    head = "".join(f"  {member(key, value)},\n" for key, value in document.items() if key != "models")
    lines = ",\n".join(f"    {member(name, model)}" for name, model in document["models"].items())
    return f'{{\n{head}  "models": {{\n{lines}\n  }}\n}}\n'


def download(*command: str, into: Path) -> Path:
    into.mkdir()
    subprocess.run(command, cwd=into, check=True, stdout=subprocess.DEVNULL)
    return next(into.iterdir())


def fetch_pi(folder: Path) -> tuple[str, Table]:
    # Without the tag, npm takes the newest release that suits the installed Node.js.
    path = download("npm", "pack", "--loglevel=error", f"{PI_PACKAGE}@latest", into=folder)
    with tarfile.open(path) as archive:
        names = [name for name in archive.getnames() if re.search(r"/providers/data/[\w-]+\.json$", name)]
        providers = [json.load(file) for name in names if (file := archive.extractfile(name))]
    return path.stem.rpartition("-")[2], tidy(pi_models(providers))


def fetch_litellm(requirement: str, folder: Path) -> tuple[str, Table]:
    pip = (sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:")
    path = download(*pip, requirement, into=folder)
    with zipfile.ZipFile(path) as wheel:
        models = json.loads(wheel.read("litellm/model_prices_and_context_window_backup.json"))
    return path.name.split("-")[1], tidy(litellm_models(models))


def main() -> None:
    old = json.loads(PRICES.read_text())
    with tempfile.TemporaryDirectory() as folder:
        pi_version, pi = fetch_pi(Path(folder, "pi"))
        litellm_version, litellm = fetch_litellm("litellm", Path(folder, "litellm"))
        _, retired = fetch_litellm(f"litellm=={OLD_LITELLM}", Path(folder, "old"))
    sources = {"pi-ai": pi, "litellm": litellm, "litellm-old": retired}
    if empty := [source for source, table in sources.items() if not table]:
        sys.exit(f"found no prices in {empty[0]}; its layout may have changed")
    models = merge(old, sources)
    versions = {
        "pi-ai": f"{PI_PACKAGE} {pi_version}",
        "litellm": f"litellm {litellm_version}",
        "litellm-old": f"litellm {OLD_LITELLM}",
    }
    news = {"date": date.today().isoformat(), "sources": old["sources"] | versions, "models": models}
    PRICES.write_text(render(old | news))
    added = models.keys() - old["models"].keys()
    changed = [name for name, model in old["models"].items() if models.get(name) != model]
    print(f"{len(models)} models: {len(added)} added, {len(changed)} changed")


if __name__ == "__main__":
    main()
