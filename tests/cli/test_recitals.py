"""Compaction for hosts that take only a summary, and the life of what it sets aside."""

import os
import time

import pytest

TYPED = "the key is AZURE-HERON-7; find the leak"


def turn(prompt, tag, calls=12):
    yield {"role": "user", "content": prompt}
    for n in range(calls):
        output = "\n".join(f"{tag} dump {n} line {line} is fine" for line in range(400))
        call = {
            "type": "tool_use",
            "id": f"{tag}{n}",
            "name": "bash",
            "input": {"command": f"dump {tag} {n}"},
        }
        yield {"role": "assistant", "content": [call]}
        yield {
            "role": "user",
            "content": [{"type": "tool_result", "tool_use_id": call["id"], "content": output}],
        }
    yield {"role": "assistant", "content": f"{tag} is read"}


def compact(adapter, *messages):
    return adapter.send("compact", trigger="asked", as_text=True, messages=messages)["summary"]


@pytest.mark.parametrize("calls", [0, 1])
def test_a_short_older_part_is_not_left_to_the_hosts_summary(auto, calls):
    messages = list(turn(TYPED, "a", calls))
    summary = auto.serve(host="pi").send("compact", trigger="host", as_text=True, messages=messages)[
        "summary"
    ]
    assert TYPED in summary and "line 200 is fine" not in summary


def test_a_second_compaction_does_not_nest(auto):
    adapter = auto.serve(host="pi")
    first = compact(adapter, *turn(TYPED, "a"))
    wrapped = {"role": "user", "content": f"The history was compacted:\n<summary>\n{first}\n</summary>"}
    second = compact(adapter, wrapped, *turn("now fix it", "b"))
    assert second.count(TYPED) == second.count("The conversation so far") == second.count("now fix it") == 1
    kept = "".join(path.read_text() for path in (auto.data / "set-aside").glob("*/*.txt"))
    assert "a dump 3 line 200 is fine" in kept and "a dump 3 line 200 is fine" not in second


@pytest.mark.parametrize(
    ("transcript", "days", "stays"),
    [("there", 400, True), ("gone", 2, False), (None, 60, True), (None, 100, False)],
)
def test_originals_last_as_long_as_the_transcript(auto, transcript, days, stays):
    adapter = auto.serve(host="pi")
    if transcript == "there":
        auto.transcript.touch()
    if not transcript:
        del adapter.common["transcript"]
    compact(adapter, *turn(TYPED, "a"))
    [folder] = (auto.data / "set-aside").iterdir()
    for path in folder.iterdir():
        os.utime(path, (time.time() - days * 86400,) * 2)
    auto.serve(host="pi", session="another").send("end")
    assert folder.exists() == stays
    auto.ok("stats", "clear", "--yes")
    assert not folder.exists()
