"""Handoffs: reading them, their status, and having them written."""

import json
import os
import re
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from support.handoffs import NOTE, Clock, folder, save, statuses
from support.prompts import OPUS, SONNET

SESSION = "ab12cd34-0000-4000-8000-000000000000"
FIRST, SECOND = "2026-10-11-1432-ab12cd34.md", "2026-10-11-1500-ab12cd34.md"
WARM = {"input_tokens": 0, "output_tokens": 1000, "cache_read_input_tokens": 140_000}
WRITTEN = [{"text": NOTE, "usage": WARM, "model": SONNET}]


@pytest.fixture
def clock(home):
    return Clock(home, home.env)


def content(home):
    [handoff] = home.report("handoffs")["handoffs"]
    return handoff["title"], handoff["goal"], [(step["owner"], step["text"]) for step in handoff["steps"]]


def screen(adapter, command, columns=80):
    lines = adapter.send("command", text=command, columns=columns)["lines"]
    controls = {span["text"]: span for line in reversed(lines) for span in line if "width" in span}
    return "\n".join("".join(span["text"] for span in line) for line in lines), controls


@pytest.mark.parametrize(
    "text",
    [
        NOTE,
        "\ufeff" + NOTE.replace("\n", "\r\n"),
        "---\ntitle: no\n---\n```\n# not this\n```\n" + NOTE,
        NOTE.replace("## Open steps", "## 2. OPEN STEPS (3):\n### First").replace("## Goal", "Goals\n---"),
    ],
    ids=["clean", "windows", "front-matter", "decorated"],
)
def test_a_handoff_is_read_as_people_save_it(home, text):
    save(home, "a note.md", text)
    assert content(home) == (
        "Retry failed uploads",
        "Uploads that time out are tried again, with backoff.",
        [("claude", "Add the jitter"), ("you", "Review the change"), (None, "Ship it (soon)")],
    )


def test_what_a_handoff_lacks_falls_back(home):
    save(home, "a.md", "Before.\n\n# Title\n\nAbout it.\n")
    assert content(home) == ("Title", "About it.", [])
    save(home, "a.md", "")
    assert content(home) == ("a.md", None, [])


def test_bad_files_spoil_only_themselves(home):
    save(home, "big.md", "x" * (4 * 1024 * 1024 + 1))
    save(home, "odd.md", b"# \x1b[2Jred \xff\n")
    save(home, "notes.txt")
    os.mkfifo(folder(home) / "pipe.md")
    (folder(home) / "link.md").symlink_to(save(home, "real.md", repository="other"))
    assert sorted(statuses(home)) == ["big.md", "link.md", "odd.md"]
    shown = home.ok("handoffs", COLUMNS="400")
    assert "larger than the limit of 4 MiB" in shown and "Retry failed" in shown and "\x1b" not in shown


def test_marks_close_and_reopen_without_touching_the_file(home):
    path = save(home, "a.md")
    before = path.stat()
    [listed] = home.report("handoffs")["handoffs"]
    assert home.ok("handoffs", "resume", listed["id"]) == f"resume from {path}\n"
    for action, name, status in [
        ("done", listed["id"], "done"),
        ("reopen", "a.md", "open"),
        ("not-relevant", "~/.claude/handoffs/project/a.md", "not_relevant"),
        ("reopen", str(path), "open"),
    ]:
        home.ok("handoffs", action, name)
        assert statuses(home) == {"a.md": status}
    assert (list(path.parent.iterdir()), path.stat().st_ctime_ns) == ([path], before.st_ctime_ns)
    assert 'there is no handoff "b.md"' in home.error("handoffs", "done", "b.md")
    save(home, "a.md", repository="other")
    assert "several handoffs" in home.error("handoffs", "done", "a.md")
    assert home.serve().route(f"handoffs done {listed['id']}", by_user=False)["failed"]


def test_marks_made_at_once_are_all_kept(home):
    names = [save(home, f"{number}.md").name for number in range(24)]
    home.data.mkdir(parents=True)
    (home.data / "handoffs.jsonl").write_text('{"handoff":12,"ma')
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda name: home.ok("handoffs", "done", name), names))
    assert statuses(home) == dict.fromkeys(names, "done")


def test_a_marker_closes_it_unless_it_was_reopened_later(home, clock):
    save(home, "a.md", hours_ago=3)
    save(home, "a.md.closed", "", hours_ago=2)
    assert statuses(home) == {"a.md": "done"}
    assert "Done: a .md.closed marker was left 2 h ago" in home.ok("handoffs", "--closed")
    home.ok("handoffs", "reopen", "a.md")
    assert statuses(home) == {"a.md": "open"}
    save(home, "a.md.closed", "", hours_ago=-0.01)
    assert statuses(home) == {"a.md": "done"}


