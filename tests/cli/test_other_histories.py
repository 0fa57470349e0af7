"""The histories of Codex, Pi, OpenCode and Hermes. histories/ has their real output against a mock model."""

import json
import os
import shutil
import sqlite3
import subprocess
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest
from support.scratch import BUILD

SAMPLES = Path(__file__).parent / "histories"
CODEX = ".codex/sessions/2027/01/02"
PI = ".pi/agent/sessions/--home-user-proj--"
OPENCODE = ".local/share/opencode/opencode.db"
HERMES = ".hermes/state.db"
PI_ID = "01a2d53b-636c-765c-ae15-0929adf4a3bf"
HERMES_ID = "20270102_091509_db3f06"
DAY = 86400


def sample(name):
    return [json.loads(line) for line in (SAMPLES / name).read_text().splitlines()]


def place(home, name):
    path = home.path / name
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def write(home, name, lines, mode="w"):
    path = place(home, name)
    with path.open(mode) as file:
        file.writelines(json.dumps(line) + "\n" for line in lines)
    return path


def execute(path, script):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(script)
    return path


def load(home, name, script):
    return execute(place(home, name), (SAMPLES / script).read_text())


def query(home, sql):
    with closing(sqlite3.connect(home.data / "ledger.db")) as ledger:
        return ledger.execute(sql).fetchall()


def totals(home, **env):
    """After an import: requests, prompt tokens, output tokens, and the host's dollars."""
    home.ok("cost", **env)
    sums = "total(input + cache_read + write_5m + write_1h), total(output), round(total(host_usd), 6)"
    return query(home, f"SELECT count(*), {sums} FROM requests")[0]


def by_thread(home):
    rows = query(home, "SELECT session, agent FROM requests JOIN threads ON threads.id = thread")
    return dict(Counter(rows))


def prompts(home):
    rows = query(
        home,
        "SELECT host, path, locator, key FROM moments JOIN sources ON sources.id = source"
        " WHERE NOT is_compaction ORDER BY at",
    )
    program = BUILD / "tests/unit/prompt_text"
    return [subprocess.check_output([program, *map(str, row)], text=True) for row in rows]


def compactions(home):
    return query(home, "SELECT count(*) FROM moments WHERE is_compaction")[0][0]


def codex(kind, second=0, /, **payload):
    return {"timestamp": f"2026-03-01T10:00:{second:02}Z", "type": kind, "payload": payload}


def counted(total, last, second=0):
    def usage(n):
        return {"input_tokens": n * 100, "cached_input_tokens": n * 60, "output_tokens": n * 10}

    info = {"total_token_usage": usage(total), "last_token_usage": usage(last)}
    return codex("event_msg", second, type="token_count", info=info)


def said(text, second=0):
    return codex("event_msg", second, type="user_message", message=text)


def without_records(lines):
    return [line for line in lines if line["type"] != "token_usage_record"]


@pytest.mark.parametrize("old_lines", [0, 20, 100])
def test_codex_samples_with_records_totals_or_both(home, old_lines):
    for name in ("codex-rollout.jsonl", "codex-fork.jsonl"):
        lines = sample(name)
        write(home, f"{CODEX}/{name}", without_records(lines[:old_lines]) + lines[old_lines:])
    assert totals(home) == (9, 203000, 450, 0)
    assert query(home, "SELECT DISTINCT model, cache_read FROM requests") == [("gpt-5.5", 600)]
    assert prompts(home)[1:] == ["BIGUSAGE", "after", "forked", "BIGUSAGE", "after2"]
    assert compactions(home) == 1


def test_codex_read_line_by_line(home):
    for line in sample("codex-rollout.jsonl"):
        write(home, f"{CODEX}/a.jsonl", [line], "a")
        home.ok("cost")
    assert totals(home) == (8, 202000, 400, 0)


