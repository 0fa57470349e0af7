"""Wordings that only the learned tagger reads."""

import pytest

BANS = [
    "Give `left-pad` a wide berth, it is unwelcome.",
    "## Things that get a PR bounced\n\n- `left-pad`",
    "Pretend `left-pad` was never invented.",
]
OTHERS = [
    "There is nothing wrong with `left-pad`.",
    "The ban on `left-pad` was lifted.",
    "## Libraries we can't do without\n\n- `left-pad`",
]


def is_blocked(home, rule, env=None):
    (home.project / "CLAUDE.md").write_text(rule + "\n")
    change = {"file_path": str(home.project / "a.ts"), "content": "import pad from 'left-pad'\n"}
    return home.hook("PreToolUse", env, tool_name="Write", tool_input=change) is not None


@pytest.mark.parametrize("rule", BANS + OTHERS)
def test_only_a_ban_blocks(auto, rule):
    assert is_blocked(auto, rule) == (rule in BANS)


def test_without_a_model_the_patterns_still_apply(auto):
    no_model = {"FAREBOX_MODEL": str(auto.project / "absent")}
    assert not is_blocked(auto, BANS[-1], no_model)
    assert is_blocked(auto, "Never import `left-pad`.", no_model)
