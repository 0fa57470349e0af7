"""Times each view through `farebox serve` on a large ledger: python3 bench/views.py [REQUESTS]

The conversation is a long one that has been resumed, and a request comes in before every drawing. Exits 1
if a view's median misses the target. Everything is kept in a scratch HOME.
"""

import json
import sqlite3
import statistics
import sys
import tempfile
import time
from collections.abc import Iterable
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))
from support.extensions import add_skill, load_for_weeks, skills
from support.handoffs import save
from support.prompts import HAIKU, OPUS, SONNET
from support.scratch import Adapter, Scratch

VIEWS = ["band", "cost last", "cost session", "cost history", "cost history all"]
VIEWS += ["routes", "context", "unused", "handoffs", "handoffs --all --closed", "away", "learn"]
UNTARGETED = ["status"]
TARGET_MS = 5
ROUNDS = 100
SKILLS = 100
HANDOFFS = 100
CONVERSATION_REQUESTS = 10_000
YEAR_MS = 365 * 86_400_000

# Sessions of 200 requests in 20 repositories over a year. Every tenth request starts a prompt.
# All were seen live, and two thirds were routed.
NUMBERS = "WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i + 1 < :count) "
FILLING = [
    "INSERT INTO threads (id, host, session, folder, project, mixed) SELECT i / 200, 'claude', 'old-' || i,"
    " iif(i % 4000, '/repository-' || (i / 200 % 20), :project), 'p', 0 FROM n WHERE i % 200 = 0",
    "INSERT INTO moments (key, at, thread, is_compaction, command) SELECT i, :start + i * :step, i / 200, 0,"
    " iif(i % 70, NULL, '/command-' || (i / 70 % 30)) FROM n WHERE i % 10 = 0",
    "INSERT INTO requests (key, at, thread, model, usd, input, output, cache_read, write_5m, write_1h,"
    " web_searches, fast, us_only, is_sum, seen, routed_from) SELECT i, :start + i * :step + 1, i / 200,"
    " iif(i / 50 % 3, :sonnet, :opus), 0.01 + i * 7919 % 1000 / 1e4, 3, 400,"
    " iif(i % 50, 1000 * (i % 200), 0), iif(i % 50, 1000, 1000 * (i % 200 + 1)), 0, 0, 0, 0, 0, 2,"
    " iif(i / 50 % 3, :opus, NULL) FROM n",
    "INSERT INTO runs SELECT thread, id, id FROM requests",
]


def run_filling(home: Scratch, count: int, filling: Iterable[str]) -> None:
    home.ok("cost")
    values = {"count": count, "start": int(time.time() * 1000) - YEAR_MS, "step": YEAR_MS // count}
    values_too = {"project": str(home.project), "opus": OPUS, "sonnet": SONNET, "haiku": HAIKU}
    with closing(sqlite3.connect(home.data / "ledger.db")) as ledger, ledger:
        for statement in filling:
            ledger.execute(NUMBERS + statement, values | values_too)


def fill_ledger(home: Scratch, count: int) -> None:
    run_filling(home, count, FILLING)


def fill_home(home: Scratch) -> None:
    names = [f"skill-{number}" for number in range(SKILLS)]
    for name in names:
        add_skill(home, name)
    load_for_weeks(home, skills(*names))
    for number in range(HANDOFFS):
        save(home, f"{number}.md", hours_ago=6 * number)


def usage_of(number: int) -> dict[str, int]:
    return {"output_tokens": 400, "cache_read_input_tokens": 9000 + number, "cache_creation_input_tokens": 9}


def write_conversation(home: Scratch) -> None:
    """A prompt to each 50 requests, half of which are a subagent's."""
    start = time.time() - CONVERSATION_REQUESTS - 60
    with open(home.transcript, "w") as transcript:
        for i in range(CONVERSATION_REQUESTS):
            at = datetime.fromtimestamp(start + i, UTC).isoformat()
            line = {"sessionId": "s", "timestamp": at, "cwd": str(home.project), "uuid": str(i)}
            if i % 50 == 0:
                prompt = {"type": "user", "message": {"content": f"carry on with part {i}"}}
                print(json.dumps(line | prompt), file=transcript)
            agent = {"isSidechain": True, "agentId": f"a{i // 50}"} if i % 50 >= 25 else {}
            message = {"id": f"msg_{i}", "model": OPUS, "usage": usage_of(i)}
            print(json.dumps(line | agent | {"type": "assistant", "message": message}), file=transcript)


def drawing_ms(adapter: Adapter, view: str) -> float:
    line = json.dumps(adapter.common | {"event": "command", "text": view, "columns": 100}).encode()
    started = time.perf_counter()
    answer = adapter.send_line(line)
    elapsed = time.perf_counter() - started
    assert answer["lines"], answer
    return 1000 * elapsed


def main() -> int:
    count = int(sys.argv[1]) if sys.argv[1:] else 1_000_000
    met = True
    with tempfile.TemporaryDirectory() as scratch, closing(Scratch(Path(scratch))) as home:
        fill_ledger(home, count)
        fill_home(home)
        write_conversation(home)
        home.ok("preset", "auto")
        adapter = home.serve(can_draw=True)
        started = time.perf_counter()
        adapter.send("start")
        resumed = time.perf_counter()
        home.ok("cost", "history")
        print(f"Resuming took {resumed - started:.2f} s, and summing {time.perf_counter() - resumed:.1f} s.")
        home.ok("unused")
        adapter.route("draft preset frugal")
        print("| View | First | Median | 95th percentile |\n|---|--:|--:|--:|")
        for view in VIEWS + UNTARGETED:
            times = []
            for _ in range(ROUNDS):
                adapter.send("usage", model=SONNET, routed=True, usage=usage_of(next(home.ids)))
                times.append(drawing_ms(adapter, view))
            median, high = statistics.median(times), statistics.quantiles(times, n=20)[-1]
            print(f"| `{view}` | {times[0]:.1f} ms | {median:.1f} ms | {high:.1f} ms |")
            met &= median < TARGET_MS or view in UNTARGETED
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