@pytest.mark.parametrize("order", ["original fork", "fork original", "fork"])
@pytest.mark.parametrize("copies_meta", [False, True])
def test_codex_copied_prefix_counts_once(home, order, copies_meta):
    meta = codex("session_meta", id="original")
    files = {
        "original": [meta, said("one", 1), counted(1, 1, 2), counted(1, 1, 3), counted(3, 2, 4)],
        "fork": [codex("session_meta", 20, id="fork", forked_from_id="original")]
        + [meta] * copies_meta
        + [said("one", 20), counted(1, 1, 20), counted(3, 2, 25), said("two", 25), counted(7, 4, 25)],
    }
    for name in order.split():
        for earlier in (home.path / CODEX).glob("*"):
            earlier.unlink()
        write(home, f"{CODEX}/{name}.jsonl", files[name])
        home.ok("cost")
    assert totals(home) == (3, 700, 70, 0)
    assert len(prompts(home)) == 2
    assert by_thread(home)["fork", None] == (3 if order == "fork" else 1)


def test_codex_equal_totals_of_strangers_restarts_and_inherited_totals(home):
    write(home, f"{CODEX}/a.jsonl", [codex("session_meta", id="a"), counted(2, 2), counted(1, 1)])
    write(home, f"{CODEX}/b.jsonl", [codex("session_meta", id="b"), counted(2, 2)])
    write(home, f"{CODEX}/c.jsonl", [codex("session_meta", id="c"), said("x"), counted(9, 2), counted(12, 3)])
    assert totals(home) == (4, 800, 80, 0)


def test_codex_total_that_covers_a_record_and_more(home):
    usage = counted(2, 2)["payload"]["info"]["last_token_usage"]
    record = codex("token_usage_record", response_id="r", usage=usage)
    write(home, f"{CODEX}/a.jsonl", [counted(1, 1), record, counted(6, 3)])
    assert totals(home) == (3, 600, 60, 0)


def test_codex_agent_with_effort_tier_and_its_parents_lines(home):
    before, agent, after = (f"01a2d5ae-000{n}-7000-8000-000000000000" for n in range(3))
    source = {"subagent": {"thread_spawn": {"parent_thread_id": "parent"}}}
    usage = {"input_tokens": 100, "cached_input_tokens": 60, "cache_write_input_tokens": 30}
    lines = [
        codex("session_meta", id=agent, source=source),
        codex("session_meta", id="parent"),
        codex("event_msg", type="task_started", turn_id=before),
        counted(5, 5),
        codex("event_msg", type="thread_settings_applied", thread_settings={"service_tier": "priority"}),
        codex("event_msg", type="task_started", turn_id=after),
        codex("turn_context", model="gpt-5.5", effort="high"),
        said("the task"),
        codex("token_usage_record", response_id="r", usage=usage),
        counted(6, 1),
    ]
    write(home, f"{CODEX}/a.jsonl", lines)
    home.ok("cost")
    assert query(home, "SELECT effort, fast, input, write_5m FROM requests") == [("high", 1, 10, 30)]
    assert (by_thread(home), prompts(home)) == ({("parent", agent): 1}, [])


def zstd_frame(data):
    """One block, stored as it is."""
    size = len(data).to_bytes(4, "little")
    return b"\x28\xb5\x2f\xfd\xa0" + size + (len(data) << 3 | 1).to_bytes(3, "little") + data


def test_codex_archived_and_compressed(home):
    env = {"CODEX_HOME": str(home.path / "moved")}
    data = (SAMPLES / "codex-rollout.jsonl").read_bytes()
    plain = write(home, "moved/sessions/a.jsonl", sample("codex-rollout.jsonl")[:10])
    home.ok("cost", **env)
    plain.unlink()
    packed = place(home, "moved/archived_sessions/a.jsonl.zst")
    packed.write_bytes(zstd_frame(data)[:-9])
    assert f"cannot unpack {packed}: it is cut short" in home.run("cost", **env).stderr
    packed.write_bytes(zstd_frame(data[:999]) + zstd_frame(data[999:]))
    assert totals(home, **env) == (8, 202000, 400, 0)
    assert prompts(home)[-1] == "after2"


@pytest.mark.parametrize("order", [("session", "fork"), ("fork", "session")])
def test_pi_samples(home, order):
    for name in order:
        write(home, f"{PI}/{name}.jsonl", sample(f"pi-{name}.jsonl"))
        home.ok("cost")
    assert totals(home) == (4, 4000, 200, 0.0071)
    assert (by_thread(home)[PI_ID, None], by_thread(home)[PI_ID, "side calls"]) == (2, 1)
    assert prompts(home)[1:] == ["second"]


