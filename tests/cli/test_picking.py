"""`decide skill` and `decide tools`."""

import json

import pytest
from support.scratch import ROOT

SKILLS = {
    "steady-tests": "Stabilise tests that fail intermittently.",
    "slides": "Create and edit PowerPoint presentations.",
    "slow-queries": "Tune SQL queries with execution plans and indexes.",
    "threat-model": "Model the threats to a design with STRIDE.",
    "kiln": "Plan glaze firing schedules for a pottery kiln. Do not use for sourdough bread baking.",
}
FIRING = "work out a firing schedule for these glazed stoneware mugs"


def lines_of(entries):
    return "".join(json.dumps({"name": name, "description": about}) + "\n" for name, about in entries)


@pytest.fixture
def roster(tmp_path):
    path = tmp_path / "my skills.jsonl"
    path.write_text(lines_of(SKILLS.items()))
    return path


def decide(home, roster, *texts, question="skill"):
    stdin = "".join(json.dumps({"text": text}) + "\n" for text in texts)
    output = home.ok("decide", question, "--roster", roster, stdin=stdin)
    return [json.loads(line)[question] for line in output.splitlines()]


def test_a_paraphrase_gets_its_skill(home, roster):
    asked = {
        "the build goes red now and then, and is green again when I re-run it": "steady-tests",
        "I need a deck to show the board on Thursday": "slides",
        "looking up a customer's invoices takes Postgres half a minute": "slow-queries",
        FIRING: "kiln",
    }
    assert decide(home, roster, *asked) == list(asked.values())


def test_steps_near_misses_exclusions_and_noise_get_none(home, roster):
    texts = [
        "rename count to total in stats.py",
        "move threat-model.md to the docs folder",
        "thanks, the slides are fine",
        "plan a week of sourdough bread baking",
        "",
        "?!",
        "\ud800 \0",
        "x" * 1_000_000,
    ]
    assert decide(home, roster, *texts) == [None] * len(texts)


def test_a_skill_that_is_listed_twice_is_still_picked(home, roster):
    roster.write_text(lines_of(SKILLS.items()) * 2)
    assert decide(home, roster, FIRING) == ["kiln"]


def test_tools_come_likeliest_first_up_to_the_setting(home, roster):
    topics = map(json.loads, (ROOT / "model/picking/topics.jsonl").read_text().splitlines()[:30])
    roster.write_text(lines_of([*((t["name"], t["description"]) for t in topics), ("getTideTable", None)]))
    [tools] = decide(home, roster, "when is high tide in Dover?", question="tools")
    assert (tools[0], len(set(tools))) == ("getTideTable", 12)
    home.ok("config", "tools.most", "1")
    assert decide(home, roster, "when is high tide in Dover?", question="tools") == [["getTideTable"]]


def test_a_tool_that_is_listed_twice_takes_one_place(home, roster):
    roster.write_text(lines_of([*SKILLS.items()] * 3))
    assert sorted(decide(home, roster, FIRING, question="tools")[0]) == sorted(SKILLS)


def test_a_skill_that_is_asked_for_by_name_is_picked(home, roster):
    asked = ["use the slides skill", "Please run my `Slow Queries` skill on this", "ok, using kiln skill"]
    assert decide(home, roster, *asked) == ["slides", "slow-queries", "kiln"]
    others = ["don't use the kiln skill", "I told you not to use the kiln skill", "use the slow skill"]
    assert decide(home, roster, *others) == [None] * 3


def test_a_slash_command_gets_no_skill(home, roster):
    assert decide(home, roster, f"/loop {FIRING}", f"/tmp/mugs.csv: {FIRING}") == [None, "kiln"]


def test_an_empty_roster_gives_nothing(home, roster):
    roster.write_text("")
    assert decide(home, roster, FIRING) + decide(home, roster, FIRING, question="tools") == [None, []]