def test_it_goes_stale_after_fourteen_days(home, clock):
    save(home, "a.md", hours_ago=14 * 24 - 1)
    assert statuses(home) == {"a.md": "open"}
    clock.set(3601)
    assert statuses(home) == {"a.md": "stale"}
    adapter = home.serve(can_draw=True)
    assert "Retry" not in screen(adapter, "handoffs")[0]
    assert {"Reopen", "Resume", "Done", "Not relevant"} < set(screen(adapter, "handoffs --closed")[1])
    home.ok("handoffs", "reopen", "a.md")
    assert statuses(home) == {"a.md": "open"}


def test_a_newer_one_from_the_same_conversation_supersedes(home):
    save(home, FIRST, hours_ago=3)
    save(home, SECOND, hours_ago=2)
    save(home, "2026-10-11-1600-99999999.md")
    assert list(statuses(home).values()) == ["open", "open", "superseded"]
    home.ok("handoffs", "reopen", FIRST)
    assert statuses(home)[FIRST] == "open"
    write = {"file_path": str(folder(home) / "by-a-skill.md"), "content": NOTE}
    home.hook("PreToolUse", session_id=SESSION, tool_name="Write", tool_input=write)
    save(home, "by-a-skill.md", hours_ago=-0.01)
    assert list(statuses(home).values()) == ["open", "open", "superseded", "superseded"]


@pytest.mark.parametrize(
    "prompt, status",
    [
        ("resume from {}/a b.md", "resumed"),
        ("Read `~/.claude/handoffs/project/a b.md`.", "resumed"),
        ("go on with @{}/a\\ b.md.", "resumed"),
        ("remove {}/a b.md.closed", "open"),
        ("see ~/.claude/handoffs/other/a b.md, or a b.md", "open"),
        ("<task-notification>{}/a b.md</task-notification>", "open"),
    ],
)
def test_a_prompt_that_names_its_path_resumes_it(home, prompt, status):
    save(home, "a b.md")
    home.hook("UserPromptSubmit", prompt=prompt.format(folder(home)))
    assert statuses(home) == {"a b.md": status}


def test_a_worktree_belongs_to_its_repository(home):
    git = [shutil.which("git"), "-C", home.project, "-c", "user.name=a", "-c", "user.email=a@example.com"]
    for command in (["init"], ["commit", "--allow-empty", "-m", "a"], ["worktree", "add", "../side"]):
        subprocess.run(git + command, env=home.env, check=True, capture_output=True)
    save(home, "a.md")
    save(home, "b.md", repository="other")
    assert statuses(home, cwd=home.root / "side") == {"a.md": "open"}
    assert "other: Retry failed uploads" in home.ok("handoffs", "--all")


def test_the_band_counts_what_other_conversations_left_open(home):
    for name in (FIRST, "a.md", "b.md", "c.md"):
        save(home, name)
    save(home, "old.md", hours_ago=400)
    home.ok("handoffs", "done", "c.md")
    adapter = home.serve(session=SESSION)
    assert screen(adapter, "band", 55)[1]["Handoffs ●2"]["run"] == "handoffs"
    adapter.route("handoffs off")
    assert "Handoffs" not in screen(adapter, "band")[0]
    assert len(statuses(home)) == 5


def test_the_pane_has_pages_and_buttons(home):
    steps = "".join(f"- (you) step {number}\n" for number in range(8))
    paths = [save(home, f"{n}.md", f"# Note {n}\n## Open steps\n{steps}", hours_ago=n) for n in range(12)]
    adapter = home.serve(can_draw=True)
    text, controls = screen(adapter, "handoffs", 40)
    assert "step 5" in text and "step 6" not in text and "and 2 more steps" in text and "Note 10" not in text
    assert controls["Resume"]["fill"] == f"resume from {paths[0]}"
    assert adapter.route(controls["Not relevant"]["run"])["toast"] == "Marked not relevant"
    text, controls = screen(adapter, adapter.route(controls["Next"]["run"])["pane"]["view"])
    assert re.findall(r"Note \d+", text) == ["Note 11"] and "Show 1 closed or stale" in controls


def working(home, steps=2, **fields):
    """A conversation on Opus, whose 140,000 tokens are cached on Sonnet for five minutes."""
    adapter = home.serve(**{"session": SESSION, "can_ask": True, "attended": True} | fields)
    adapter.ask("carry on")
    adapter.answered(SONNET, 139_947, effort="low", routed=False)
    adapter.send("tool_done", tool="TodoWrite", input={"todos": [{"status": "pending"}] * steps})
    return adapter