def pi(second, role, **message):
    sent = {"role": role, "timestamp": 1763681580000 + second * 1000}
    return {"type": "message", "timestamp": f"2025-11-20T23:33:{second:02}Z", "message": sent | message}


PI_USAGE = {"input": 5, "output": 7, "cacheWrite": 30, "cacheWrite1h": 10, "cost": {"total": 0.5}}


def test_pi_file_without_ids_that_is_given_some(home):
    skill = '<skill name="tidy" location="/s">\nRules\n</skill>\n\nthe docs'
    lines = [
        {"type": "session", "id": "old", "thinkingLevel": "low"},
        pi(1, "user", content=skill),
        pi(2, "assistant", model="m", usage=PI_USAGE),
        pi(3, "assistant", model="m", usage=PI_USAGE),
    ]
    write(home, f"{PI}/a.jsonl", lines)
    assert totals(home) == (2, 70, 14, 1)
    write(home, f"{PI}/a.jsonl", [{"id": f"{n:08}"} | line for n, line in enumerate(lines)])
    assert totals(home) == (2, 70, 14, 1)
    assert query(home, "SELECT DISTINCT effort, write_5m, write_1h FROM requests") == [("low", 20, 10)]
    assert prompts(home) == ["/skill:tidy the docs"]
    assert query(home, "SELECT command FROM moments") == [("/skill:tidy",)]


def test_pi_children_tools_and_summaries(home):
    stem = f"{PI}/2027-01-02T07-09-28-814Z_parent"
    child = [{"type": "session", "id": "kid"}, pi(1, "user", content="x"), pi(2, "assistant", usage=PI_USAGE)]
    waits = [{"name": "bg_wait"}, {"name": "read"}]
    parent = [
        {"type": "session", "id": "parent"},
        pi(3, "toolResult", toolName="subagent", usage=PI_USAGE),
        pi(4, "toolResult", toolName="research", usage=PI_USAGE, nestedCalls={"calls": [{"name": "read"}]}),
        pi(5, "toolResult", toolName="renamed_wait", usage=PI_USAGE, details={"completions": [{}]}),
        pi(6, "toolResult", toolName="codemode", usage=PI_USAGE, nestedCalls={"calls": waits}),
        {"type": "compaction", "id": "c", "timestamp": "2025-11-20T23:34:00Z", "usage": PI_USAGE},
    ]
    write(home, f"{stem}.jsonl", parent)
    write(home, f"{stem}/run/run-0/session.jsonl", child)
    write(home, f"{PI}/subagent-artifacts/a.jsonl", [pi(9, "assistant", usage=PI_USAGE)])
    assert totals(home) == (3, 105, 21, 1.5)
    assert by_thread(home) == {("parent", "kid"): 1, ("parent", "side calls"): 2}
    assert (prompts(home), compactions(home)) == ([], 1)


def test_counts_that_are_not_numbers_are_damage(home):
    write(home, f"{PI}/a.jsonl", [pi(1, "assistant", usage={"input": "5"})])
    write(home, f"{CODEX}/a.jsonl", [codex("token_usage_record", usage={"input_tokens": -1})])
    assert "skipped 2 damaged lines" in home.run("cost").stderr


def test_pi_folders(home):
    for n, folder in enumerate(["agent/sessions/p", "by-variable", "by-setting"]):
        write(home, f"{folder}/a.jsonl", [pi(n, "assistant", usage=PI_USAGE)])
    write(home, "agent/settings.json", [{"sessionDir": "~/by-setting"}])
    assert totals(home, PI_CODING_AGENT_DIR="~/agent", PI_CODING_AGENT_SESSION_DIR="~/by-variable")[0] == 3


OPENCODE_SAMPLES = [
    ("opencode1.sql", "message", "ses_d2ac18b73ffeoLvQ7Cdw8yIe5R", (12, 206000, 600, 0.60046)),
    ("opencode2.sql", "session_message", "ses_d2abaa8edffewTXSW13qdqUJ0s", (8, 202000, 400, 0.2011)),
]


