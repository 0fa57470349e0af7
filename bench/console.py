"""Times each page's data through `farebox console` on a large ledger: python3 bench/console.py [REQUESTS]

Live requests come in before every round, in the longest conversation and in others, and are not imported.
Exits 1 if a page's median misses the target. Everything is kept in a scratch HOME.
"""

import statistics
import sys
import tempfile
import time
from contextlib import closing
from datetime import date, timedelta
from pathlib import Path
from urllib.parse import urlencode

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))
from support.console import Console
from support.prompts import SONNET
from support.scratch import Scratch
from views import run_filling, usage_of, write_conversation

TARGET_MS = 100
ROUNDS = 15

# Four sessions of 200 requests are open at a time, in 60 repositories and on 3 hosts, all year round. Each
# has a subagent. Every seventh request starts a prompt. Two thirds of the sessions were seen live and routed.
SESSION = "(i / 800 * 4 + i % 4)"
STEP = "(i % 800 / 4)"
HOST = f"CASE {SESSION} % 5 WHEN 0 THEN 'pi' WHEN 1 THEN 'codex' ELSE 'claude' END"
AT = ":start + i * :step"
FILLING = [
    f"INSERT INTO threads (id, host, session, agent, folder, project, mixed) SELECT 2 * {SESSION} + {STEP},"
    f" {HOST}, 'old-' || {SESSION}, iif({STEP}, 'a', NULL), '/work/repository-' || ({SESSION} % 60),"
    f" '-work-repository-' || ({SESSION} % 60), 0 FROM n WHERE {STEP} < 2",
    f"INSERT INTO moments (key, at, thread, is_compaction, command) SELECT i, {AT}, 2 * {SESSION}, 0,"
    f" iif(i % 5, NULL, '/command-' || (i / 35 % 30)) FROM n WHERE {STEP} % 7 = 0",
    "INSERT INTO requests (key, at, thread, model, usd, input, output, cache_read, write_5m, write_1h,"
    f" web_searches, fast, us_only, is_sum, seen, routed_from) SELECT i, {AT} + 1,"
    f" 2 * {SESSION} + ({STEP} / 20 = 6), CASE {STEP} / 25 % 3 WHEN 0 THEN :opus WHEN 1 THEN :sonnet"
    f" ELSE :haiku END, 0.01 + i * 7919 % 1000 / 1e4, 3, 400, iif({STEP} % 25, 1000 * {STEP}, 0),"
    f" iif({STEP} % 25, 1000, 1000 * ({STEP} + 1)), 0, 0, 0, 0, 0, iif({SESSION} % 3, 2, 0),"
    f" iif({SESSION} % 3 AND {STEP} / 25 % 3, :opus, NULL) FROM n",
    "INSERT INTO runs SELECT thread, id, id FROM requests",
    "INSERT INTO decisions (at, host, session, route, judge, bucket, confidence, tier, own_model, model,"
    f" reason, applied, by_hook, delay_us) SELECT {AT}, {HOST}, 'old-' || {SESSION}, 'main', 'built-in',"
    f" 'standard', 0.9, 'standard', :opus, :sonnet, iif(i < 900, 'pinned', 'judged'), 1, 0, 900 FROM n"
    f" WHERE {STEP} % 7 = 0",
]


def fill_ledger(home: Scratch, count: int) -> None:
    run_filling(home, count, FILLING)


def pages() -> dict[str, tuple[str, dict[str, str]]]:
    today = date.today()
    month = {"since": str(today - timedelta(30))}
    most = {"since": str(today - timedelta(350)), "until": str(today), "timezone": "Asia/Kathmandu"}
    host, project = {"host": "claude"}, {"project": "repository-2"}
    filters = {"all": {}, "30 days": month, "350 days, another zone": most, "host": host}
    filters |= {"repository": project, "all three": most | host | project}
    found = {f"Overview, {name}": ("overview", query) for name, query in filters.items()}
    found |= {
        f"Conversations, {name}": ("conversations", q | {"limit": "200"}) for name, q in filters.items()
    }
    found["Conversation of 200 requests"] = ("conversation", host | {"id": "old-2"})
    found["Conversation of 10,000"] = ("conversation", host | {"id": "s"})
    session, rare = {"session": "old-2"}, {"reason": "pinned"}
    audits = {
        "all": {},
        "host": host,
        "session": session,
        "rare reason": rare,
        "host and reason": host | rare,
    }
    audits |= {"all three": host | session | rare, "an old page": {"before": "500"}}
    return found | {f"Audit, {name}": ("audit", query) for name, query in audits.items()}


def main() -> int:
    count = int(sys.argv[1]) if sys.argv[1:] else 1_000_000
    met = True
    with tempfile.TemporaryDirectory() as scratch, closing(Scratch(Path(scratch))) as home:
        fill_ledger(home, count)
        write_conversation(home)
        home.ok("preset", "auto")
        adapters = [home.serve(session=session, can_draw=True) for session in ("s", "old-7", "new")]
        adapters[0].send("start")
        console = Console(home)
        started = time.perf_counter()
        console.api("import", {})
        print(f"The first summing took {time.perf_counter() - started:.1f} s.")
        print("| Page | Median | Slowest |\n|---|--:|--:|")
        for name, (page, query) in pages().items():
            times = []
            for _ in range(ROUNDS):
                for adapter in adapters:
                    adapter.send("usage", model=SONNET, routed=True, usage=usage_of(next(home.ids)))
                started = time.perf_counter()
                answer = console.api(f"{page}?{urlencode(query)}")
                times.append(1000 * (time.perf_counter() - started))
            assert any(value for value in answer.values() if isinstance(value, list)), name
            print(f"| {name} | {statistics.median(times):.0f} ms | {max(times):.0f} ms |")
            met &= statistics.median(times) < TARGET_MS
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
