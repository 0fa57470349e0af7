"""The next move, and the ways to step away."""

import pytest
from support.coaching import COMMIT, CORRECTIONS, OPUS, Clock, Talk, bash, todos, usage, write

WINDOW = {"context": {"breakdown": {"autoCompactThreshold": 200_000}}}


@pytest.fixture
def clock(home):
    return Clock(home)


@pytest.fixture
def talk(home, clock):
    talk = Talk(home, facts=WINDOW)
    talk.turn(15_000)
    return talk


def task(id, status=None):
    if status:
        return "TaskUpdate", {"taskId": id, "status": status}, {"success": True}
    return "TaskCreate", {"subject": "a step"}, {"task": {"id": id}}


@pytest.mark.parametrize(
    ("tokens", "calls", "move"),
    [
        (49_999, [COMMIT], None),
        (50_000, [COMMIT], "clear"),
        (60_000, [bash("cd app && git -C . commit -qm x", "")], "clear"),
        (60_000, [bash("gh pr create --fill", "https://example.com/pull/1")], "clear"),
        (60_000, [bash("git commit -m x | tail", "nothing to commit, working tree clean")], None),
        (
            60_000,
            [bash("git commit --dry-run"), bash("echo git commit"), bash("git log --grep commit")],
            None,
        ),
        (60_000, [todos("pending", "in_progress"), COMMIT], "handoff"),
        (60_000, [todos("pending", "completed"), COMMIT], "clear"),
        (60_000, [task("1"), task("11"), task("1", "in_progress"), COMMIT], "handoff"),
        (60_000, [task("1"), task("11"), task("1", "completed"), COMMIT], "clear"),
        (30_000, [write("/p/PLAN.md")], "clear"),
        (30_000, [write("/p/specs/login/design.md")], "clear"),
        (30_000, [("ExitPlanMode", {}, {"filePath": "/h/.claude/plans/fox.md"})], "clear"),
        (30_000, [write("/p/SPEC.md"), write("/p/a.c", "Edit")], None),
        (30_000, [write("/p/PLAN.md", "Edit"), write("/p/plans/a.c"), write("/p/README.md")], None),
        (119_999, [], None),
        (120_000, [], "compact"),
        (170_000, [todos("pending", "pending")], "handoff"),
    ],
)
def test_the_move_after_a_turn(talk, tokens, calls, move):
    talk.turn(tokens, *calls)
    assert talk.next_move() == move


@pytest.mark.parametrize(("tokens", "move"), [(67_999, None), (68_000, "compact")])
def test_a_context_that_is_mostly_tools_is_compacted_only_when_nearly_full(home, tokens, move):
    talk = Talk(home, facts={"context": {"breakdown": {"autoCompactThreshold": 80_000}}})
    talk.turn(40_000)
    talk.turn(tokens)
    assert talk.next_move() == move


def test_a_commit_counts_until_the_next_prompt_and_only_in_its_conversation(home, talk):
    other = Talk(home, session="other")
    other.turn(60_000)
    talk.turn(60_000, COMMIT)
    spans = talk.send("command", text="band", columns=55)["lines"][2]
    [button] = [span for span in spans if span["text"] == "next /clear"]
    assert (button["run"], button["tone"], other.next_move()) == ("context", "accent", None)
    home.ok("config", "next_move", "off")
    assert talk.next_move() is None
    home.ok("config", "next_move", "on")
    talk.turn(61_000)
    assert talk.next_move() is None


@pytest.mark.parametrize(("tokens", "move"), [(19_999, None), (20_000, "clear")])
def test_two_corrections_in_a_row(talk, tokens, move):
    talk.turn(tokens, text=CORRECTIONS[0])
    assert talk.next_move() is None
    talk.turn(tokens, text=CORRECTIONS[1])
    assert talk.next_move() == move
    talk.turn(tokens, text="thanks, now add a changelog entry")
    assert talk.next_move() is None


def test_a_cold_or_full_context_is_left_to_a_preset_that_compacts(home, clock, talk):
    talk.turn(180_000)
    for advice in ("compact", "clear"):
        home.ok("preset", "auto")
        assert talk.next_move() is None
        home.ok("preset", "inherit")
        assert talk.next_move() == advice
        clock.pass_minutes(61)


def prices(report):
    return {way["way"]: (round(way["now_usd"], 3), round(way["return_usd"], 3)) for way in report["ways"]}


def test_the_ways_to_step_away(home, clock, talk):
    talk.turn(200_000)
    assert prices(talk.report("away")) == {
        "handoff": (0.07, 0.132),
        "compact": (0.12, 0.152),
        "summary": (0, 1.032),
        "keep_warm": (0.04, 0.04),
        "leave": (0, 1.6),
    }
    home.ok("config", "ttl", "5")
    assert prices(talk.report("away"))["keep_warm"] == (0.48, 0.04)
    home.ok("config", "ttl", "auto")
    home.ok("preset", "auto")
    ways = prices(talk.report("away"))
    assert ways["compact"] == ways["leave"] == (0, 0.32)
    clock.pass_minutes(61)
    assert list(prices(talk.report("away"))) == ["clear", "compact", "leave"]
    assert "/clear costs nothing" in talk.adapter.route("away")["text"]


def test_away_in_a_terminal_is_about_the_latest_conversation(home):
    assert "no conversation" in home.error("away")
    folder = home.path / ".claude/projects" / "".join(c if c.isalnum() else "-" for c in str(home.project))
    folder.mkdir(parents=True)
    home.add_response(model=OPUS, minutes_ago=18, usage=usage(300_000), path=folder / "s.jsonl")
    assert prices(home.report("away"))["leave"] == (0, 2.4)
    assert "300k tokens on opus-5-5, warm for 42 min more." in home.ok("away")
