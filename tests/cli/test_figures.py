"""`cost summary`, `conversations` and `timeline`, against the reports that read every request."""

import random
import sqlite3
from contextlib import closing
from datetime import UTC, datetime

import pytest
from pytest import approx
from support.claude_history import History, response, write_lines
from support.prompts import HAIKU, OPUS, SONNET

START = 1_790_000_000  # 2026-09-21, 14:13 UTC
FILTERS = [
    [],
    ["--host", "pi"],
    ["--project", "app1"],
    ["--since", "2026-09-23", "--until", "2026-09-24"],
    ["--since", "2026-09-24", "--timezone", "Asia/Kathmandu", "--host", "claude"],
    ["--until", "2026-09-23", "--timezone", "America/St_Johns", "--project", "/work/app0", "--host", "pi"],
    ["--project", "nowhere"],
]


def execute(home, sql, *values):
    with closing(sqlite3.connect(home.data / "ledger.db")) as ledger, ledger:
        return ledger.execute(sql, values).fetchall()


def iso(ms):
    return datetime.fromtimestamp(ms / 1000, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def near(usd):
    return usd if usd is None else approx(usd, abs=1e-8)


def prompt(id, at, text, session="s", **more):
    line = {"type": "user", "sessionId": session, "uuid": f"u{id}", "timestamp": iso(1000 * at)}
    return line | {"message": {"content": text}} | more


def transcript(home, session="s"):
    return home.path / ".claude" / "projects" / "-work" / f"{session}.jsonl"


def write_session(home, chance, number):
    """Its prompts run across midnights, and it has agents, switches, pauses and an unpriced model."""
    session, at, context, model, lines = f"s{number}", START + chance.randrange(200_000), 0, OPUS, []
    place = {"cwd": f"/work/app{number % 3}"}
    for step in range(chance.randint(20, 120)):
        id = f"{number}-{step}"
        at += chance.choice([5, 5, 5, 40, 700, 9000])
        if chance.random() < 0.2:
            command = f"<command-name>/c{step % 3}</command-name>"
            lines.append(prompt(id, at - 1, chance.choice([f"do {id}", command]), session, **place))
            model = chance.choice([OPUS, OPUS, SONNET, SONNET, HAIKU, "unknown-to-all"])
        read, write = context * (chance.random() < 0.85), chance.randrange(500, 9000)
        agent = {"isSidechain": True, "agentId": f"a{step // 20}"} if step % 20 > 15 else {}
        write += context - read
        lines.append(response(id, at, model, session, 50 + step, read, write, **place | agent))
        context = read + write
    write_lines(transcript(home, session), lines)


def fill(home, seed):
    chance = random.Random(seed)
    for number in range(12):
        write_session(home, chance, number)
    history = History(home.path / ".claude", seed)
    for _ in range(6):
        history.write_session()
    home.ok("cost")
    execute(home, "UPDATE threads SET host = 'pi' WHERE session IN ('s0', 's1', 's2', 's3')")
    execute(
        home,
        "UPDATE requests SET seen = 2, routed_from = nullif(?, model) WHERE thread IN"
        " (SELECT id FROM threads WHERE session GLOB 's[0-7]')",
        OPUS,
    )
    execute(
        home,
        "INSERT INTO compactions (at, host, session, cause, tokens_before, tokens_after)"
        " SELECT at - 1, host, session, 'turn_end', 90000, 20000 FROM requests JOIN threads"
        " ON threads.id = thread WHERE seen = 2 AND host = 'claude' AND requests.id % 37 = 0 ORDER BY at",
    )
    execute(home, "UPDATE requests SET purpose = 'judge:host' WHERE seen = 2 AND id % 41 = 0")


def check_summary(home, summary, filters):
    def report(*name):
        return home.report("cost", *name, *filters)

    daily, overview, prompts = report("daily"), report(), report("prompts", "--limit", "all")["prompts"]
    totals = daily["totals"]
    assert summary["usd"] == near(totals["totalCost"])
    assert summary["requests"] == overview["spans"][-1]["requests"]
    sent = totals["totalTokens"] - totals["outputTokens"]
    assert summary["cache_hit_rate"] == near(totals["cacheReadTokens"] / sent if sent else None)
    assert [(d["date"], d["usd"], {m["model"]: m["usd"] for m in d["models"]}) for d in summary["days"]] == [
        (d["date"], near(d["totalCost"]), {m["modelName"]: near(m["cost"]) for m in d["modelBreakdowns"]})
        for d in daily["daily"]
    ]
    assert [tuple(m.values()) for m in summary["models"]] == [
        (m["modelName"], near(m["totalCost"]), m["requests"]) for m in overview["models"]
    ]
    assert [tuple(r.values()) for r in summary["rebuilds"]] == [
        (r["cause"], r["rebuilds"], near(r["extraCost"])) for r in report("rebuilds")["causes"]
    ]
    prompts = [p for p in prompts if p["kind"] == "prompt"]
    assert summary["prompts"] == len(prompts)
    assert [
        (iso(p["at"]), p["usd"], p["requests"], p["host"], p["session"], p["command"], p["text"])
        for p in summary["dearest_prompts"]
    ] == [
        (
            p["timestamp"],
            near(p["totalCost"]),
            *map(p.get, ["requests", "host", "sessionId", "command", "text"]),
        )
        for p in prompts[:8]
    ]
    assert {c["name"]: (c["runs"], c["usd"], c["average_usd"]) for c in summary["commands"]} == {
        c["command"]: (c["runs"], near(c["totalCost"]), near(c["averageCost"]))
        for c in report("commands")["commands"]
        if c["kind"] == "command"
    }
    savings, expected = summary["savings"], overview.get("savings")
    assert bool(savings) == bool(expected)
    if savings:
        assert [savings[key] for key in ("usd", "paid_usd", "without_usd")] == [
            near(expected[key]) for key in ("saved", "paid", "without")
        ]
        assert sum(lever["usd"] for lever in savings["levers"]) == near(savings["usd"])


def check_conversations(home, found, filters):
    sessions = home.report("cost", "session", "--limit", "all", *filters)["sessions"]
    assert {c["id"]: (c["usd"], iso(c["last_at"])) for c in found} == {
        s["sessionId"]: (near(s["totalCost"]), s["lastActivity"]) for s in sessions
    }
    assert found == sorted(found, key=lambda c: -c["last_at"])


def check(home, filters=()):
    summary = home.report("cost", "summary", "--no-import", *filters)
    found = home.report("cost", "conversations", "--no-import", "--limit", "all", *filters)["conversations"]
    check_summary(home, summary, filters)
    check_conversations(home, found, filters)
    return summary


@pytest.mark.parametrize("stored", [False, True])
@pytest.mark.parametrize("seed", [1, 2])
def test_the_figures_are_the_other_reports_under_every_filter(home, seed, stored):
    fill(home, seed)
    if stored:
        home.ok("cost", "summary")
    for filters in FILTERS:
        summary = check(home, filters)
        assert summary["hosts"] == ["claude", "pi"]
        assert {"app0", "app1", "app2"} <= set(summary["repositories"])
    assert bool(home.rows("digests")) == stored
    summary = check(home)
    assert summary["savings"]["usd"] == near(home.report("status")["savings"]["saved"])
    assert all(summary[key] for key in ("unpriced", "commands", "rebuilds", "dearest_prompts"))
    for name in summary["repositories"]:
        assert home.report("cost", "summary", "--no-import", "--project", name)["requests"]


def test_stored_figures_follow_every_change(home):
    fill(home, 3)
    before = home.report("cost", "summary")
    write_lines(transcript(home, "s5"), [response("late", START + 900_000, OPUS, "s5")], "a")
    assert home.report("cost", "summary", "--no-import") == before
    changes = [
        lambda: None,
        lambda: home.serve(session="s6").answered(SONNET),
        lambda: write_lines(transcript(home, "s7"), [prompt("new", START + 150_000, "more", "s7")], "a"),
        lambda: execute(home, "UPDATE requests SET usd = 7 WHERE id = 5"),
        lambda: execute(home, "UPDATE threads SET folder = '/work/app1' WHERE session = 's8'"),
        lambda: home.ok("config", f"prices.{OPUS}.output", "3"),
    ]
    for change in changes:
        change()
        home.ok("cost")
        unsummed = [check(home), check(home, ["--project", "app1"])][0]
        assert home.report("cost", "summary")["savings"]["usd"] == near(unsummed["savings"]["usd"])
        assert home.report("cost", "summary", "--no-import")["usd"] == near(unsummed["usd"])
    home.ok("stats", "clear", "--yes")
    assert home.rows("digests") == []


def levers_of(home, *requests):
    """Each request is a model, the tokens read and written, and SQL for its row."""
    lines = [
        response(i, START + 10 * i, model, "s", 1000, read, write, hour=True)
        for i, (model, read, write, _) in enumerate(requests)
    ]
    write_lines(transcript(home), lines)
    home.ok("cost")
    for i, (*_, change) in enumerate(requests):
        execute(home, f"UPDATE requests SET seen = 2, input = 0, {change} WHERE id = {i + 1}")
    return {each["lever"]: near(each["usd"]) for each in home.report("cost", "summary")["savings"]["levers"]}


ROUTED, PLAIN = f"routed_from = '{OPUS}'", "routed_from = NULL"


def test_the_model_lever_pays_for_the_way_back_and_judges_are_overhead(home):
    judge = (HAIKU, 0, 10_000, "purpose = 'judge:host'")
    levers = levers_of(home, (SONNET, 0, 100_000, ROUTED), (OPUS, 0, 102_000, PLAIN), judge)
    assert levers == {"model": -0.37, "compaction": 0, "overhead": -0.0025}


def test_compaction_is_valued_on_the_own_model_and_the_model_on_what_is_left(home):
    home.ok("cost")
    execute(
        home,
        "INSERT INTO compactions (at, host, session, cause, tokens_before, tokens_after)"
        " VALUES (?, 'claude', 's', 'turn_end', 200000, 50000)",
        1000 * START + 5000,
    )
    # On Opus the second costs $0.42, against $0.057 uncut less $0.12 of reading again; Sonnet halves it.
    levers = levers_of(home, (OPUS, 0, 200_000, PLAIN), (SONNET, 0, 50_000, ROUTED))
    assert levers == {"model": 0.21, "compaction": -0.483, "overhead": 0}
    marks = home.report("cost", "timeline", "--id", "s")["marks"]
    assert [(m["kind"], m["cause"]) for m in marks] == [("compaction", "turn_end"), ("switch", None)]


def test_effort_is_charged_the_cache_that_it_lost(home):
    first, second = "effort = 'high'", "effort = 'low', effort_routed = 1"
    levers = levers_of(home, (OPUS, 0, 100_000, first), (OPUS, 0, 102_000, second))
    assert levers == {"model": 0, "compaction": 0, "effort": -0.78, "overhead": 0}


def test_a_timeline_has_the_context_the_cost_and_the_marks(home):
    boundary = {"type": "system", "subtype": "compact_boundary", "sessionId": "s", "uuid": "b"}
    lines = [
        prompt(1, START, "begin", cwd="/work/app"),
        response(1, START + 1, OPUS, write=50_000),
        response(2, START + 2, HAIKU, write=900, isSidechain=True, agentId="a"),
        response(3, START + 3, SONNET, write=51_000),
        response(4, START + 4000, SONNET, write=52_000),
        boundary | {"timestamp": iso(1000 * (START + 4001))},
        response(5, START + 4002, SONNET, write=9000),
    ]
    write_lines(transcript(home), lines)
    timeline = home.report("cost", "timeline", "--host", "claude", "--id", "s")
    usd = [row["usd"] for row in sorted(home.rows("requests"), key=lambda row: row["at"])]
    assert (timeline["repository"], timeline["requests"], timeline["usd"]) == ("app", 5, near(sum(usd)))
    assert [(p["context_tokens"], p["model"], p["usd"], p["total_usd"]) for p in timeline["points"]] == [
        (50_003, OPUS, near(usd[0]), near(usd[0])),
        (51_003, SONNET, near(usd[1] + usd[2]), near(sum(usd[:3]))),
        (52_003, SONNET, near(usd[3]), near(sum(usd[:4]))),
        (9003, SONNET, near(usd[4]), near(sum(usd))),
    ]
    extra = {r["cause"]: near(r["extraCost"]) for r in home.report("cost", "rebuilds")["causes"]}
    assert [(m.pop("at") // 1000 - START, *m.values()) for m in timeline["marks"]] == [
        (0, "prompt", None, None, None, None, near(sum(usd)), None),
        (3, "switch", OPUS, SONNET, 50_003, 51_003, extra["model switch"], None),
        (4000, "cold", None, None, 51_003, 52_003, extra["idle"], "idle"),
        (4001, "compaction", None, None, 52_003, 9003, extra["compaction"], "host"),
    ]


def test_a_long_timeline_is_thinned_and_keeps_its_peak_and_its_total(home):
    reads = [900_000 if i == 3333 else 1000 + i % 700 for i in range(7000)]
    write_lines(transcript(home), [response(i, START + i, OPUS, read=read) for i, read in enumerate(reads)])
    timeline = home.report("cost", "timeline", "s")
    points = timeline["points"]
    assert len(points) == 2000
    assert [p["at"] for p in points] == sorted({p["at"] for p in points})
    assert max(p["context_tokens"] for p in points) == 901_003
    total = home.report("cost", "daily")["totals"]["totalCost"]
    assert [sum(p["usd"] for p in points), points[-1]["total_usd"], timeline["usd"]] == approx([total] * 3)


def test_an_empty_ledger_and_bad_requests(home):
    summary = home.report("cost", "summary", "--no-import")
    assert [summary[key] for key in ("usd", "savings", "days", "hosts")] == [0, None, [], []]
    assert home.report("cost", "conversations", "--no-import")["conversations"] == []
    assert "No requests yet" in home.ok("cost", "summary")
    for session in ("ab", "abc", "abd"):
        write_lines(transcript(home, session), [response(session, session=session)])
    assert home.report("cost", "timeline", "ab")["id"] == "ab"
    write_lines(transcript(home, "idle"), [prompt(1, START, "never answered", "idle")])
    assert home.report("cost", "timeline", "idle")["points"] == []
    assert "more of the id" in home.error("cost", "timeline", "a")
    assert 'no conversation "ab"' in home.error("cost", "timeline", "ab", "--host", "pi")
    assert "needs a conversation's id" in home.error("cost", "timeline")
    assert "--no-import goes with" in home.error("cost", "daily", "--no-import")
    assert "--mode goes with" in home.error("cost", "summary", "--mode", "display")


def test_the_screens_show_users_text_as_text(home):
    lines = [prompt(1, START, "wipe \x1b[2J it", cwd="/work/a\x1b[31mb"), response(1, START + 1, OPUS)]
    write_lines(transcript(home), lines)
    screens = [home.ok("cost", *words) for words in (["summary"], ["conversations"], ["timeline", "s"])]
    assert "wipe" in screens[0]
    assert all("\x1b" not in screen and "2026-09-21" in screen for screen in screens)


def test_many_agents_in_one_file_do_not_each_span_it(home):
    lines = [
        response(
            i, START + i, OPUS, **({"isSidechain": True, "agentId": f"a{i // 10}"} if i % 10 > 4 else {})
        )
        for i in range(400)
    ]
    moved = response(0, START - 1, OPUS, isSidechain=True, agentId="a39")
    write_lines(transcript(home), [*lines, moved])
    assert home.report("cost", "timeline", "s")["requests"] == 400
    assert execute(home, "SELECT sum(last - first + 1) FROM runs")[0][0] < 3 * 400
