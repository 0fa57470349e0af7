"""Reading Claude Code's history into the ledger: exact, incremental and lasting."""

import json
import os
import random
import shutil
import sqlite3
import subprocess
from collections import Counter, defaultdict
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import pytest
from support.claude_history import COUNTS, History, response, write_lines
from support.scratch import FAREBOX


@pytest.fixture
def file(home):
    return home.path / ".claude/projects/-home-user-app/s.jsonl"


def imported(home, **env):
    assert home.run("cost", **env).returncode == 0
    return home.rows("requests")


def outputs(home):
    return sorted(row["output"] for row in imported(home))


def totals(rows):
    sums = defaultdict(Counter)
    for row in rows:
        day = datetime.fromtimestamp(row["at"] / 1000, UTC).date().isoformat()
        sums[day, row["model"]].update({name: row[name] for name in COUNTS})
    return sums


def generated(home, sessions, seed=1):
    history = History(home.path / ".claude", seed)
    for _ in range(sessions):
        history.write_session()
    return history


@pytest.mark.parametrize("seed", range(3))
def test_exact_totals_by_day_and_model_that_outlive_the_transcripts(home, seed):
    history = generated(home, 30, seed)
    assert totals(imported(home)) == history.truth
    for _ in range(10):
        history.write_session()
    assert totals(imported(home)) == history.truth
    shutil.rmtree(history.folder)
    assert totals(imported(home)) == history.truth


def escape_every_letter(line):
    def spell(value):
        if isinstance(value, str):
            return '"' + "".join(f"\\u{ord(letter):04x}" for letter in value) + '"'
        if isinstance(value, dict):
            return "{" + ",".join(f"{spell(key)}:{spell(item)}" for key, item in value.items()) + "}"
        if isinstance(value, list):
            return "[" + ",".join(map(spell, value)) + "]"
        return f"{value:.9e}" if type(value) is int else json.dumps(value)

    return spell(line)


@pytest.mark.parametrize(
    "encode",
    [
        escape_every_letter,
        lambda line: json.dumps(line, sort_keys=True, separators=(" ,\t", " : ")),
        lambda line: "  " + json.dumps(line) + " \r\n\r",
        lambda line: '{"message": {"usage": {"input_tokens": 9, "speed": "fast"}}, ' + json.dumps(line)[1:],
    ],
)
def test_any_valid_spelling_is_the_same_response(home, file, encode):
    lines = [response(1, agentId="a", cwd="/app"), response(2, hour=True)]
    write_lines(file, lines, encode=encode)
    file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().rstrip())
    spelled = imported(home)
    write_lines(file.with_name("plain.jsonl"), lines)
    assert imported(home) == spelled
    assert [(row["input"], row["write_5m"], row["write_1h"], row["fast"]) for row in spelled] == [
        (3, 1000, 0, 0),
        (3, 0, 1000, 0),
    ]


def test_lines_are_valid_exactly_when_python_says_so(home, file):
    chance, lines, valid = random.Random(1), [], 0
    pieces = ["a" * 13, "b" * 61, "\\\\", "\\n", '\\"', "\\u00e9", "\\/", "\\t", "é"] * 6 + [
        "\\",
        '"',
        "\t",
        "\\x",
        "\\u12",
    ]
    for id in range(4000):
        text = "".join(chance.choices(pieces, k=chance.randrange(24)))
        lines.append(
            json.dumps(response(id, padding="X")).replace('"X"', f'"{text}", "more": "{"c" * (id % 80)}"')
        )
        try:
            valid += bool(json.loads(lines[-1]))
        except ValueError:
            continue
    write_lines(file, lines, encode=str)
    assert 1000 < valid < 3000
    assert f"skipped {4000 - valid} damaged lines, the first in {file}" in home.run("cost").stderr
    assert len(home.rows("requests")) == valid


def test_an_unfinished_last_line_is_read_next_time(home, file):
    second = json.dumps(response(2, output=7)) + "\n"
    write_lines(file, [response(1)])
    for part, expected in ((second[:-20], [50]), (second[-20:], [7, 50])):
        with open(file, "a") as transcript:
            transcript.write(part)
        assert home.run("cost").stderr == ""
        assert outputs(home) == expected


def test_a_response_that_grows_between_runs_takes_its_largest_counts(home, file):
    for output, expected in ((3, 3), (200, 200), (0, 200)):
        write_lines(file, [response(1, output=output, write=1000 * bool(output))], "a")
        assert outputs(home) == [expected]
    assert home.rows("requests")[0]["usd"] == pytest.approx((3 * 5 + 200 * 25 + 1000 * 6.25) / 1e6)


def test_only_what_is_new_is_read(home, file):
    write_lines(file, [response(1)])
    imported(home)
    with closing(sqlite3.connect(home.data / "ledger.db")) as ledger, ledger:
        ledger.execute("DELETE FROM requests")
    assert outputs(home) == []
    write_lines(file, [response(2, output=7)], "a")
    assert outputs(home) == [7]


@pytest.mark.parametrize("ids", [[3], [3, 4], [3, 4, 5], [1, 3, 2]])
def test_a_rewritten_file_is_noticed(home, file, ids):
    write_lines(file, [response(1), response(2)])
    imported(home)
    times = file.stat()
    write_lines(file, [response(id) for id in ids])
    os.utime(file, ns=(times.st_atime_ns, times.st_mtime_ns))
    assert len(imported(home)) == len({1, 2, *ids})


