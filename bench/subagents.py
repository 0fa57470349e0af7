"""Scores and times the choice of subagents' models, and times the audit.

python3 bench/subagents.py [--build BUILD] [--misses]
"""

import argparse
import json
import sqlite3
import statistics
import subprocess
import tempfile
import time
from contextlib import closing
from pathlib import Path
from typing import Any

CASES = Path(__file__).parent / "cases"
OWN = "acme/acme-2-max"
OUTPUT_PRICES = {"acme/acme-2-mini": 2, "acme/acme-2-medium": 10, OWN: 30}
OUTPUT_PRICES |= {"lab/quill": 6, "lab/tern": 8, "lab/oxide": 12}
Row = dict[str, Any]


def offers(prices: dict[str, int]) -> list[Row]:
    return [{"id": id, "input": usd / 5, "output": usd, "window": 200000} for id, usd in prices.items()]


def serve(farebox: Path, home: Path, settings: Row, events: list[Row]) -> list[tuple[Row, float]]:
    """Each answer, and its milliseconds."""
    config = home / ".config/farebox/config.json"
    config.parent.mkdir(parents=True, exist_ok=True)
    config.write_text(json.dumps({"preset": "subagents"} | settings))
    answers = []
    with subprocess.Popen(
        [farebox, "serve"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, env={"HOME": str(home)}
    ) as child:
        assert child.stdin and child.stdout
        for event in events:
            line = json.dumps({"v": 1, "host": "pi", "session": "s", "own_model": OWN} | event).encode()
            started = time.perf_counter()
            child.stdin.write(line + b"\n")
            child.stdin.flush()
            answers.append((json.loads(child.stdout.readline()), (time.perf_counter() - started) * 1000))
    return answers


def score(farebox: Path, home: Path, shows_misses: bool) -> None:
    cases = [json.loads(line) for line in (CASES / "subagents.jsonl").read_text().splitlines()]
    spawn = {"event": "spawn", "type": "worker", "at_once": True, "models": offers(OUTPUT_PRICES)}
    for name, settings in json.loads((CASES / "subagent-settings.json").read_text()).items():
        group = [case for case in cases if case["settings"] == name]
        events = [spawn | {"agent": case["text"], "text": case["text"]} for case in group]
        answers = serve(farebox, home, settings, events)
        right = 0
        for case, (answer, _) in zip(group, answers, strict=True):
            got = "styling" if "styling" in answer["notice"] else answer.get("model", OWN)
            right += got == case["model"]
            if shows_misses and got != case["model"]:
                print(f"  wanted {case['model']}: {case['text']}\n    {answer['notice']}")
        print(f"{name}: {right} of {len(group)}, median {statistics.median(ms for _, ms in answers):.1f} ms")


def time_lineup(farebox: Path, home: Path) -> None:
    sizes = ("mini", "medium", "max", "flash", "coder")
    names = [
        f"{maker}-{n}-{size}" for maker in ("acme", "bolt", "cog", "dyn") for n in range(25) for size in sizes
    ]
    models = offers({f"acme/{name}": 1 + i % 40 for i, name in enumerate(names)})
    for member in ("ignored", "models"):
        events = [{"event": "model_changed", member: models}] * 300
        median = statistics.median(ms for _, ms in serve(farebox, home, {}, events))
        print(f"an event with {len(models)} models as `{member}`: {median:.2f} ms")


def time_audit(farebox: Path, home: Path) -> None:
    with closing(sqlite3.connect(home / ".local/share/farebox/ledger.db")) as ledger, ledger:
        ledger.execute(
            "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 1000000)"
            " INSERT INTO decisions (at, host, session, reason, applied, by_hook, delay_us)"
            " SELECT i, 'claude', i / 50, 'judged', 1, 0, 1 FROM n"
        )
    for options in ("", "--host pi", "--session s", "--reason styling", "--host claude --reason held"):
        started = time.perf_counter()
        command = [str(farebox), "status", "--audit", *options.split()]
        subprocess.run(command, stdout=subprocess.DEVNULL, env={"HOME": str(home)}, check=True)
        print(
            f"audit of a million, {options or 'unfiltered'}: {(time.perf_counter() - started) * 1000:.1f} ms"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--misses", action="store_true", help="print each case that went wrong")
    options = parser.parse_args()
    farebox = options.build / "farebox"
    with tempfile.TemporaryDirectory() as home:
        score(farebox, Path(home), options.misses)
        time_lineup(farebox, Path(home))
        time_audit(farebox, Path(home))


if __name__ == "__main__":
    main()