@pytest.mark.parametrize(("script", "table", "original", "expected"), OPENCODE_SAMPLES)
@pytest.mark.parametrize("deleted", ["before", "after"])
def test_opencode_samples(home, script, table, original, expected, deleted):
    path = load(home, OPENCODE, script)
    if deleted == "after":
        before = path.read_bytes()
        assert totals(home) == expected
        assert path.read_bytes() == before
        forks = {thread: count for thread, count in by_thread(home).items() if thread[0] != original}
        assert list(forks.values()) == [1]
    execute(path, f"DELETE FROM {table} WHERE session_id = '{original}'")
    assert totals(home) == expected
    assert compactions(home) == 1


def answer(output=5, **more):
    return {"role": "assistant", "modelID": "m", "tokens": {"input": 100, "output": output}} | more


def put_message(db, name, session, at, data, updated=None):
    row = (name, session, at, updated or at, json.dumps(data))
    if not db.execute("UPDATE message SET time_updated = ?4, data = ?5 WHERE id = ?1", row).rowcount:
        db.execute("INSERT INTO message VALUES (?, ?, ?, ?, ?)", row)


def put_session(db, name, at=1, parent=None):
    db.execute("INSERT INTO session (id, time_created, parent_id) VALUES (?, ?, ?)", (name, at, parent))


@pytest.fixture
def opencode(home):
    path = load(home, OPENCODE, "opencode1.sql")
    execute(path, "DELETE FROM message; DELETE FROM session; CREATE TABLE part (id, message_id, data)")
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.execute("PRAGMA journal_mode = WAL")
        put_session(db, "s")
        yield db


def test_opencode_streams_while_it_is_read(home, opencode):
    put_message(opencode, "a", "s", 1000, answer(tokens={"input": 0, "output": 0}))
    put_message(opencode, "b", "s", 900000, answer())
    assert totals(home) == (1, 100, 5, 0)
    put_message(opencode, "a", "s", 1000, answer(3), updated=901000)
    opencode.execute("BEGIN IMMEDIATE")
    put_message(opencode, "a", "s", 1000, answer(40, cost=0.25), updated=902000)
    assert totals(home) == (2, 200, 8, 0)
    opencode.execute("COMMIT")
    assert totals(home) == (2, 200, 45, 0.25)


def test_a_linked_database_is_read_again_when_its_log_grows(home, opencode):
    target = (home.path / OPENCODE).parent.rename(home.path / "elsewhere") / "opencode.db"
    place(home, OPENCODE).symlink_to(target)
    for count, name in enumerate("abc", 1):
        put_message(opencode, name, "s", 1000 * count, answer())
        assert totals(home)[0] == count


def test_opencode_children_at_one_moment_and_a_fork_of_one(home, opencode):
    for name, at, parent in [("kid", 2, "s"), ("grandkid", 2, "kid"), ("fork", 9000, None)]:
        put_session(opencode, name, at, parent)
        put_message(opencode, name, name, 1000, answer())
    assert totals(home)[0] == 2
    assert by_thread(home) == {("s", "kid"): 1, ("s", "grandkid"): 1}


def test_opencode_migration_and_prompts(home, opencode):
    put_message(opencode, "u", "s", 1000, {"role": "user"})
    put_message(opencode, "a", "s", 2000, answer())
    put_message(opencode, "c", "s", 3000, {"role": "user"})
    put_message(opencode, "d", "s", 3100, answer(summary=True, parentID="c"))
    parts = [("u", {"text": "hello"}), ("u", {"text": "x", "synthetic": True}), ("c", {"type": "compaction"})]
    for n, (message, part) in enumerate(parts):
        opencode.execute("INSERT INTO part VALUES (?, ?, ?)", (n, message, json.dumps(part)))
    assert (totals(home), prompts(home)) == ((2, 200, 10, 0), ["hello"])
    opencode.executescript(
        "CREATE TABLE session_v2 AS SELECT * FROM session;"
        "CREATE TABLE session_message (id, session_id, type, time_created, time_updated, data)"
    )
    put = "INSERT INTO session_message VALUES (?, ?, ?, ?4, ?4, ?)"
    reply = {"model": {"id": "m"}, "tokens": {"input": 100, "output": 5}}
    for session, suffix in [("s", ""), ("fork", "-copy")]:
        opencode.execute(put, ("u" + suffix, session, "user", 1000, '{"text": "hello"}'))
        opencode.execute(put, ("a" + suffix, session, "assistant", 2000, json.dumps(reply)))
        opencode.execute(put, ("c" + suffix, session, "compaction", 3000, "{}"))
    opencode.execute(put, ("e", "s", "user", 4000, '{"text": "again"}'))
    opencode.execute(put, ("f", "s", "assistant", 5000, json.dumps(reply)))
    assert (totals(home), prompts(home), compactions(home)) == ((3, 300, 15, 0), ["hello", "again"], 1)


