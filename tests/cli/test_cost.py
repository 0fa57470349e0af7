"""The cost reports and `stats`, on small histories whose figures can be worked out by hand."""

import csv
import io
import json
import re
import shutil
import unicodedata
from datetime import UTC, datetime, timedelta

import pytest

OPUS, SONNET = "claude-opus-5-5", "claude-sonnet-5-5"
START = datetime(2026, 3, 2, 10, tzinfo=UTC)
REPORTS = ["daily", "weekly", "monthly", "session", "blocks", "prompts", "commands", "rebuilds"]


class History:
    """A time is minutes after START, or a date and time in UTC."""

    def __init__(self, home):
        self.home = home
        self.root = home.path / ".claude/projects"

    def line(self, at, session="s", folder="/src/shop", agent=None, **fields):
        time = START + timedelta(minutes=at) if not isinstance(at, str) else datetime.fromisoformat(at + "Z")
        path = self.root / re.sub("[^A-Za-z0-9]", "-", folder) / f"{session}.jsonl"
        path.parent.mkdir(parents=True, exist_ok=True)
        line = {"timestamp": time.isoformat(), "sessionId": session, "cwd": folder} | fields
        line |= {"uuid": f"u{next(self.home.ids)}"} | (
            {"agentId": agent, "isSidechain": True} if agent else {}
        )
        with open(path, "a") as transcript:
            print(json.dumps(line), file=transcript)

    def prompt(self, at, text, **where):
        self.line(at, type="user", message={"content": text}, **where)

    def response(self, at, dollars=0, read=0, hour=0, short=0, input=0, model=OPUS, **where):
        """`dollars` is the cost of its output, on Opus."""
        usage = {
            "input_tokens": input,
            "output_tokens": round(50_000 * dollars),
            "cache_read_input_tokens": read,
            "cache_creation_input_tokens": hour + short,
            "cache_creation": {"ephemeral_1h_input_tokens": hour},
        }
        message = {"id": f"m{next(self.home.ids)}", "model": model, "usage": usage}
        self.line(at, type="assistant", message=message, **where)


@pytest.fixture
def history(home):
    return History(home)


@pytest.fixture
def varied(history):
    history.response(-5, 0.25)
    for day in range(40):
        where = {"session": f"session-{day % 25}", "folder": "/src/shop" if day % 25 % 2 else "/src/店の倉庫"}
        history.prompt(1440 * day, f"直して {day} " + "長い依頼 " * 30, **where)
        history.response(1440 * day + 1, 1 + day, hour=50_000, **where)
        history.response(1440 * day + 2, 1, model=SONNET, agent=f"a{day}", **where)
        history.response(1440 * day + 841, 2, hour=50_000, **where)
    return history


def cost(home, *args):
    return home.report("cost", *args, *([] if "-z" in args else ["-z", "UTC"]))


def column(rows, *keys):
    return [tuple(row[key] for key in keys) if len(keys) > 1 else row[keys[0]] for row in rows]


def test_daily_has_the_shape_of_ccusage(home, history):
    history.response(0, 1, model=SONNET)
    history.response(1, 1, read=1_000_000, hour=100_000, input=500)
    tokens = {"inputTokens": 500, "cacheCreationTokens": 100_000, "cacheReadTokens": 1_000_000}
    totals = tokens | {"outputTokens": 100_000, "totalTokens": 1_200_500, "totalCost": 2.502}
    parts = [
        tokens | {"modelName": OPUS, "outputTokens": 50_000, "cost": 2.002},
        dict.fromkeys(tokens, 0) | {"modelName": SONNET, "outputTokens": 50_000, "cost": 0.5},
    ]
    day = totals | {"date": "2026-03-02", "modelsUsed": [SONNET, OPUS], "modelBreakdowns": parts}
    assert json.loads(home.ok("cost", "daily", "-j", "-O", "-z", "UTC")) == {"daily": [day], "totals": totals}
    assert cost(home, "daily", "-i")["projects"] == {"-src-shop": [day | {"project": "-src-shop"}]}


@pytest.mark.parametrize(
    "zone, last_moment, day",
    [
        ("Asia/Kolkata", "2026-03-02T18:29:59.999", "2026-03-02"),
        ("America/New_York", "2026-03-09T03:59:59.999", "2026-03-08"),
        ("America/New_York", "2026-11-02T04:59:59.999", "2026-11-01"),
        ("America/Santiago", "2026-04-05T03:59:59.999", "2026-04-04"),
        ("Pacific/Kiritimati", "2026-03-02T09:59:59.999", "2026-03-02"),
    ],
)
def test_a_day_ends_at_the_zones_midnight(home, history, zone, last_moment, day):
    history.response(last_moment, 1)
    history.response((datetime.fromisoformat(last_moment) + timedelta(milliseconds=1)).isoformat(), 2)
    assert column(cost(home, "daily", "-z", zone)["daily"], "totalCost") == [1, 2]
    only = home.report("cost", "daily", "-s", day, "-u", day.replace("-", ""), TZ=zone)
    assert column(only["daily"], "date", "totalCost") == [(day, 1)]