def test_one_large_file_is_shared_among_threads_without_losing_a_line(home, file):
    chance = random.Random(1)
    lengths = [chance.randrange(20_000) for _ in range(2000)]
    lengths[700] = 18 << 20
    write_lines(file, [response(id, padding="x" * length) for id, length in enumerate(lengths)])
    assert home.run("cost").stderr.count("damaged") == 0
    assert len(home.rows("requests")) == 2000
    write_lines(file, [response("more")], "a")
    assert len(imported(home)) == 2001


def test_an_interrupted_import_resumes_without_loss_or_doubling(home):
    history = generated(home, 400)
    for delay in (0.005, 0.01, 0.02, 0.03, 0.045, 0.06):
        with subprocess.Popen([FAREBOX, "cost"], env=home.env, stdout=subprocess.DEVNULL) as child:
            try:
                child.wait(delay)
            except subprocess.TimeoutExpired:
                child.kill()
    together = [
        subprocess.Popen([FAREBOX, "cost"], env=home.env, stdout=subprocess.DEVNULL) for _ in range(3)
    ]
    assert [child.wait() for child in together] == [0] * 3
    assert totals(home.rows("requests")) == history.truth


@pytest.mark.parametrize("live_first", [True, False])
def test_a_response_seen_both_live_and_in_a_file_counts_once(home, file, live_first):
    lines = [response(id, datetime.now().timestamp(), write=9000) for id in range(2)]
    write_lines(file, [*lines, lines[0] | {"sessionId": "another", "requestId": "same counts"}])
    if not live_first:
        imported(home)
    adapter = home.serve()
    for _ in range(2):
        adapter.answered("claude-opus-5", routed=False)
    adapter.close()
    assert len(imported(home)) == 3
    assert home.report("status")["requests"] == 2


def test_overlapping_side_calls_get_their_own_models(home, file):
    def call(uuid, parent=None, **attachment):
        return {
            "type": "attachment",
            "uuid": uuid,
            "parentUuid": parent,
            "sessionId": "s",
            "attachment": attachment,
        }

    def came(id, output):
        return {"requestId": id, "usage": {"input_tokens": 1, "output_tokens": output}}

    calls = file.with_suffix("") / "subagents/model-calls/calls.jsonl.record"
    write_lines(
        calls, [call("a", sent={"model": "opus"}), call("b", sent={"model": "haiku"}), call("a2", "a")]
    )
    imported(home)
    write_lines(calls, [call("a3", "a2", came=came("r1", 1)), call("b2", "b", came=came("r2", 2))], "a")
    assert [(row["model"], row["output"]) for row in imported(home)] == [("opus", 1), ("haiku", 2)]


def test_the_hosts_variable_names_one_folder_or_several(home, file):
    write_lines(file, [response(0)])
    for id in (1, 2):
        write_lines(home.root / f"config{id}/projects/p/s.jsonl", [response(id, output=id)])
    assert [row["output"] for row in imported(home, CLAUDE_CONFIG_DIR="../config1")] == [1]
    assert len(imported(home, CLAUDE_CONFIG_DIR=f"{home.root}/config1, {home.root}/config2")) == 2


def test_a_line_past_the_limit_is_skipped_aloud(home, file):
    write_lines(file, [response(1)])
    with open(file, "r+b") as transcript:
        transcript.truncate(260 << 20)
    write_lines(file, ["", response(2)], "a")
    assert "skipped 1 damaged line" in home.run("cost").stderr
    assert len(home.rows("requests")) == 2


@pytest.mark.parametrize("count", ["50", -1, 10**18, [50]])
def test_an_impossible_count_is_a_damaged_line(home, count):
    write_lines(home.path / ".claude/projects/p/s.jsonl", [response(1), response(2, output=count)])
    assert "skipped 1 damaged line" in home.run("cost").stderr
    assert len(home.rows("requests")) == 1


@pytest.mark.data
@pytest.mark.skipif("FAREBOX_DATA" not in os.environ, reason="FAREBOX_DATA is not set")
def test_real_transcripts_agree_with_their_manifest(home):
    """The manifest leaves out only the responses inside `progress` lines, so those are taken away."""
    folder = Path(os.environ["FAREBOX_DATA"]) / "transcripts"
    expected = defaultdict(Counter)
    for entry in map(json.loads, (folder / "manifest.jsonl").read_text().splitlines()):
        if entry["agent"] != "claude-code":
            continue
        for name in [entry["file"], *entry["subagent_files"]]:
            lines = map(json.loads, (folder / name).read_bytes().splitlines())
            write_lines(
                home.path / ".claude/projects" / name, [line for line in lines if line["type"] != "progress"]
            )
        for model, usage in entry["usage_by_model"].items():
            expected[model].update(usage)
    found = defaultdict(Counter)
    for row in imported(home):
        found[row["model"]].update(
            input_tokens=row["input"],
            output_tokens=row["output"],
            cache_read_input_tokens=row["cache_read"],
            cache_creation_input_tokens=row["write_5m"] + row["write_1h"],
            requests=1,
        )
    assert found == expected