def test_opencode_damaged_row_is_counted_once(home, opencode):
    opencode.execute("INSERT INTO message VALUES ('x', 's', 1000, 1000, '{\"role\":')")
    for n in range(2):
        put_message(opencode, f"a{n}", "s", 2000 + n, answer())
        assert "skipped 1 damaged line," in home.run("cost").stderr
    assert by_thread(home) == {("s", None): 2}


def test_opencode_folders(home):
    home.data = home.path / "data/farebox"
    home.env["XDG_DATA_HOME"] = str(home.path / "data")
    load(home, "data/opencode/opencode-local.db", "opencode1.sql")
    load(home, "data/opencode/mine.sqlite", "opencode2.sql")
    assert totals(home)[0] == 12
    assert totals(home, OPENCODE_DB="mine.sqlite")[0] == 20


@pytest.mark.parametrize(("name", "host"), [(OPENCODE, "OpenCode"), (HERMES, "Hermes")])
def test_unknown_and_damaged_databases(home, name, host):
    path = execute(place(home, name), "CREATE TABLE other (x)")
    assert f"{path}: its tables are not those of any known version of {host}" in home.run("cost").stderr
    path.write_text("plain text" * 100)
    assert f"{path}: file is not a database" in home.run("cost").stderr
    path.write_text("")
    assert totals(home)[0] == 0


def test_hermes_sample_in_a_profile(home):
    load(home, "hermes/profiles/work/state.db", "hermes.sql")
    assert totals(home, HERMES_HOME=str(home.path / "hermes/profiles/other/"))[1:] == (4000, 200, 0)
    assert by_thread(home) == {(HERMES_ID, None): 2, (HERMES_ID, "20270102_091523_1f7123"): 1}
    assert query(home, "SELECT DISTINCT is_sum, mixed FROM requests, threads") == [(1, 1)]
    assert prompts(home)[1:] == ["again"]


def hermes_calls(path, day, model, tokens, task=""):
    at = 1798881400 + day * DAY
    grow = (
        f"input_tokens = input_tokens + {tokens}, estimated_cost_usd = estimated_cost_usd + {tokens / 1000}"
    )
    execute(
        path,
        f"""
        UPDATE session_model_usage SET {grow}, last_seen = {at}
            WHERE (session_id, model, task) = ('{HERMES_ID}', '{model}', '{task}');
        INSERT INTO session_model_usage SELECT '{HERMES_ID}', '{model}', '', '{task}', {tokens}, 0, 0, 0, 0,
            {tokens / 1000}, 0, {at}, {at} WHERE changes() = 0;
        UPDATE sessions SET {grow}, model = '{model}' WHERE id = '{HERMES_ID}' AND '{task}' = '';
        INSERT INTO messages SELECT NULL, '{HERMES_ID}', 'assistant', '', {at}.01 WHERE '{task}' = '';
        """,
    )


def hermes_days(home):
    home.ok("cost")
    day = f"(at / 1000 - 1798881000) / {DAY}"
    return query(home, f"SELECT {day}, model, sum(input) FROM requests WHERE input GROUP BY 1, 2")


def test_hermes_growth_lands_on_its_day(home):
    path = load(home, HERMES, "hermes.sql")
    home.ok("cost")
    hermes_calls(path, 1, "big", 7000)
    home.ok("cost")
    hermes_calls(path, 2, "small", 30)
    hermes_calls(path, 3, "tiny", 5, task="title")
    expected = [(0, "big", 1600), (1, "big", 7000), (2, "small", 30), (3, "tiny", 5)]
    assert hermes_days(home) == expected
    load(home, ".hermes/profiles/backup/state.db", "hermes.sql")
    shutil.copy(path, place(home, ".hermes/profiles/clone/state.db"))
    assert hermes_days(home) == expected
    assert totals(home)[3] == 7.035


def test_hermes_total_first_seen_late_is_spread_over_its_replies(home):
    hermes_calls(load(home, HERMES, "hermes.sql"), 1, "big", 400)
    assert hermes_days(home) == [(0, "big", 1600), (1, "big", 400)]


