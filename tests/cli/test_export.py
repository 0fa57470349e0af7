"""`farebox export` to standard output and files, and its ids."""

import csv
import io
import json
import resource
import shutil
import sqlite3
import subprocess
import time
from contextlib import closing

import pytest
from support.claude_history import response, write_lines
from support.offers import dispatch, serve
from support.scratch import FAREBOX, Scratch

MODEL = "claude-opus-5"
LOOKUP = "List the files under src/api that import requests, and report their paths."


def add(home, *lines):
    write_lines(home.path / ".claude/projects/-app/s.jsonl", lines, "a")


def parsed(text):
    return [json.loads(line) for line in text.splitlines()]


def exported(home, *args):
    return parsed(home.ok("export", *args))


def news(home):
    return exported(home, "--cursor", "store")


def test_a_request_and_an_unpriced_one(home):
    assert home.ok("export") == ""
    add(home, response(1, model=MODEL, read=200, hour=True), response(2, model="acme-9"))
    priced, unpriced = exported(home)
    expected = {"type": "request", "at": "2026-09-21T14:13:20.000Z", "host": "claude", "session": "s"}
    expected |= {"model": MODEL, "input": 3, "output": 50, "cache_read": 200, "cache_write": 1000}
    expected |= {"cache_write_1h": 1000, "prompt_tokens": 1203, "is_sum": False, "user": None}
    assert priced | expected == priced
    assert priced["usd"] == pytest.approx(home.rows("requests")[0]["usd"]) and unpriced["usd"] is None
    assert exported(home) == [priced, unpriced]


def test_text_stays_text_in_a_spreadsheet(home):
    add(home, response(1, model='=cmd|"x",\n\x1b'))
    home.ok("config", "export.team", " @équipe")
    (row,) = csv.DictReader(io.StringIO(home.ok("export", "--csv")))
    assert (row["model"], row["team"]) == ('\'=cmd|"x", \ufffd', "' @équipe")
    assert (row["usd"], row["output"], row["bucket"]) == ("", "50", "")


def test_no_text_path_or_failure_detail_leaves(auto):
    auto.ok("stats", "text", "on")
    add(
        auto, {"type": "user", "uuid": "u", "sessionId": "s", "message": {"role": "user", "content": "zebra"}}
    )
    adapter = serve(auto)
    dispatch(adapter, LOOKUP + " Skip zebra.py.")
    adapter.send("refused", agent="a", cause="zebra")
    adapter.answered(MODEL)
    assert "zebra" in auto.rows("failures")[0]["detail"]
    text = auto.ok("export")
    assert "zebra" not in text and "project" not in text and auto.rows("decisions")[0]["task"] not in text
    auto.ok("config", "export.repositories", "on")
    auto.ok("config", "export.user", "ana")
    assert {(row["type"], row["repository"], row["user"]) for row in exported(auto)} == {
        ("request", "project", "ana"),
        ("decision", "project", "ana"),
    }
    assert str(auto.root) not in auto.ok("export")


@pytest.mark.parametrize("rebuild", ["clear", "delete"])
def test_an_id_outlives_matching_and_a_rebuild(home, rebuild):
    add(home, response(0))
    adapter = home.serve()
    adapter.answered(MODEL, routed=False)
    adapter.close()
    ids = {row["id"]: row["version"] for row in news(home)}
    add(home, response(1, time.time() - 5, MODEL, write=9000, output=80))
    (matched,) = news(home)
    assert matched["output"] == 80 and matched["version"] > ids[matched["id"]] and news(home) == []
    if rebuild == "clear":
        home.ok("stats", "clear", "--yes")
    else:
        for path in home.data.glob("ledger.db*"):
            path.unlink()
    rebuilt = news(home)
    assert len(ids) == 2 and sorted(row["id"] for row in rebuilt) == sorted(ids)
    assert all(row["version"] > matched["version"] for row in rebuilt)


def test_machines_differ(home, tmp_path_factory):
    other = Scratch(tmp_path_factory.mktemp("other"))
    add(home, response(1))
    add(other, response(1))
    assert exported(home)[0]["id"] != exported(other)[0]["id"]


def test_a_new_price_is_sent_again_to_each_cursor(home):
    add(home, *(response(id, model="acme-9") for id in range(300)), response(300))
    first = news(home)
    home.write_config('{"prices": {"acme-9": {"input": 1, "output": 2}}}')
    add(home, response(301))
    second = news(home)
    assert len(second) == 301 and [row["id"] for row in second[:300]] == [row["id"] for row in first[:300]]
    assert list({row["id"]: row for row in first + second}.values()) == exported(home, "--cursor", "other")
    assert news(home) == [] and len(exported(home, "--cursor", "store", "--restart")) == 302


def test_a_decision_is_sent_again_with_its_outcome_and_failure(auto):
    adapter = serve(auto)
    dispatch(adapter, LOOKUP)
    assert exported(auto, "--cursor", "store", "--only", "requests") == []
    (first,) = news(auto)
    adapter.send("dispatched", agent="a", run="r", outcome="failed")
    (second,) = news(auto)
    adapter.send("refused", agent="a", cause="429")
    (third,) = news(auto)
    assert (
        first["id"] == second["id"] == third["id"] and first["version"] < second["version"] < third["version"]
    )
    assert (first["outcome"], second["outcome"], third["failure"]) == (None, "failed", "refused")


