"""The optional JSONL log of responses."""

import json
from concurrent.futures import ThreadPoolExecutor

from support.offers import SMALL, serve
from support.prompts import TINY


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def test_it_is_off_unless_asked_for(home):
    serve(home).answered(SMALL)
    assert not (home.data / "usage.jsonl").exists()


def test_a_line_for_each_response(home):
    pi = serve(home, usage_log={"enabled": True})
    pi.ask(TINY)
    pi.answered(SMALL, usd=0.25)
    log = home.data / "usage.jsonl"
    (line,) = lines(log)
    assert (line["model"], line["output"], line["cache_write"], line["usd"]) == (SMALL, 50, 9000, 0.25)
    assert log.stat().st_mode & 0o777 == 0o600 and TINY not in log.read_text()
    home.ok("stats", "clear", "--yes")
    assert not log.exists()


def test_it_keeps_the_latest_conversations_and_lines_that_are_not_its_own(home):
    log = home.path / "my log.jsonl"
    log.write_text('{"session": "mine"}')
    for session in "abca":
        serve(
            home, session=session, usage_log={"enabled": True, "file": "~/my log.jsonl", "retain": 2}
        ).answered(SMALL)
        kept = [line["session"] for line in lines(log)]
    assert kept == ["mine", "b", "c", "a"] and log.stat().st_mode & 0o777 == 0o600


def test_several_writers_lose_nothing(home):
    log = home.data / "usage.jsonl"
    for session in "wxyz":
        serve(home, session=session, usage_log={"enabled": True, "retain": 4}).answered(SMALL)
    writers = [serve(home, session=session, usage_log={"enabled": True, "retain": 4}) for session in "abcd"]
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda pi: [pi.answered(SMALL) for _ in range(20)], writers))
    assert sorted(line["session"] for line in lines(log)) == sorted("abcd" * 20)


def test_a_log_that_cannot_be_written_is_reported(home):
    assert serve(home, usage_log={"enabled": True, "file": str(home.project)}).answered(SMALL) == {}
    assert home.failures()["usage_log"]["count"] == 1 and len(home.rows("requests")) == 1
    assert "starts with / or ~/" in home.error("config", "usage_log.file", "here.jsonl")
