"""The Context pane."""

import json
import time

import pytest
from support.extensions import add_skill, load_for_weeks, skills
from support.prompts import OPUS


def facts(memory=3000, server=5000, listing=3000, agents=2000, messages=20000):
    rows = [
        ("system_prompt", "System prompt", 3000, "used"),
        ("mcp_tools", "MCP tools", server, "used"),
        ("custom_agents", "Custom agents", agents, "used"),
        ("memory_files", "Memory files", memory, "used"),
        ("skills", "Skills", listing, "used"),
        ("messages", "Messages", messages, "used"),
        ("mcp_tools_deferred", "MCP tools (deferred)", 9000, "deferred"),
        ("autocompact_buffer", "Autocompact buffer", 33000, "buffer"),
    ]
    total = sum(row[2] for row in rows if row[3] == "used")
    rows.append(("free_space", "Free space", 167000 - total, "free"))
    breakdown = {
        "categories": [dict(zip(("id", "name", "tokens", "kind"), row, strict=True)) for row in rows],
        "totalTokens": total,
        "rawMaxTokens": 200000,
        "autoCompactThreshold": 167000,
        "memoryFiles": [{"path": "/srv/shop/CLAUDE.md", "tokens": memory}],
        "mcpTools": [
            {"serverName": "db", "tokens": server - 100, "isLoaded": True},
            {"serverName": "lazy", "tokens": 9000, "isLoaded": False},
            {"serverName": "db", "tokens": 100, "isLoaded": True},
        ],
        "skills": {"skillFrontmatter": [{"name": f"skill-{n}", "tokens": 10 * n} for n in range(1, 8)]},
    }
    return {"context": {"tokens": total, "window": 200000, "breakdown": breakdown}}


def report(adapter, **sizes):
    return json.loads(adapter.send("command", text="context --json", facts=facts(**sizes))["text"])


def test_the_breakdown(home):
    shown = report(home.serve())
    assert (shown["tokens"], shown["compacts_at"], shown["room"]) == (36000, 167000, 131000)
    assert sum(part["tokens"] for part in shown["in_use"]) == 36000
    assert [part["category"] for part in shown["not_sent"]] == ["free", "reserve", "deferred"]
    assert [item["tokens"] for item in shown["largest"]["skills"]] == [70, 60, 50, 40, 30]
    assert shown["largest"]["servers"] == [{"name": "db", "category": "servers", "tokens": 5000}]


def test_where_nothing_is_deferred_every_schema_is_sent(home):
    told = facts()
    breakdown = told["context"]["breakdown"]
    breakdown["categories"] = [row for row in breakdown["categories"] if row["kind"] != "deferred"]
    shown = json.loads(home.serve().send("command", text="context --json", facts=told)["text"])
    assert [item["name"] for item in shown["largest"]["servers"]] == ["lazy", "db"]


def test_tips_start_at_their_thresholds_and_the_largest_three_are_priced(home):
    home.write_config(json.dumps({"prices": {OPUS: {"read": 2}}}))
    adapter = home.serve()
    adapter.send("start")
    small = {"memory": 2999, "server": 4999, "listing": 2999, "agents": 1999}
    assert report(adapter, **small)["tips"] == []
    for kind, size in small.items():
        [tip] = report(adapter, **small | {kind: size + 1})["tips"]
        assert tip["usd_per_request"] == pytest.approx((size + 1) * 2e-6)
    assert [tip["name"] for tip in report(adapter, listing=4000)["tips"]] == [
        "db",
        "Skills",
        "/srv/shop/CLAUDE.md",
    ]


def test_a_full_context_has_advice_first_and_ways_to_break(home):
    adapter = home.serve()
    adapter.ask("go on")
    adapter.answered(OPUS, tokens=160000)
    shown = report(adapter, messages=144000)
    assert (shown["advice"]["move"], len(shown["tips"])) == ("compact", 2)
    assert shown["away"]["ways"]


@pytest.mark.parametrize("breakdown", [None, 7, {"categories": [1, {"tokens": 1e300}], "rawMaxTokens": -1}])
def test_without_a_breakdown_it_shows_what_it_knows(home, breakdown):
    told = {"context": {"tokens": 5000, "window": 200000, "breakdown": breakdown}}
    shown = json.loads(home.serve().send("command", text="context --json", facts=told)["text"])
    assert (shown["from_host"], shown["tokens"], shown["compacts_at"]) == (False, 5000, None)


def test_the_pane_opens_before_history_is_searched(home):
    names = [f"s{n}" for n in range(8)]
    for name in names:
        add_skill(home, name)
    load_for_weeks(home, skills(*names))
    adapter = home.serve(can_draw=True, facts=facts())
    opened = adapter.route("context")
    assert opened["pane"]["id"] == "context"
    assert "Searching your history" in opened["text"]
    deadline = time.monotonic() + 30
    while "redraw_ms" in (drawn := adapter.send("command", text="context", columns=40)):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    assert json.dumps(drawn["lines"]).count("Run this command: mkdir -p") == 6


def test_in_a_terminal_it_is_estimated_from_the_transcript(home):
    assert "no conversation" in home.error("context")
    load_for_weeks(home, skills("alpha"))
    shown = home.report("context")
    assert sum(part["tokens"] for part in shown["in_use"]) == shown["tokens"] == 30008
    assert [item["name"] for item in shown["largest"]["skills"]] == ["alpha"]
