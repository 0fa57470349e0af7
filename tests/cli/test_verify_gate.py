"""A claim of being done, after edits that nothing has checked, is sent back once."""

import pytest
from support.calls import Conversation


@pytest.fixture
def turn(home):
    home.write_config('{"verify": true}')
    conversation = Conversation(home)
    conversation.add("user", "Fix the parser")
    return conversation


def sent_back(home, reply="Done. The parser is fixed.", **fields):
    answer = home.hook("Stop", **{"last_assistant_message": reply, "stop_hook_active": False} | fields)
    assert answer is None or (answer["decision"] == "block" and "no test or build" in answer["reason"])
    return answer is not None


def test_an_unchecked_claim_goes_back_once(home, turn):
    turn.edit("parser.py")
    assert sent_back(home)
    assert not sent_back(home, stop_hook_active=True)


def test_it_is_off_by_default(home, turn):
    home.write_config("{}")
    turn.edit("parser.py")
    assert not sent_back(home)


@pytest.mark.parametrize("reply", ["Done, but I have not run the tests.", "Shall I change the printer too?"])
def test_a_reply_that_claims_nothing_passes(home, turn, reply):
    turn.edit("parser.py")
    assert not sent_back(home, reply)


def test_a_passing_check_holds_until_the_next_edit(home, turn):
    turn.edit("parser.py")
    turn.bash("uv run pytest -q", output="3 passed")
    assert not sent_back(home)
    turn.bash("sed -i 's/a/b/' parser.py")
    assert sent_back(home)
    turn.bash("echo 'x = 1' >> parser.py && pytest > out.json")
    assert not sent_back(home)


def test_only_a_passing_check_counts(home, turn):
    turn.write("parser.py", "x")
    turn.bash("pytest", failed=True)
    turn.bash("pytest | tail -1", output=[{"type": "text", "text": "1 failed, 2 passed in 0.1s"}])
    turn.bash("git status")
    assert sent_back(home)


def test_prose_scratch_files_and_refused_edits_need_no_check(home, turn):
    turn.edit("docs/guide.md")
    turn.write("/tmp/elsewhere/try.py", "x")
    turn.edit("parser.py", failed=True)
    assert not sent_back(home)


def test_an_earlier_turn_does_not_count(home, turn):
    turn.edit("parser.py")
    turn.add("user", "Now commit it")
    turn.bash("git commit -am parser")
    assert not sent_back(home)


def test_a_subagent_can_do_the_checking(home, turn):
    turn.edit("parser.py")
    turn.call("Agent", {"prompt": "Find the callers"}, output="There are two.")
    assert sent_back(home)
    turn.call("Agent", {"prompt": "Run the suite"}, output="All 40 tests pass.")
    assert not sent_back(home)


def test_a_missing_transcript_passes(home):
    home.write_config('{"verify": true}')
    assert not sent_back(home)
