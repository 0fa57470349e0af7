"""A subagent's model, in a host that offers models."""

import json

import pytest
from support.judge_server import JudgeServer
from support.offers import ACME, LARGE, MIDDLE, SMALL, dispatch, offer, serve
from support.prompts import HARD, STANDARD, TINY, UNREADABLE

SQL = "lab/quill-1"
OFFERED = [*ACME, offer(SQL, 8)]
ABOUT_SQL = {SQL: {"about": "SQL queries, database schemas and migrations"}}
QUERY = "Write a Postgres migration that adds an index on orders.created_at, and update the SQL query."
STYLING = "Tweak the CSS of the pricing cards: more padding, rounded corners and a softer shadow."
SECRET = "Run the deploy script with the token ghp_" + "a1B2c3D4e5" * 4


def last(home):
    return home.report("status", "--audit")["decisions"][0]


@pytest.fixture
def judge():
    server = JudgeServer()
    yield server
    server.close()


def judged_by(judge):
    return {"judge": {"name": "laya", "timeout_ms": 4000}, "judges": {"laya": {"url": judge.url}}}


@pytest.mark.parametrize(("brief", "model"), [(TINY, SMALL), (STANDARD, MIDDLE), (HARD, None)])
def test_without_notes_a_brief_gets_the_tier_that_it_does_in_claude_code(home, brief, model):
    assert dispatch(serve(home), brief).get("model") == model
    home.serve().spawn(brief)
    claude, pi = home.report("status", "--audit")["decisions"]
    assert (pi["tier"], pi["effort"], pi["task"]) == (claude["tier"], claude["effort"], claude["task"])


def test_the_subagents_preset_leaves_the_conversation_alone(home):
    pi = serve(home, preset="subagents")
    assert pi.ask(TINY) == (None, None)
    assert pi.spawn(TINY) == (SMALL, "low")


def test_ordinary_work_prefers_a_light_model_and_hard_work_does_not(home):
    pi = serve(home, models={SMALL: {"about": "Fast and cheap"}})
    assert dispatch(pi, STANDARD)["model"] == SMALL and last(home)["reason"] == "ordinary"
    assert "model" not in dispatch(pi, HARD, agent="b")
    assert dispatch(serve(home, [ACME[0], ACME[2]], session="t"), STANDARD)["model"] == SMALL


def test_light_work_that_keeps_failing_moves_up(home):
    pi = serve(home, models={SMALL: {"about": "Fast and cheap"}})
    assert pi.spawn(STANDARD, agent="a")[0] == SMALL
    pi.answered(SMALL, agent="a")
    answers = [pi.step(step, agent="a", turn="a", tools_failed=True) for step in (1, 2, 3)]
    assert [answer["model"] for answer in answers] == [SMALL, SMALL, MIDDLE]


def test_descriptions_grade_models_that_have_no_price(home):
    about = {"ant": {"about": "Lightweight, not strong"}, "p/cow": {"about": "The strongest"}}
    pi = serve(home, [offer("p/ant"), offer("p/bee"), offer("p/cow")], "p/bee", models=about)
    assert [pi.spawn(brief)[0] for brief in (TINY, HARD)] == ["p/ant", "p/cow"]


def test_a_description_that_fits_wins_at_once_or_at_the_first_step(home):
    pi = serve(home, OFFERED, models=ABOUT_SQL)
    assert dispatch(pi, QUERY)["model"] == SQL and last(home)["reason"] == "described"
    assert [pi.spawn(brief)[0] for brief in (QUERY, STANDARD)] == [SQL, MIDDLE]


@pytest.mark.parametrize(
    ("instructions", "model"),
    [
        ("Use lab/quill-1 for SQL and database migrations.", SQL),
        ("Use acme-2-mini for docs and changelogs, and lab/quill-1 for SQL and database migrations.", SQL),
        ("For SQL and database migrations, use lab/quill-1, and for docs, acme-2-mini.", SQL),
        ("Be thrifty.\r\nAlways use lab/quill-1.", SQL),
        ("Never use acme-2-medium for SQL or database migrations.", None),
        ("Use lab/quill-1 for translations.", MIDDLE),
        ("Use lab/quill-1.5 for SQL and database migrations.", MIDDLE),
    ],
)
def test_instructions(home, instructions, model):
    assert (
        dispatch(serve(home, OFFERED, subagents={"instructions": instructions}), QUERY).get("model") == model
    )