def test_weeks_months_and_the_last_few(home, history):
    for at in ["2026-02-28T12:00:00", "2026-03-01T12:00:00", "2026-03-02T12:00:00"]:
        history.response(at, 1)
    weeks = [
        column(cost(home, "weekly", *args)["weekly"], "week", "totalCost") for args in ([], ["-w", "monday"])
    ]
    assert weeks == [[("2026-02-22", 1), ("2026-03-01", 2)], [("2026-02-23", 2), ("2026-03-02", 1)]]
    assert column(cost(home, "monthly", "-o", "desc")["monthly"], "month") == ["2026-03", "2026-02"]
    history.response((datetime.now(UTC) - START).total_seconds() / 60, 7)
    assert cost(home, "daily", "--last", "2")["totals"]["totalCost"] == 7
    assert column(cost(home)["spans"], "totalCost")[1:] == [7, 7, 10]


@pytest.mark.parametrize(
    "filters", [[], ["-s", "20260310", "-u", "20260401"], ["-p", "shop", "--host", "claude"]]
)
def test_every_report_adds_up_to_the_same(home, varied, filters):
    total = cost(home, *filters)["totals"]["totalCost"]
    assert total > 100
    for name in REPORTS[:-1]:
        key = "costUSD" if name == "blocks" else "totalCost"
        rows = cost(home, name, *filters)["sessions" if name == "session" else name]
        assert sum(column(rows, key)) == pytest.approx(total), name
        sheet = csv.DictReader(io.StringIO(home.ok("cost", name, "--csv", "-z", "UTC", *filters)))
        assert sum(map(float, column(sheet, key))) == pytest.approx(total), name
    rebuilds = cost(home, "rebuilds", "--limit", "3", *filters)
    assert rebuilds["totals"]["totalCost"] == pytest.approx(total)
    for rows in rebuilds["rebuilds"], rebuilds["causes"]:
        assert sum(column(rows, "extraCost")) == pytest.approx(rebuilds["rebuildTotals"]["extraCost"])


def test_a_project_goes_by_any_of_its_names(home, history):
    history.response(0, 1, folder=str(home.project))
    history.response(1, 2, folder=str(home.project), agent="a", cwd="/elsewhere")
    history.response(2, 4, session="t", folder="/src/other-project")
    for name in [re.sub("[^A-Za-z0-9]", "-", str(home.project)), f"{home.project}/", "project", "."]:
        assert cost(home, "daily", "-p", name)["totals"]["totalCost"] == 3


def test_one_session(home, history):
    history.response(1, 2, session="abc")
    history.response(0, 1, session="abc", agent="a")
    history.response(2, 4, session="abd")
    assert column(cost(home, "session")["sessions"], "sessionId", "totalCost") == [("abd", 4), ("abc", 3)]
    history.response(3, 8, session="abcd")
    assert column(cost(home, "session", "-i", "abc")["entries"], "costUSD") == [1, 2]
    assert "give more of the id" in home.error("cost", "session", "--id", "ab")


def test_blocks_keep_their_edges_under_a_filter(home, history):
    for at in ["02T22:30:00", "03T03:00:00", "03T03:00:01", "03T12:10:00"]:
        history.response(f"2026-03-{at}", 1)
    later = [
        ("2026-03-03T03:00:00.000Z", 1),
        ("gap-2026-03-03T08:00:01.000Z", 0),
        ("2026-03-03T12:00:00.000Z", 1),
    ]
    for filters, first in ([], 2), (["-s", "20260303"], 1):
        blocks = cost(home, "blocks", *filters)["blocks"]
        assert column(blocks, "id", "costUSD") == [("2026-03-02T22:00:00.000Z", first), *later]


def test_the_active_block_has_a_burn_rate(home, history):
    now = (datetime.now(UTC) - START).total_seconds() // 60
    for at in 0, now - 40, now - 10:
        history.response(at, 3)
    [block] = cost(home, "blocks", "-a", "-t", "max")["blocks"]
    assert (block["burnRate"]["costPerHour"], block["burnRate"]["tokensPerMinute"]) == (12, 10_000)
    assert block["projection"]["totalTokens"] == 300_000 + 10_000 * block["projection"]["remainingMinutes"]
    assert (block["tokenLimitStatus"]["limit"], block["tokenLimitStatus"]["status"]) == (150_000, "exceeds")
    assert "$12.00 an hour" in home.ok("cost", "blocks", "--active")


