"""`farebox compact`: what is kept, what goes, and how a transcript is read."""

import json
import os
import random
import re
from pathlib import Path

import pytest
from support.conversations import (
    assert_valid,
    assistant,
    blocks,
    prose,
    random_conversation,
    step,
    text,
    user,
    work,
)

STUB = re.compile(r"\[Farebox set aside text here\. The original is in (\S+) at lines \d+-\d+\]")


def compact(home, messages, *options):
    file = home.root / "messages.json"
    file.write_text(json.dumps({"messages": messages}))
    result = home.report("compact", file, *options)
    assert_valid(result["messages"])
    return result


def kept(home, messages, *options):
    return json.dumps(compact(home, messages, *options)["messages"], ensure_ascii=False)


def buried(words):
    return f"{prose(random.Random(1), 200)}\n{words}\n{prose(random.Random(2), 200)}"


def read(home, lines, tail=""):
    home.transcript.write_text("".join(json.dumps(line) + "\n" for line in lines) + tail)
    done = home.run("compact", home.transcript, "--json")
    assert (done.returncode, bool(done.stderr)) == (0, bool(tail.strip()))
    return json.loads(done.stdout)["messages"]


def line(uuid, parent, message, **fields):
    return {"type": message["role"], "uuid": uuid, "parentUuid": parent, "message": message} | fields


@pytest.mark.parametrize("seed", range(60))
def test_every_result_is_a_valid_conversation(home, seed):
    rng = random.Random(seed)
    messages = random_conversation(rng)
    prompts = [block for block in blocks(messages, "text") if re.match(r"request \d+: ", block["text"])]
    for budget in rng.sample([1, 3000, 8000, 25000], 2):
        result = compact(home, messages, "--budget", str(budget))
        after = result["messages"]
        assert result["within_budget"] == (result["tokens_after"] <= budget)
        assert result["within_budget"] or budget < 8000
        assert [block for block in blocks(after) if block in prompts] == prompts
        assert all(call in blocks(messages) for call in blocks(after, "tool_use"))
        assert blocks(after) == blocks(messages) or not blocks(after, "thinking")
        assert messages[-1]["role"] == "assistant" or after[-1]["role"] == "user"
        messages = after


def test_a_short_conversation_is_left_alone_and_nothing_is_written(home):
    messages = [user("hello"), assistant({"type": "thinking", "thinking": "hm", "signature": "s"}, "hi")]
    assert compact(home, messages)["messages"] == messages
    compact(home, work(20))
    assert not list(home.path.iterdir())


def test_constraints_survive_five_compactions_and_nothing_nests(home):
    rules = [f"Never touch the table accounts{n}, whatever happens." for n in range(5)]
    messages, files = [], set()
    for round, rule in enumerate(rules):
        paste = prose(random.Random(round), 600)
        edit = step("Edit", "ok", file_path=f"/src/round{round}.c")
        result = compact(
            home, [*messages, user(f"{paste}\n{rule}\n{paste}"), *edit, assistant("ok"), *work(25)]
        )
        messages = result["messages"]
        left = json.dumps(messages)
        assert result["within_budget"] and result["tokens_after"] < 30000
        assert all(rule in left for rule in rules[: round + 1])
        assert all(f"/src/round{n}.c" in left for n in range(round + 1))
        assert left.count("Files changed:") == 1
        assert all(len(STUB.findall(json.dumps(block))) <= 1 for block in blocks(messages))
        assert set(STUB.findall(left)) > files
        files = set(STUB.findall(left))


def log(lines):
    return "\n".join(f"12:00:{n} ERROR could not use pool {n}: it must retry" for n in range(lines))


def essay(lines):
    rng = random.Random(lines)
    return "\n".join("You must " + "".join(rng.choices("abcdefgh  ", k=60)) for _ in range(lines))


def command(arguments):
    return f"<command-name>/fix</command-name>\n<command-args>{arguments}</command-args>"