def test_a_roster_as_people_save_it(home, roster):
    roster.write_bytes(b"\xef\xbb\xbf" + roster.read_bytes().replace(b"\n", b"\r\n\r\n").rstrip())
    assert decide(home, roster, FIRING) == ["kiln"]


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ("{", "each line must be one JSON object"),
        ('[{"name": "a"}]', 'expected an object with a string "name"'),
        ('{"name": " "}', '"name" is empty'),
        ('{"name": "a", "description": 3}', '"description" must be a string'),
    ],
)
def test_a_bad_roster_is_named_by_line(home, roster, line, problem):
    roster.write_text(f'{{"name": "fine"}}\n{line}\n')
    error = home.error("decide", "skill", "--roster", roster)
    assert f"{roster}, line 2: " in error and problem in error


def test_the_roster_option_is_checked(home, roster):
    assert "needs --roster FILE" in home.error("decide", "tools")
    assert "only for the questions skill and tools" in home.error("decide", "bucket", "--roster", roster)
    assert "cannot read the roster gone" in home.error("decide", "skill", "--roster", "gone")


def test_entries_are_kept_one_by_one_and_a_damaged_cache_is_made_again(home, roster):
    decide(home, roster, FIRING)
    [cache] = home.data.rglob("roster-*")
    first = cache.stat()
    roster.write_text(lines_of(list(SKILLS.items())[:0:-1]))
    assert decide(home, roster, FIRING) == ["kiln"] and cache.stat().st_ino == first.st_ino
    roster.write_text(lines_of((SKILLS | {"kiln": "File quarterly tax returns."}).items()))
    assert decide(home, roster, FIRING) == [None]
    assert (cache.stat().st_size - 8) * 5 == (first.st_size - 8) * 6
    cache.write_bytes(cache.read_bytes()[:-9])
    roster.write_text(lines_of(SKILLS.items()))
    assert decide(home, roster, FIRING) == ["kiln"] and cache.stat().st_size == first.st_size


def test_an_outside_judge_settles_only_a_close_pick(home, roster, server):
    flags = ["--host", "claude", "--judge", "typesafe", "--url", server.url]
    home.ok("init", *flags, stdin="y\nmade-up-judge-key-1234\n")
    roster.write_text(lines_of([("deck-a", SKILLS["slides"]), ("deck-b", SKILLS["slides"])]))
    asked = "build a PowerPoint presentation about our quarter"
    server.odds = {"none": 0.1, "skill_1": 0.1, "skill_2": 0.8}
    chosen, step = decide(home, roster, asked, "run git status")
    [request] = server.requests
    assert step is None and f'"skill_2": "{chosen}: Create' in json.dumps(request["body"])
    server.odds = {"none": 0.3, "skill_1": 0.4, "skill_2": 0.3}
    assert decide(home, roster, asked) == [None]
    server.fault = (500, "down")
    answer = json.loads(home.ok("decide", "skill", "--roster", roster, stdin=json.dumps({"text": asked})))
    assert answer["skill"] is None and "500" in answer["error"]


def test_thresholds(home):
    entries = {"pdf": "Read, merge and fill in PDF files", "slides": "Make slide decks and presentations"}
    roster = home.root / "thresholds.jsonl"
    roster.write_text("".join(json.dumps({"name": k, "description": v}) + "\n" for k, v in entries.items()))

    def decide(question, text, **settings):
        home.write_config(json.dumps(settings))
        line = home.ok("decide", question, "--roster", roster, stdin=json.dumps({"text": text}))
        return json.loads(line)[question]

    work, step = "merge these three PDF files and fill in the form", "delete old.pdf"
    assert decide("skill", work) == "pdf"
    assert decide("skill", work, skills={"min_confidence": 1}) is None
    assert decide("skill", work, skills={"gate": 1}) is None
    assert decide("skill", step, skills={"min_confidence": 0.3}) is None
    assert decide("skill", step, skills={"min_confidence": 0.3, "veto": False}) == "pdf"
    assert decide("tools", work) == ["pdf", "slides"]
    assert decide("tools", work, tools={"min_probability": 0.2}) == ["pdf"]
    assert "from 0 to 1" in home.error("config", "skills.gate", "1.5")