def test_an_unknown_model_is_never_free(home, history):
    history.response(0, 1)
    history.response(1, 1, model="mystery")
    history.response(1440, 1, model="mystery")
    days = cost(home, "daily")["daily"]
    assert column(days, "totalCost", "unpricedModels") == [(1, ["mystery"]), (None, ["mystery"])]
    assert column(days[0]["modelBreakdowns"], "cost") == [1, None]
    for name in [[], *([name] for name in REPORTS)]:
        assert "leave out 2 unpriced requests: mystery" in home.ok("cost", *name)
    assert "$1.00+" in home.ok("cost", "daily")


def test_an_advisor_is_billed_once_at_its_own_price(home, history):
    own = {"input_tokens": 0, "output_tokens": 1000}
    advice = {"type": "advisor_message", "model": OPUS, "input_tokens": 0, "output_tokens": 50_000}
    usage = own | {"iterations": [own | {"type": "message"}, advice, advice]}
    for _ in range(2):
        history.line(0, type="assistant", message={"id": "m", "model": SONNET, "usage": usage})
    models = {row["modelName"]: row for row in cost(home, "daily")["daily"][0]["modelBreakdowns"]}
    assert models[SONNET]["outputTokens"] == 1000
    assert column([models[OPUS]], "outputTokens", "cost") == [(100_000, 2)]


def test_modes_choose_whose_price(home, history):
    history.response(0, 1, costUSD=5)
    history.response(1, 2)
    costs = [
        cost(home, "daily", "-m", mode)["totals"]["totalCost"] for mode in ["auto", "calculate", "display"]
    ]
    assert costs == [7, 3, 5]


def test_a_subagent_stays_with_the_prompt_that_started_it(home, history):
    history.response(0, 0.5)
    history.prompt(1, "first")
    history.response(1, 1)
    history.response(2, 2, agent="a")
    history.prompt(1440, "second")
    history.response(1441, 4, agent="a")
    history.response(1442, 1)
    history.response(1443, 0.25, isSidechain=True)
    rows = column(cost(home, "prompts")["prompts"], "text", "totalCost", "subagents")
    assert rows == [("first", 7, 1), ("second", 1.25, 0), (None, 0.5, 0)]
    rows = column(
        cost(home, "prompts", "-s", "20260303", "--limit", "1")["prompts"], "kind", "text", "totalCost"
    )
    assert rows == [("prompt", "first", 4), ("others", None, 1.25)]


def test_each_rebuild_has_its_cause_and_price(home, history):
    history.response(0, hour=100_000, effort="high")
    history.response(50, read=100_000, hour=30_000, effort="high")
    history.response(51, read=90_000, hour=3_000, effort="high")  # a turn taken back
    history.response(52, hour=100_000, effort="low")
    history.response(53, hour=100_000, effort="high", model=SONNET)
    history.response(54, read=20_000, short=80_000, effort="high", model=SONNET)
    history.response(60, short=100_000)
    history.line(61, type="system", subtype="compact_boundary")
    history.response(1440, short=30_000, model=SONNET)
    for at in 1, 2:
        history.response(at, short=50_000, isSidechain=True)
    rows = sorted(column(cost(home, "rebuilds")["rebuilds"], "timestamp", "cause", "tokens", "extraCost"))
    assert [row[1:] for row in rows] == [
        ("effort", 93_000, 0.7254),
        ("model switch", 100_000, 0.39),
        ("changed prefix", 80_000, 0.192),
        ("idle", 100_000, 0.48),
        ("compaction", 30_000, 0.072),
    ]
    assert column(cost(home, "rebuilds", "-s", "20260303")["rebuilds"], "cause") == ["compaction"]


def test_rebuilds_without_writes_and_out_of_order(home, history):
    history.response(30, input=101_000)
    history.response(0, input=90_000)
    history.response(1, read=90_000, input=10_000)
    for at in 0, 1:
        history.response(at, input=90_000, session="never-cached")
    assert column(cost(home, "rebuilds")["rebuilds"], "cause", "tokens", "extraCost") == [
        ("idle", 100_000, 0.38)
    ]


def test_commands_and_tips(home, history):
    history.prompt(0, "hello")
    history.response(1, 1)
    assert cost(home)["tips"] == []
    for run, dollars in enumerate([3, 4, 5], 1):
        history.prompt(100 * run, "<command-name>/review</command-name>")
        history.response(100 * run, dollars, hour=125_000)
    rows = column(cost(home, "commands")["commands"], "command", "runs", "averageCost", "dearestCost")
    assert rows == [("/review", 3, 5, 6), (None, 1, 1, 1)]
    assert column(cost(home)["tips"], "kind", "saving") == [
        ("command", 12),
        ("models", 8),
        ("rebuilds", 1.95),
    ]