def test_a_ledger_from_a_backup_is_sent_whole(home):
    add(home, response(1))
    news(home)
    with (
        closing(sqlite3.connect(home.data / "ledger.db")) as ledger,
        closing(sqlite3.connect(":memory:")) as copy,
    ):
        ledger.backup(copy)
        add(home, response(2), response(3))
        news(home)
        copy.backup(ledger)
    shutil.rmtree(home.path / ".claude")
    assert len(news(home)) == 1


def test_output_replaces_a_file_through_a_link(home):
    add(home, response(1))
    real = home.project / "a b.csv"
    real.write_text("old")
    (home.project / "link.csv").symlink_to(real)
    assert home.report("export", "-o", "new.jsonl")["requests"] == 1
    home.ok("export", "-o", "link.csv")
    assert real.read_text() == home.ok("export", "--csv")
    assert (home.project / "new.jsonl").stat().st_mode & 0o777 == 0o600


def test_appending_to_csv_as_an_editor_saved_it(home):
    file = home.project / "spend.csv"
    add(home, response(1))
    home.ok("export", "--append", file)
    file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n").rstrip())
    add(home, response(2))
    home.ok("export", "--append", "spend.csv")
    assert file.read_text("utf-8-sig") == home.ok("export", "--csv")
    assert "does not hold JSON lines" in home.error("export", "--append", file, "--json")
    file.unlink()
    add(home, response(3))
    home.ok("export", "--append", file)
    assert len(list(csv.DictReader(io.StringIO(file.read_text())))) == 1


def test_appending_to_csv_whose_heading_is_quoted(home):
    file = home.project / "spend.csv"
    names = home.ok("export", "--csv").strip().split(",")
    file.write_text(",".join(f'"{name}"' for name in names) + "\n")
    add(home, response(1))
    home.ok("export", "--append", file)
    assert [row["type"] for row in csv.DictReader(file.read_text().splitlines())] == ["request"]


def test_appending_spares_a_json_document_but_not_blank_lines(home):
    add(home, response(1))
    file = home.root / "out.json"
    file.write_text('{\n  "name": "app"\n}\n')
    assert "does not hold JSON lines" in home.error("export", "--append", file)
    assert file.read_text() == '{\n  "name": "app"\n}\n'
    file.write_text("\r\n")
    assert home.report("export", "--append", file)["requests"] == 1


def append_until_killed(home, file, size):
    """The system kills a process at the byte where a file would outgrow its limit."""
    killed = subprocess.run(
        [FAREBOX, "export", "--append", file],
        env=home.env,
        cwd=home.root,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)),
    )
    assert killed.returncode < 0 and file.stat().st_size == size


@pytest.mark.parametrize("name", ["spend.jsonl", "spend.csv"])
def test_appending_survives_kills(home, name):
    add(home, *(response(id) for id in range(25_000)))
    whole = home.ok("export", *["--csv"] * name.endswith("csv")).encode()
    file = home.project / name
    for size in (len(whole) * 4 // 5, len(whole) * 9 // 10, len(whole) - 1):
        append_until_killed(home, file, size)
    home.ok("export", "--append", file)
    assert file.read_bytes() == whole


def test_a_batch_that_was_whole_at_the_kill_is_not_doubled(home):
    add(home, *(response(id) for id in range(20_000)))
    whole = home.ok("export").encode()
    file = home.project / "spend.jsonl"
    append_until_killed(home, file, len(whole) - 1)
    with file.open("ab") as end:
        end.write(b"\n")
    assert home.report("export", "--append", file)["requests"] == 0 and file.read_bytes() == whole


def test_exports_at_once_do_not_interleave(home):
    add(home, *(response(id) for id in range(20_000)))
    file = home.project / "spend.jsonl"
    command = [FAREBOX, "export", "--append", file]
    children = [subprocess.Popen(command, env=home.env, stdout=subprocess.DEVNULL) for _ in range(3)]
    assert [child.wait() for child in children] == [0, 0, 0]
    assert file.read_bytes() == home.ok("export").encode()


def test_a_damaged_cursor_is_named(home):
    add(home, response(1))
    news(home)
    next(home.data.glob("export/*.json")).write_text("{}")
    assert "is damaged (--restart" in home.error("export", "--cursor", "store")
    assert len(exported(home, "--cursor", "store", "--restart")) == 1


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["--only", "all"], "requests or decisions"),
        (["-o", "a", "--append", "b"], "choose one"),
        (["-o", "a", "--cursor", "b"], "not for files"),
        (["--append", "."], "not a regular file"),
        (["-o", "missing/a"], "No such file"),
        (["--send"], "config export.url"),
        (["--otlp", "localhost"], "http or https"),
        (["--retry", "3"], "is for --otlp"),
    ],
)
def test_bad_options(home, args, cause):
    assert cause in home.error("export", *args)
