"""What is kept of each decision, and `status --audit`."""

from support.offers import LARGE, dispatch, serve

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
