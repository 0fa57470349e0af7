"""`farebox decide brief`: a brief's tier, and what it lacks."""

import json

import pytest
from support.prompts import HARD, OPUS, STANDARD, UNREADABLE

PARTS = {
    "paths": "Work in src/export/.",
    "acceptance": "An empty cart must give a file with only the header.",
    "verification": "Run `npm test` afterwards.",
    "commit_policy": "Do not commit.",
}
TASK = "Fix the cart export."


def decide(home, prompt, description="Fix cart export", kind="general-purpose"):
    line = json.dumps({"description": description, "prompt": prompt, "subagent_type": kind})
    return json.loads(home.ok("decide", "brief", stdin=line))


def brief_without(part, instead=""):
    return " ".join([TASK, *(instead if name == part else text for name, text in PARTS.items())])


def test_a_bare_task_lacks_every_part_in_order(home):
    assert decide(home, TASK) == {"tier": "standard", "missing": list(PARTS)}


@pytest.mark.parametrize("part", PARTS)
def test_it_names_the_one_part_left_out(home, part):
    assert decide(home, brief_without(part))["missing"] == [part]


@pytest.mark.parametrize(
    ("part", "words"),
    [
        ("paths", "It is all in the exporters folder."),
        ("paths", r"Edit src\export\cart.cs."),
        ("acceptance", "You\u2019re finished once the download starts in under a second."),
        ("verification", "Download one in the browser and look at it."),
        ("commit_policy", "Leave the changes in the working tree."),
        ("commit_policy", "I'll handle git."),
    ],
)
def test_a_part_counts_in_other_words(home, part, words):
    assert decide(home, brief_without(part, words))["missing"] == []


@pytest.mark.parametrize(
    ("part", "words"),
    [
        ("paths", "See https://example.com/docs/export.html for CSV and/or TSV in Node.js."),
        ("paths", "It is behind GET /api/cart/export."),
        ("paths", "Run pytest tests/test_cart.py too."),
        ("paths", "Don't touch vendor/."),
        ("acceptance", "It should be quick."),
        ("verification", "The test is failing."),
        ("verification", "Add tests."),
        ("commit_policy", "The commit that broke it is 4f2a9c1."),
        ("commit_policy", "It goes through the commit() method."),
    ],
)
def test_a_keyword_alone_is_not_the_part(home, part, words):
    assert decide(home, brief_without(part, words))["missing"] == [part]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_labelled_sections_count(home, line_end):
    lines = [
        TASK,
        "## Files",
        "- cart.py",
        "## Done when",
        "- one row an item",
        "## Verify",
        "```",
        "tox",
        "```",
    ]
    assert decide(home, line_end.join(lines))["missing"] == ["commit_policy"]


@pytest.mark.parametrize(
    ("description", "prompt"),
    [
        ("Find cart updates", "Find where we update the cart's total."),
        ("Report on exports", "Write up a report on how exports work."),
        ("Cart export bug", "The export drops a row. Propose a fix, don't edit."),
    ],
)
def test_a_brief_that_changes_nothing_lacks_nothing(home, description, prompt):
    assert decide(home, prompt, description)["missing"] == []


@pytest.mark.parametrize("kind", ["Explore", "Plan"])
def test_an_agent_that_cannot_edit_lacks_nothing(home, kind):
    assert decide(home, TASK, kind=kind)["missing"] == []


@pytest.mark.parametrize(
    "prompt", [UNREADABLE, "Behebe den Fehler in src/export/cart.ts, damit leere Warenkörbe gehen.", ""]
)
def test_what_cannot_be_read_has_no_tier_and_is_not_sent_back(home, prompt):
    assert decide(home, prompt, "") == {"tier": None, "missing": []}


@pytest.mark.parametrize("filler", ["The cart has items. ", "a/", "\n", "`"])
def test_a_brief_too_long_to_read_through_is_not_sent_back(home, filler):
    assert decide(home, TASK + filler * (1_000_000 // len(filler)))["missing"] == []


@pytest.mark.parametrize(
    ("prompt", "tier", "model"),
    [
        ("list every file that imports lodash", "light", "haiku"),
        (STANDARD, "standard", "sonnet"),
        (HARD, "heavy", "opus"),
    ],
)
def test_routing_gives_the_same_tier(home, prompt, tier, model):
    prompt = f"{prompt}. {PARTS['verification']} {PARTS['commit_policy']}"
    assert decide(home, prompt, "")["tier"] == tier
    home.ok("preset", "auto")
    call = {"prompt": prompt, "subagent_type": "Explore"}
    answer = home.hook("PreToolUse", model=OPUS, tool_name="Agent", tool_input=call)
    assert model in answer["systemMessage"]


@pytest.mark.parametrize(
    ("line", "says"),
    [
        ('{"text": "hi"}', 'line 2: expected an object with a string "prompt"'),
        ('{"prompt": "hi", "description": 3}', 'line 2: "description" and "subagent_type" must be strings'),
    ],
)
def test_a_bad_line_is_named(home, line, says):
    assert says in home.error("decide", "brief", stdin='{"prompt": "hi"}\n' + line)


def spawn(home, prompt, description="Add retries", subagent_type="general-purpose"):
    call = {"description": description, "prompt": prompt, "subagent_type": subagent_type}
    answer = home.hook("PreToolUse", tool_name="Agent", tool_input=call, model="claude-opus-5-6") or {}
    return answer.get("hookSpecificOutput", {}).get("permissionDecisionReason")


def test_a_brief_is_sent_back_once_however_it_is_retitled(auto):
    auto.ok("config", "--unset", "briefs")
    brief = "Implement retries with backoff for the upload client in src/upload.ts."
    reason = spawn(auto, brief)
    assert "commit_policy" in reason and "paths" not in reason
    assert spawn(auto, brief) is None
    assert spawn(auto, f"{brief} Run the tests.", "Upload retries") is None
    assert spawn(auto, "Rewrite the billing page as a table with sorting.", "Billing table")


def test_no_brief_is_sent_back_under_inherit_or_when_it_only_reads(home):
    assert spawn(home, "Implement retries for the upload client.") is None
    home.ok("preset", "auto")
    assert spawn(home, "Find where we update the upload client, and report back.") is None