def test_hermes_upgrade_after_a_change_of_model_doubles_nothing(home):
    path = load(home, HERMES, "hermes.sql")
    execute(path, "ALTER TABLE session_model_usage RENAME TO later; ALTER TABLE sessions DROP cwd")
    assert totals(home)[1:] == (4000, 200, 0)
    execute(path, "UPDATE later SET model = 'other'; ALTER TABLE later RENAME TO session_model_usage")
    assert totals(home)[1:] == (4000, 200, 0)


def test_hermes_commands_compactions_and_copies(home):
    skill = '[IMPORTANT: The user has invoked the "tidy" skill] alongside the skill invocation: the docs'
    messages = [
        ("user", "[CONTEXT COMPACTION] summary", 0),
        ("user", "again", 0.001),
        ("assistant", "reply 8", 0.002),
        ("user", "again", 10),
        ("user", skill, 20),
        ("user", '\0json:[{"type": "text", "text": "a picture"}]', 30),
    ]
    with closing(sqlite3.connect(load(home, HERMES, "hermes.sql"))) as db, db:
        db.executemany(f"INSERT INTO messages VALUES (NULL, '{HERMES_ID}', ?, ?, 1798882000 + ?)", messages)
    home.ok("cost")
    assert (prompts(home)[1:], compactions(home)) == (["again", "again", "/tidy the docs", "a picture"], 1)


def import_export(db, export):
    """Returns its responses' tokens and cost."""
    put_session(db, export["info"]["id"], export["info"]["time"]["created"])
    for message in export["messages"]:
        info = message["info"]
        put_message(db, info["id"], export["info"]["id"], info["time"]["created"], info)
        rows = [(part["id"], info["id"], json.dumps(part)) for part in message["parts"]]
        db.executemany("INSERT INTO part VALUES (?, ?, ?)", rows)
    steps = [part for each in export["messages"] for part in each["parts"] if part["type"] == "step-finish"]
    return sum(step["tokens"]["total"] for step in steps), sum(step["cost"] for step in steps)


def import_lines(home, host, path):
    lines = [json.loads(line) for line in path.read_bytes().splitlines()]
    write(home, f"{CODEX if host == 'codex' else PI}/a.jsonl", lines)
    if host == "codex":
        infos = [line["payload"]["info"] for line in lines if line["payload"].get("info")]
        return infos[-1]["total_token_usage"]["total_tokens"], 0
    used = [line["message"]["usage"] for line in lines if "usage" in line.get("message", {})]
    tokens = sum(each[kind] for each in used for kind in ("input", "output", "cacheRead", "cacheWrite"))
    return tokens, sum(each["cost"]["total"] for each in used)


@pytest.mark.data
@pytest.mark.skipif("FAREBOX_DATA" not in os.environ, reason="FAREBOX_DATA is not set")
@pytest.mark.parametrize("host", ["codex", "pi", "opencode"])
@pytest.mark.parametrize("index", [0, 1])
def test_real_sessions(home, opencode, host, index):
    folder = Path(os.environ["FAREBOX_DATA"]) / "transcripts"
    manifest = map(json.loads, (folder / "manifest.jsonl").read_text().splitlines())
    entry = [each for each in manifest if each["agent"] == host][index]
    path = folder / entry["file"]
    if host == "opencode":
        tokens, usd = import_export(opencode, json.loads(path.read_text()))
    else:
        tokens, usd = import_lines(home, host, path)
    _, prompt_tokens, output, host_usd = totals(home)
    assert (prompt_tokens + output, host_usd) == (tokens, round(usd, 6))
    assert (len(prompts(home)), compactions(home)) == (entry["prompts"], entry["compactions"])
    assert all(prompts(home))


@pytest.fixture(autouse=True)
def each_request_is_in_one_run_of_its_thread(home):
    """Also after a fork's copy has moved to the original's thread."""
    yield
    runs = "SELECT count(*) FROM runs WHERE owner = thread AND id BETWEEN first AND last"
    if (home.data / "ledger.db").exists():
        with closing(sqlite3.connect(home.data / "ledger.db")) as ledger:
            assert ledger.execute(f"SELECT id FROM requests WHERE ({runs}) != 1").fetchall() == []
