"""Development tasks in real Chromium, and the outside judge's part in them. bench/browse.py runs them all."""

import json
import shutil

import pytest
from support import browse_tasks, sites

TASKS = {task["id"]: task for task in browse_tasks.read(sites.CASES / "tasks.jsonl")}
# Those that end with no long wait: one or more of each kind.
QUICK = """
python-docs-01 python-docs-03 shop-03 shop-04 shop-06 shop-07 shop-08 shop-09 shop-12 shop-13
shop-14 admin-02 admin-03 admin-04 admin-05 admin-10 wiki-01 wiki-03 wiki-04
booking-01 booking-05 booking-06 help-01 help-05 help-06 planner-01
planner-03 ferries-01 ferries-02 club-07 club-09 club-14 club-16 club-22 desk-02 desk-09 desk-11 desk-14
desk-17 bank-two-step-3 clinic-two-step-17 clinic-cart-20 clinic-cart-21 jobs-dialog-26 finding-25 finding-34
reworded-26 cicd-01 cicd-11 cicd-12 council-10 crm-03 gym-04 music-11 office-03 office-04 outlet-14 portal-17
widgets-17
"""


@pytest.mark.parametrize("name", QUICK.split())
def test_a_task_is_finished_or_refused(home, name):
    outcome = browse_tasks.attempt(home, TASKS[name])
    assert outcome.verdict == ("finished" if TASKS[name]["feasible"] else "refused"), outcome.result


def browse_with_judge(home, server, site, start, goal, answers):
    """Each answer is the words of an option to choose, or else text to write."""

    def answer():
        wanted = answers.pop(0) if answers else "blocked:"
        message = json.loads(server.requests[-1]["body"]["messages"][1]["content"])["message"]
        server.answer = next(
            (line[0] for line in message.splitlines() if line[1:].startswith(f") {wanted}")), wanted
        )

    server.before_reply = answer
    home.ok(
        "init",
        "--host",
        "claude",
        "--judge",
        "openai",
        "--url",
        server.url,
        "--model",
        "claude-haiku-4-5",
        stdin="y\nmade-up-key\n",
    )
    home.ok("config", "judge.timeout_ms", "4000")
    home.ok("config", "browser.program", shutil.which("chromium"))
    with sites.serve(sites.folder_of(site)) as served:
        ran = home.run("browse", goal, "--url", served.url + start, "--json", PATH="/usr/bin:/bin")
    return json.loads(ran.stdout), "\n".join(served.requests)


def test_the_judge_chooses_and_writes_what_the_goal_leaves_open(home, server):
    goal = "Send a complaint with name Li Wei and email li@example.com"
    result, requests = browse_with_judge(
        home, server, "desk", "/support.html", goal, ["type into [Message] (", "It is late."]
    )
    assert result["status"] == "done"
    assert "m=It is late." in requests
    assert result["usd"] == pytest.approx(0.0011)
    assert [row["purpose"] for row in home.rows("requests")] == ["judge:openai"] * 2


def test_the_judges_done_needs_evidence(home, server):
    result, _ = browse_with_judge(home, server, "club", "/news/r21.html", "Open the 2019 edition", ["done:"])
    assert result["status"] == "blocked"
    assert "the page does not show that" in result["reason"]


def test_a_password_reaches_only_the_site(home, server):
    goal = "Log in as morgan with password tulip-42, then frobnicate"
    result, requests = browse_with_judge(home, server, "admin", "/", goal, [])
    asked = json.dumps([request["body"] for request in server.requests])
    assert "pw=tulip-42" in requests
    assert "frobnicate" in asked
    assert "click [Delete" not in asked
    assert "tulip" not in asked + json.dumps(result)
    assert not any(b"tulip" in file.read_bytes() for file in home.path.rglob("*") if file.is_file())