def test_notes_give_way_to_the_ceiling_a_ban_and_a_named_model(home):
    assert dispatch(serve(home, OFFERED, SMALL, models=ABOUT_SQL), QUERY).get("model") is None
    banned = {SQL: ABOUT_SQL[SQL] | {"allowed": False}}
    assert dispatch(serve(home, OFFERED, session="t", models=banned), QUERY)["model"] == MIDDLE
    pi = serve(home, OFFERED, session="u", models=ABOUT_SQL, subagents={"on_doubt": "block"})
    assert {"model", "deny"}.isdisjoint(dispatch(pi, SECRET, called_model=MIDDLE, model=MIDDLE))


def test_styling_uses_the_main_model_at_low_effort(home):
    answer = dispatch(serve(home), STYLING)
    assert (answer.get("model"), answer["effort"], last(home)["reason"]) == (None, "low", "styling")


@pytest.mark.parametrize(
    ("brief", "cause"),
    [(UNREADABLE, "low_confidence"), (SECRET, "sensitive"), ("list the files " * 5000, "oversized")],
    ids=["unreadable", "secret", "long"],
)
def test_doubt(home, brief, cause):
    def outcome(session, **settings):
        answer = dispatch(serve(home, session=session, **settings), brief)
        assert last(home)["fallback"] == cause
        return answer.get("model"), "deny" in answer, last(home)["reason"]

    assert outcome("1") == (None, False, "unsure")
    assert outcome("2", subagents={"fallback": MIDDLE}) == (MIDDLE, False, "fallback")
    banned = {MIDDLE: {"allowed": False}}
    assert outcome("3", subagents={"fallback": MIDDLE}, models=banned) == (None, False, "unsure")
    assert outcome("4", subagents={"fallback": MIDDLE, "on_doubt": "block"}) == (None, True, "blocked")
    assert outcome("5", subagents={"on_doubt": "block"}, preset="inherit") == (None, False, "unsure")


def test_the_second_opinion_chooses_when_the_built_in_judge_is_unsure(home):
    pi = serve(home, OFFERED, models=ABOUT_SQL)
    (request,) = dispatch(pi, UNREADABLE, can_ask=True)["ask"]
    assert request["model"] == SMALL and ABOUT_SQL[SQL]["about"] in request["system"]
    results = [{"text": json.dumps({"model": {SQL: 0.9, SMALL: 0.1}})}]
    assert dispatch(pi, UNREADABLE, can_ask=True, results=results)["model"] == SQL
    assert len(home.rows("decisions")) == 1


def test_an_outside_judge_gets_one_choice_question(home, judge):
    judge.odds = {SMALL: 0.05, MIDDLE: 0.05, LARGE: 0.1, SQL: 0.8}
    pi = serve(home, OFFERED, models=ABOUT_SQL, subagents={"instructions": "Be thrifty."}, **judged_by(judge))
    assert dispatch(pi, STANDARD)["model"] == SQL
    (request,) = judge.requests
    (question,) = request["body"]["questions"].values()
    assert request["body"]["state"] == {"message": STANDARD}
    assert '"worker"' in question["instructions"] and question["instructions"].endswith("Be thrifty.")
    assert (
        set(question["criteria"]) == set(judge.odds) and question["criteria"][SQL] == ABOUT_SQL[SQL]["about"]
    )
    assert {each["model"]: each["probability"] for each in last(home)["candidates"]} == judge.odds


@pytest.mark.parametrize(
    ("brief", "fault", "cause", "requests"),
    [
        (TINY, (500, "oops"), "failure", 1),
        (TINY, None, "low_confidence", 1),
        (SECRET, None, "sensitive", 0),
        ("list the files " * 500, None, "oversized", 0),
    ],
    ids=["failed", "even", "secret", "long"],
)
def test_an_outside_judge_in_doubt(home, judge, brief, fault, cause, requests):
    judge.odds, judge.fault = {SMALL: 0.4, MIDDLE: 0.2, LARGE: 0.2, SQL: 0.2}, fault
    pi = serve(home, OFFERED, models=ABOUT_SQL, subagents={"fallback": MIDDLE}, **judged_by(judge))
    assert dispatch(pi, brief)["model"] == MIDDLE
    entry = last(home)
    assert (entry["fallback"], len(judge.requests)) == (cause, requests)
    assert ("500" in (entry["failure"] or "")) == bool(fault)


def test_only_listed_agents_are_acted_for_and_all_are_accounted(home):
    pi = serve(home, hosts={"pi": {"agents": ["build", "scout"]}})
    assert pi.ask(TINY) == (None, None)
    pi.answered(LARGE, routed=False)
    assert [pi.spawn(TINY, type=name)[0] for name in ("scout", "worker")] == [SMALL, None]
    other = home.serve(host="pi", session="t", own_model=LARGE, models=ACME)
    other.send("prompt", text=TINY, type="build")
    assert other.step()["model"] == SMALL
    assert len(home.rows("requests")) == 1