@pytest.mark.parametrize("columns", [60, 80, 200])
def test_screens_fit(home, varied, columns):
    for args in [
        [],
        ["daily", "-b", "-i"],
        ["session", "-b"],
        ["session", "session-3"],
        *([n] for n in REPORTS),
    ]:
        text = home.ok("cost", *args, COLUMNS=str(columns))
        assert "█" in text and "API prices" in text and "\033" not in text
        for line in text.splitlines():
            assert sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in line) <= columns, line
    assert "\033[" in home.ok("cost", "--color")


def test_text_stays_text(home, history):
    history.prompt(0, '=SUM(1,2) "q"\nnext\x1b[2J\u202e end')
    history.response(1, 0.00002)
    assert '=SUM(1,2) "q" next�[2J� end' in home.ok("cost", "prompts")
    [row] = csv.DictReader(io.StringIO(home.ok("cost", "prompts", "--csv")))
    assert (row["text"], row["project"]) == ('\'=SUM(1,2) "q" next�[2J� end', "'-src-shop")
    assert row["totalCost"] == "0.00002"


@pytest.mark.parametrize(
    "args, cause",
    [
        ("yearly", 'unknown report "yearly"'),
        ("daily -z Mars/Base", "unknown time zone"),
        ("daily -z Europe", "unknown time zone"),
        ("daily -s 20260230", "--since takes a day"),
        ("daily -u 2026-3-1", "--until takes a day"),
        ("daily -s 20260302 -u 20260301", "--since is after --until"),
        ("daily --last 0", "--last takes a whole number"),
        ("daily --host vim", "use claude"),
        ("daily --active", "--active goes with `farebox cost` blocks"),
        ("daily --csv --json", "not both"),
        ("blocks -n nan", "--session-length takes"),
        ("session -i", "needs a session's id"),
    ],
)
def test_bad_arguments_change_nothing(home, args, cause):
    assert cause in home.error("cost", *args.split())
    assert not home.data.exists()


def test_without_history(home):
    assert "No requests yet" in home.ok("cost")
    for name in REPORTS:
        assert cost(home, name)["sessions" if name == "session" else name] == []


def test_in_a_host(home, history):
    history.response("2026-03-02T23:00:00", 1)
    adapter = home.serve(env={"TZ": "UTC"})
    assert "2026-03-03" in adapter.route("cost daily -z Asia/Tokyo")["text"]
    assert "2026-03-02" in adapter.route("cost daily")["text"]
    assert "--yes" in adapter.route("stats clear")["text"]
    for command in "stats clear --yes", "stats text on":
        assert adapter.route(command, by_user=False)["failed"]
    assert not adapter.route("stats clear --yes")["failed"]
    assert home.rows("requests") == []


def on_disk(home, text):
    return any(text.encode() in path.read_bytes() for path in home.data.rglob("*") if path.is_file())


@pytest.mark.parametrize("switch_off", ["stats text off", "config --unset keep_prompt_text", None])
def test_text_is_kept_only_while_asked(home, history, switch_off):
    history.prompt(0, "zebra " + "é" * 200)
    history.response(1, 2)
    assert "zebra" in home.ok("cost", "prompts") and not on_disk(home, "zebra")
    assert home.report("stats", "text", "on")["prompt_texts"] == 1
    history.prompt(2, "zebra two")
    history.response(3, 1)
    home.ok("cost", "daily")
    shutil.rmtree(history.root)
    assert column(cost(home, "prompts")["prompts"], "text") == ["zebra " + "é" * 114, "zebra two"]
    if not switch_off:
        home.write_config("{}")
    home.ok(*(switch_off or "status").split())
    assert not on_disk(home, "zebra")
    assert column(cost(home, "prompts")["prompts"], "text", "totalCost") == [(None, 2), (None, 1)]


def test_clear_asks_and_leaves_no_trace(home, history):
    history.prompt(0, "zebra")
    history.response(1, 2)
    home.ok("stats", "text", "on")
    home.hook("UserPromptSubmit", prompt="hello")
    assert (home.data / "sessions").exists()
    assert "nothing was erased" in home.error("stats", "clear", stdin="n\n")
    assert home.report("stats")["requests"] == 1
    assert "will be read again" in home.ok("stats", "clear", stdin="y\n")
    assert not (on_disk(home, "zebra") or on_disk(home, "shop") or (home.data / "sessions").exists())
    assert home.report("stats")["requests"] == 0
    assert cost(home)["totals"]["totalCost"] == 2