def refusal(words):
    return step("Edit", f"The user doesn't want to proceed with this tool use. {words}", True, file_path="/a")


def relay(words):
    return f"<system-reminder>\nThe user sent the following message:\n{words}\n</system-reminder>"


RULE = "Staging listens on port 8443."
IMAGE = {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": "AAAA"}}
AROUND = "Hello.\nSome context.\nMore of it."
PLACES = {
    "amid a log": [user(f"{log(1500)}\n{RULE}\n{log(1500)}")],
    "between fences": [user(f"```\n{essay(900)}\n```\n{AROUND}\n{RULE}\n{AROUND}\n```\n{essay(901)}\n```")],
    "between tagged pastes": [
        user(f"\n{RULE}\n".join([f'<pasted_content id="a">\n{essay(900)}\n</pasted_content id="a">'] * 2))
    ],
    "in a command's arguments": [user(command(RULE))],
    "beside an image": [user(IMAGE, RULE)],
    "in a refusal": [user("go"), *refusal(f"To tell you how to proceed, the user said:\n{RULE}")],
    "in an older refusal": [
        user("go"),
        *refusal(f"The user provided the following reason for the rejection: {RULE}"),
        *step("Edit", "ok", file_path="/a"),
    ],
    "after long output": [user("go"), *step("Bash", f"{log(3000)}\n{relay(RULE)}", command="tail")],
    "in the host's summary": [
        user(f"This session is being continued from a previous one.\n{essay(50)}\n{RULE}\n{essay(51)}")
    ],
    "in an approved plan": [user(f"Implement the following plan:\n{essay(50)}\n{RULE}\n{essay(51)}")],
}


@pytest.mark.parametrize("place", PLACES)
def test_a_constraint_survives_five_compactions_beside_other_pastes(home, place):
    messages = [*PLACES[place], assistant("ok")]
    for _ in range(5):
        pastes = [m for _ in range(2) for m in (user(log(1000)), assistant("ok"))]
        result = compact(home, [*messages, *pastes, *work(10)])
        messages = result["messages"]
        assert result["within_budget"] and RULE in json.dumps(messages)
    assert result["tokens_after"] < 35000


def test_a_long_message_stays_whole_while_there_is_room(home):
    letter = user(prose(random.Random(1), 300))
    assert letter["content"][0] in blocks(compact(home, [letter, assistant("ok"), *work(30)])["messages"])


def test_a_thousand_turns_reach_the_budget(home):
    turn = [user("next"), *step("Bash", prose(random.Random(1), 10), command="ls"), assistant("done")]
    messages = [m for n in range(1000) for m in json.loads(json.dumps(turn).replace("toolu_", f"t{n}_"))]
    result = compact(home, messages)
    assert result["within_budget"] and result["tokens_after"] <= 25000


def test_too_much_typed_text_is_left_to_the_host(home):
    messages = [m for n in range(100) for m in (user(prose(random.Random(n), 40)), assistant("ok"))]
    result = compact(home, messages)
    assert not result["within_budget"]
    assert "the host would summarise" in home.ok("compact", home.root / "messages.json")


def test_the_plan_open_todos_answers_and_unresolved_errors_stay(home):
    start = [
        user("go"),
        *step("ExitPlanMode", "approved", plan="first the schema, then the readers"),
        *step("TodoWrite", "ok", todos=[{"content": "an older list", "status": "pending"}]),
        *step("TodoWrite", "ok", todos=[{"content": "port the readers", "status": "pending"}]),
        *step("TaskCreate", "Task #1 created", subject="a finished task"),
        *step("TaskCreate", "Task #2 created", subject="an open task"),
        *step("TaskUpdate", "ok", taskId="1", status="completed"),
        *step("AskUserQuestion", "The user chose the blue one"),
        *step("Bash", "the linker is unhappy", failed=True, command="make"),
        *step("Bash", "FAILED the piped test", command="pytest 2>&1 | tail"),
        *step("Bash", "a passing trouble", failed=True, command="lint"),
        *step("Bash", "clean", command="lint"),
        assistant("ok"),
    ]
    left = kept(home, start + work(40))
    for words in ("first the schema", "port the readers", "an open task", "blue one", "linker", "piped test"):
        assert words in left
    for words in ("an older list", "a finished task", "a passing trouble"):
        assert words not in left


def test_a_dozen_unresolved_errors_all_stay(home):
    failures = [
        m for n in range(12) for m in step("Bash", f"job {n} broke\n{log(90)}", True, command=f"job {n}")
    ]
    left = kept(home, [user("go"), *failures, assistant("ok"), *work(40)])
    assert all(f"job {n} broke" in left for n in range(12))


def test_a_superseded_read_goes_even_if_it_is_recent(home):
    reads = [*step("Read", "the old text", file_path="/a.c"), *step("Read", "the new text", file_path="/a.c")]
    left = kept(home, [*work(20), user("look"), *reads, assistant("seen")])
    assert "the new text" in left and "the old text" not in left


def test_instructions_choose_what_else_stays(home):
    finding = "the invoices are rounded twice"
    output = buried(finding)
    messages = [user("go"), *step("Bash", output, command="audit"), assistant("ok"), *work(40)]
    assert finding not in kept(home, messages)
    assert finding in kept(home, messages, "--instructions", "keep the Invoice rounding")
    assert finding not in kept(home, messages, "--instructions", "forget the invoices")


def test_names_outlive_the_output_that_held_them(home):
    output = buried("src/tax/rates.py calls roundHalfEven")
    left = kept(home, [user("go"), *step("Bash", output, command="audit"), assistant("ok"), *work(40)])
    assert "src/tax/rates.py roundHalfEven" in left


def test_a_lone_call_or_result_is_dropped(home):
    call, result = step("Bash", "out", command="ls")[0], step("Bash", "out", command="pwd")[1]
    after = compact(home, [user("a"), assistant("b"), result, user("c"), call])["messages"]
    assert not blocks(after, "tool_use") + blocks(after, "tool_result")


def test_a_transcript_is_read_along_its_live_chain(home):
    lines = [
        line("1", None, user("before the compaction")),
        {"type": "system", "subtype": "compact_boundary", "uuid": "2", "parentUuid": None},
        line("3", "2", {"role": "user", "content": "first"}),
        line("4", "3", assistant("reply")),
        line("5", "4", user("rewound")),
        line("6", "4", user("second")),
        {
            "type": "attachment",
            "uuid": "7",
            "parentUuid": "6",
            "attachment": {"type": "queued_command", "prompt": "also"},
        },
        line("8", None, user("an agent's brief"), isSidechain=True),
    ]
    assert read(home, lines, '{"type": "assis') == [user("first"), assistant("reply"), user("second", "also")]
    del lines[3]
    assert blocks(read(home, lines))[0] == text("first")


def test_damaged_lines_are_counted_and_the_first_is_named(home):
    read(home, [line("1", None, user("first"))], "\r\n")
    assert read(home, [line("1", None, user("first"))], '\n{"type": "assis\n7\n') == [user("first")]
    warning = f"farebox: skipped 2 damaged lines of {home.transcript}, the first at line 3\n"
    assert home.run("compact", home.transcript).stderr == warning


def test_the_messages_that_the_hosts_summary_preserved_follow_it(home):
    call, result = step("Bash", "out", command="ls")
    preserved = {"preservedSegment": {"headUuid": "3", "tailUuid": "5", "anchorUuid": "7"}}
    boundary = {"type": "system", "subtype": "compact_boundary", "uuid": "6", "parentUuid": None}
    lines = [
        line("1", None, user("summarised")),
        line("2", "1", assistant("also summarised")),
        line("3", "2", user(RULE)),
        line("4", "3", call),
        line("5", "4", result),
        boundary | {"compactMetadata": preserved},
        line("7", "6", user("the summary")),
        line("8", "7", assistant("done")),
    ]
    assert read(home, lines) == [user("the summary", RULE), call, result, assistant("done")]


def test_a_line_without_an_id_is_read_where_it_stands(home):
    added = {"type": "user", "message": user(RULE)}
    lines = [line("1", None, user("go")), added, line("2", "1", assistant("done"))]
    assert read(home, lines) == [user("go", RULE), assistant("done")]


def test_a_subagents_transcript_is_read(home):
    messages = [user("the brief"), assistant("the report")]
    lines = [line("1", None, messages[0], isSidechain=True), line("2", "1", messages[1], isSidechain=True)]
    assert read(home, lines) == messages


def test_blank_text_does_not_make_a_short_transcript_compact(home):
    thinking = {"type": "thinking", "thinking": "hm", "signature": "s"}
    lines = [line("1", None, user("go")), line("2", "1", assistant("\n\n", thinking, "done"))]
    assert read(home, lines) == [user("go"), assistant(thinking, "done")]


def test_a_call_that_is_made_twice_at_once_is_kept_once(home):
    call, result = (message["content"][0] for message in step("Bash", "out", command="ls"))
    after = compact(home, [user("go"), assistant(call, call), user(result, result)])["messages"]
    assert blocks(after, "tool_use") == [call]


def test_parallel_calls_are_gathered_from_their_branches(home):
    one, two, unanswered = (step("Bash", "out", command=name) for name in ("one", "two", "three"))
    lines = [
        line("1", None, user("go")),
        line("2", "1", one[0] | {"id": "m"}),
        line("3", "2", two[0] | {"id": "m"}),
        line("4", "3", two[1]),
        line("5", "2", one[1]),
        line("6", "5", unanswered[0] | {"id": "n"}),
    ]
    assert read(home, lines) == [
        user("go"),
        assistant(*blocks([one[0], two[0]])),
        user(*blocks([one[1], two[1]])),
    ]


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        ("", [], "holds no conversation"),
        ('{"messages": [', [], "line 1, column"),
        ('{"type": "user"}\r{"type": "user"}\r', [], "its lines end in CR alone"),
        ('{"messages": []}', [], "holds no conversation"),
        ('{"messages": 3}', [], '"messages" must be a list'),
        ('[{"role": "robot", "content": "x"}]', [], 'message 1: "role" must be'),
        ('[{"role": "user", "content": [{}]}]', [], 'a block has no "type"'),
        ("[]", ["--budget", "many"], "--budget must be a number"),
        ("[]", ["--budget", "0"], "--budget must be a number"),
    ],
)
def test_bad_input_is_named(home, content, options, cause):
    home.transcript.write_text(content)
    assert cause in home.error("compact", home.transcript, *options)


@pytest.mark.data
@pytest.mark.skipif("FAREBOX_DATA" not in os.environ, reason="FAREBOX_DATA is not set")
def test_real_conversations_over_100k_tokens_lose_three_fifths(home):
    large = 0
    for transcript in Path(os.environ["FAREBOX_DATA"]).glob("transcripts/claude-code/*/*-*-*.jsonl"):
        lines = transcript.read_bytes().splitlines(keepends=True)
        usages = (json.loads(each).get("message", {}).get("usage", {}) for each in lines)
        sizes = [sum(n for key, n in usage.items() if key.endswith("input_tokens")) for usage in usages]
        home.transcript.write_bytes(b"".join(lines[: sizes.index(max(sizes))]))
        result = home.report("compact", home.transcript)
        assert_valid(result["messages"])
        if max(sizes) > 100_000:
            large += 1
            assert result["within_budget"] and result["tokens_after"] <= 0.4 * result["tokens_before"]
    assert large >= 10
