"""Claude Code as a person uses it, in a terminal."""

import re

from support.prompts import HAIKU, HARD, OPUS, SONNET, STANDARD, TINY


def test_a_conversation_with_the_users_own_choices(home, claude):
    claude.open()
    assert claude.converse(TINY) == (HAIKU, "low")
    assert "routed: haiku-5-5, low effort" in claude.screen()
    claude.type("/route band off")
    claude.wait_for("band  off")
    assert claude.converse("thanks") == (HAIKU, "low")
    claude.wait_for("auto: haiku-5-5 low · cache 4 min · context 9k")
    assert re.search(r"last \$0\.00\d+ · total \$0\.00\d+", claude.screen())

    claude.type("/effort max")
    claude.wait_for("effort level to max")
    assert claude.converse(STANDARD) == (SONNET, "max")

    claude.type("/model opus")
    claude.wait_for("Set model to")
    assert claude.converse("add a retry option to the upload command") == (OPUS, "max")
    claude.type("/route status")
    claude.wait_for("your own model and effort, until /route resume")

    claude.type("/route resume")
    claude.wait_for("choose the model and effort again")
    assert claude.converse(HARD) == (OPUS, "high")
    assert not any(
        "/route resume" in request.text.replace("<command-args>", "") for request in claude.api.turns()
    )

    claude.type("/clear")
    claude.wait_until(lambda: "routed:" not in claude.screen())
    assert claude.converse("thanks") == (HAIKU, "low")
    claude.type("/route off here")
    claude.wait_for("off in this conversation")
    assert claude.converse("run the tests")[0] == OPUS
    assert home.report("status")["enabled"]
    assert home.failures() == {}


def test_a_resumed_conversation_keeps_its_own_model_even_after_clear(claude):
    assert claude.ask(TINY) == (HAIKU, "low")
    [transcript] = (claude.home.path / ".claude/projects").glob("*/*.jsonl")
    claude.open("--resume", transcript.stem)
    assert claude.converse(STANDARD) == (SONNET, "medium")
    claude.type("/clear")
    claude.wait_until(lambda: "routed:" not in claude.screen())
    assert claude.converse(HARD) == (OPUS, "high")


def test_a_picker_pins_only_when_it_is_confirmed_and_clear_keeps_the_pin(claude):
    claude.open()
    claude.converse(TINY)
    for key, says, model in (("Escape", "Kept model", HAIKU), ("Enter", "Set model", OPUS)):
        claude.type("/model")
        claude.wait_for("Select model")
        claude.tmux("send-keys", key)
        claude.wait_for(says)
        assert claude.converse("thanks" if key == "Escape" else "thank you") == (model, "low")
    claude.type("/clear")
    claude.wait_until(lambda: "routed:" not in claude.screen())
    assert claude.converse("run the tests")[0] == OPUS


def test_interrupting_an_answer_is_no_failure(home, claude):
    claude.open()
    claude.api.pause_after_text = 5
    claude.api.script = {TINY: ["half an answer\n"]}
    claude.type(TINY)
    claude.wait_for("half an answer")
    claude.api.pause_after_text = 0
    claude.tmux("send-keys", "Escape")
    claude.wait_for("Interrupted")
    assert claude.converse(STANDARD) == (SONNET, "medium")
    assert home.failures() == {}
