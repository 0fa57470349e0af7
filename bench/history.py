"""Times `farebox cost` beside ccusage's native binary: python3 bench/history.py [MB | FOLDER]...

A number is the size of a history to make up, and a folder is one to read as CLAUDE_CONFIG_DIR. Exits 1 if a
target is missed or the two disagree on a count. The ledger is kept in a scratch HOME.
"""

import json
import os
import platform
import shutil
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "tests"))
from support import npm  # noqa: E402
from support.claude_history import History  # noqa: E402

CCUSAGE = "20.0.24"
ROUNDS = 7
MEMORY_LIMIT_MB = 80
DAILY = ["daily", "--json", "--offline", "-z", "UTC"]
COUNTS = ["inputTokens", "outputTokens", "cacheCreationTokens", "cacheReadTokens"]
STATUS = {"session_id": "s", "model": {"id": "claude-opus-5"}, "cost": {"total_cost_usd": 1.5}}
PROMPT = {"session_id": "s", "hook_event_name": "UserPromptSubmit", "prompt": "why does the export hang?"}


class Run(NamedTuple):
    ms: float
    mb: float
    output: str


def run(argv: list[str], env: dict[str, str], stdin: str = "") -> Run:
    temporary = partial(tempfile.TemporaryFile, "w+")
    with temporary() as source, temporary() as sink, temporary() as errors:
        source.write(stdin)
        source.seek(0)
        files = [(os.POSIX_SPAWN_DUP2, file.fileno(), fd) for fd, file in enumerate([source, sink, errors])]
        started = time.perf_counter()
        _, status, usage = os.wait4(os.posix_spawn(argv[0], argv, env, file_actions=files), 0)
        elapsed = time.perf_counter() - started
        errors.seek(0)
        assert status == 0, (argv, errors.read())
        sink.seek(0)
        return Run(elapsed * 1000, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3), sink.read())


def ccusage() -> str:
    processor = {"x86_64": "x64", "aarch64": "arm64", "arm64": "arm64"}[platform.machine()]
    program = npm.installed(f"@ccusage/ccusage-{sys.platform}-{processor}", CCUSAGE) / "bin/ccusage"
    program.chmod(0o755)
    return str(program)


def size_mb(folder: Path) -> float:
    return sum(path.stat().st_size for path in folder.glob("projects/**/*.jsonl")) / 1e6


def made_up(folder: Path, mb: int) -> Path:
    history = History(folder, seed=mb)
    while size_mb(folder) < mb:
        for _ in range(mb // 10 + 1):
            history.write_session()
    return folder


def tokens(report: Run) -> dict[tuple[str, str], list[int]]:
    return {
        (day["date"], model["modelName"]): [model[count] for count in COUNTS]
        for day in json.loads(report.output)["daily"]
        for model in day["modelBreakdowns"]
    }


def measure(folder: Path, home: Path) -> dict[str, list[Run]]:
    env = {"HOME": str(home), "CLAUDE_CONFIG_DIR": str(folder)}
    farebox, peer = str(ROOT / "build/farebox"), ccusage()
    runs = defaultdict(list)

    def forget() -> None:
        shutil.rmtree(home / ".local", ignore_errors=True)

    for _ in range(ROUNDS):
        runs["ccusage"].append(run([peer, "claude", *DAILY], env))
        forget()
        runs["first"].append(run([farebox, "cost", *DAILY], env))
        for _ in range(5):
            runs["repeat"].append(run([farebox, "cost", *DAILY], env))
            runs["statusline"].append(run([farebox, "statusline"], env, json.dumps(STATUS)))
            runs["python"].append(run([sys.executable, "-c", "import json, urllib.request"], env))
        forget()
        with ThreadPoolExecutor() as pool:
            importing = pool.submit(run, [farebox, "cost", *DAILY], env)
            while not importing.done():
                runs["hook"].append(run([farebox, "hook", "claude"], env, json.dumps(PROMPT)))
        runs["beside hooks"].append(importing.result())
    return runs


def report(mb: float, runs: dict[str, list[Run]]) -> bool:
    ms = {name: statistics.median(each.ms for each in its) for name, its in runs.items()}
    peak = {name: max(each.mb for each in its) for name, its in runs.items()}
    theirs = tokens(runs["ccusage"][0])
    agree = all(tokens(each) == theirs for name in ("first", "repeat", "beside hooks") for each in runs[name])
    first, repeat = ms["ccusage"] / ms["first"], ms["ccusage"] / ms["repeat"]
    line = ms["python"] / ms["statusline"]
    print(
        f"| {mb:,.0f} MB | {ms['ccusage']:,.0f} ms, {peak['ccusage']:,.0f} MB"
        f" | {ms['first']:,.0f} ms ({first:.1f}x), {peak['first']:.0f} MB"
        f" | {ms['repeat']:.1f} ms ({repeat:.0f}x)"
        f" | {ms['statusline']:.1f} ms (1/{line:.0f} of Python)"
        f" | {ms['hook']:.1f} ms, at most {max(each.ms for each in runs['hook']):.0f}"
        f" | {'equal' if agree else 'DIFFERENT'} |"
    )
    return agree and first >= 4 and repeat >= 40 and line >= 15 and peak["first"] < MEMORY_LIMIT_MB


def main() -> int:
    print("| History | ccusage | First report | Repeat | Status line | A hook during the import | Tokens |")
    print("|--:|--:|--:|--:|--:|--:|---|")
    met = True
    for given in sys.argv[1:] or ["300", "1000"]:
        with tempfile.TemporaryDirectory() as scratch:
            folder = (
                made_up(Path(scratch, "history"), int(given)) if given.isdigit() else Path(given).resolve()
            )
            met &= report(size_mb(folder), measure(folder, Path(scratch)))
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
