"""What is kept of each decision, and `status --audit`."""

import re

import pytest
from support.offers import LARGE, MIDDLE, SMALL, dispatch, serve
from support.prompts import TINY, UNREADABLE

LOOKUP = "List the files under src/api that import requests, and report their paths."


def runs(home):
    return [(row["agent"], row["run"], row["outcome"]) for row in home.rows("decisions")]


def test_acceptance_is_not_completion(home):
    pi = serve(home)
    dispatch(pi, LOOKUP)
    dispatch(pi, LOOKUP, agent="b")
    assert pi.send("dispatched", agent="a", run="r1", outcome="accepted") == {}
    assert runs(home) == [("a", "r1", "accepted"), ("b", None, None)]
    pi.send("dispatched", agent="a", outcome="finished")
    pi.send("dispatched", agent="a", run="r1", outcome="accepted")
    pi.send("dispatched", agent="b", run="r2", outcome="failed")
    assert runs(home) == [("a", "r1", "finished"), ("b", "r2", "failed")]


def test_a_run_may_be_told_before_its_decision(home):
    pi = serve(home)
    dispatch(pi, LOOKUP, at_once=False)
    pi.send("dispatched", agent="a", run="r1", outcome="accepted")
    pi.step(agent="a", model=LARGE)
    assert runs(home) == [("a", "r1", "accepted")]


def test_dispatched_needs_an_agent_and_an_outcome(home):
    pi = serve(home)
    assert pi.send("dispatched", outcome="failed") == {"error": 'dispatched needs "agent"'}
    assert "accepted, finished or failed" in pi.send("dispatched", agent="a", outcome="done")["error"]


def audit(home, *options):
    return home.report("status", "--audit", *options)


def test_an_entry_has_all_but_the_text(home):
    pi = serve(home)
    dispatch(pi, LOOKUP)
    pi.send("dispatched", agent="a", run="r\x1b[2J", outcome="accepted")
    pi.send("refused", agent="a", cause="429")
    (entry,) = audit(home)["decisions"]
    assert [each["model"] for each in entry["candidates"]] == [SMALL, MIDDLE, LARGE]
    assert (entry["model"], entry["reason"], entry["options"][0]["model"]) == (SMALL, "judged", SMALL)
    assert re.fullmatch("[0-9a-f]{16}", entry["task"]) and entry["failure"] == f"{SMALL} was refused (429)"
    assert sum(entry["probabilities"].values()) == pytest.approx(1)
    for screen in home.ok("status", "--audit"), pi.route("status --audit")["text"]:
        assert "accepted, with no result yet" in screen and "finished" not in screen and "\x1b" not in screen
    assert not any(b"import requests" in file.read_bytes() for file in home.data.rglob("*") if file.is_file())


def test_filters_and_pages(home):
    pi = serve(home)
    for text in (TINY, UNREADABLE, TINY):
        pi.spawn(text)
    home.serve(session="t").ask(TINY)

    def ids(*options):
        page = audit(home, *options)
        return [entry["id"] for entry in page["decisions"]], page["next_before"]

    assert ids() == ([4, 3, 2, 1], None)
    assert ids("--limit", "2") == ([4, 3], 3)
    assert ids("--limit", "2", "--before", "3") == ([2, 1], None)
    assert ids("--host", "claude") == ids("--session", "t") == ([4], None)
    assert ids("--reason", "unsure") == ids("--session", "s", "--reason", "unsure") == ([2], None)
    assert ids("--host", "pi", "--reason", "judged") == ([3, 1], None)
    assert "No decision" in home.ok("status", "--audit", "--session", "none")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--audit --limit 0", "from 1 to 10000"),
        ("--audit --before x", "whole number"),
        ("--audit --host emacs", "unknown host"),
        ("--audit --reason whim", "judged"),
        ("--host pi", "goes with --audit"),
    ],
)
def test_bad_options(home, options, message):
    assert message in home.error("status", *options.split())