def test_a_handoff_is_asked_of_the_model_that_holds_the_cache(home):
    adapter = working(home)
    [request] = adapter.route("handoff the  tests")["ask"]
    assert (request["continues"], request["model"], request["effort"]) == (True, "sonnet", "low")
    assert request["prompt"].startswith("Write a handoff") and request["prompt"].endswith(": the tests")
    for _ in range(2):
        text = adapter.send("command", text="handoff", by_user=True, results=WRITTEN)["text"]
    assert "sonnet-5-6, from the cache: $0.02" in text
    assert list(statuses(home).values()) == ["open", "superseded"]
    for path in folder(home).iterdir():
        assert re.fullmatch(r"\d{4}-\d\d-\d\d-\d{4}-ab12cd34(-2)?\.md", path.name)
        assert (path.read_text(), path.stat().st_mode & 0o777) == (NOTE, 0o600)
    own = [row["usd"] for row in home.rows("requests") if row["purpose"] == "handoff"]
    assert own == [pytest.approx(0.024)] * 2
    assert adapter.route("handoff", by_user=False)["failed"]


def test_an_older_host_pays_in_full_and_says_so(home):
    home.ok("handoffs", "auto", "on")
    adapter = working(home, host_version="2.1.286")
    assert "wake_ms" not in adapter.send("reply")
    assert "model" not in adapter.route("handoff")["ask"][0]
    results = [{"text": f"```markdown\n{NOTE}```", "usage": {"output_tokens": 1000}}]
    report = json.loads(adapter.send("command", text="handoff --json", by_user=True, results=results)["text"])
    assert (report["model"], report["usd"], report["estimated"]) == (OPUS, pytest.approx(0.72), True)
    assert content(home)[0] == "Retry failed uploads"


@pytest.mark.parametrize("result, says", [({"cause": "529"}, "failed (529)"), ({"text": " "}, "was empty")])
def test_a_failed_request_saves_nothing(home, result, says):
    answer = working(home).send("command", text="handoff", by_user=True, results=[result])
    assert answer["failed"] and says in answer["text"] and statuses(home) == {}


def test_hooks_alone_save_the_reply_to_the_plugins_command(home):
    home.hook("UserPromptSubmit", prompt="/farebox:handoff the tests")
    assert "Handoff saved: ~/.claude/" in home.hook("Stop", last_assistant_message=NOTE)["systemMessage"]
    home.hook("UserPromptSubmit", prompt="what does /farebox:handoff do?")
    assert home.hook("Stop", last_assistant_message="It saves a note.") is None
    assert [path.read_text() for path in folder(home).iterdir()] == [NOTE]


def test_an_auto_handoff_waits_for_the_last_minutes_and_goes_once_a_prompt(home, clock):
    home.ok("handoffs", "auto", "on")
    adapter = working(home)
    assert 170_000 < adapter.send("reply")["wake_ms"] <= 180_000
    clock.set(150)
    assert "ask" not in adapter.send("idle")
    clock.set(181)
    assert adapter.send("idle", busy=True) == {"wake_ms": 2000}
    assert adapter.send("idle")["ask"][0]["model"] == "sonnet"
    assert "($0.02 at API prices): ~/.claude/handoffs/" in adapter.send("idle", results=WRITTEN)["notice"]
    save(home, "other.md", hours_ago=2)
    assert list(screen(adapter, "band", 55)[1]) == ["Handoffs ●1", "next /clear", "Cost", "Routes"]
    clock.set(400)
    assert "ask" not in adapter.send("idle")
    assert json.loads(adapter.route("band --json")["text"])["cache_seconds_left"] > 60
    adapter.ask("go on")
    assert "ask" in adapter.send("idle")
    assert list(statuses(home).values()) == ["open", "open"]


@pytest.mark.parametrize(
    "commands, options, seconds",
    [
        (["handoffs auto off"], {}, 200),
        (["handoffs off"], {}, 200),
        (["off"], {}, 200),
        ([], {"steps": 1}, 200),
        ([], {"attended": False}, 200),
        ([], {}, 301),
    ],
)
def test_no_auto_handoff_unless_every_condition_holds(home, clock, commands, options, seconds):
    for command in ["handoffs auto on", *commands]:
        home.ok(*command.split())
    adapter = working(home, **options)
    clock.set(seconds)
    assert "ask" not in adapter.send("idle")
