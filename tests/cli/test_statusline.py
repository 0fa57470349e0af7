"""`farebox statusline`."""

import json
import time

import pytest
from support.prompts import HAIKU, OPUS, STANDARD, TINY


def payload(home, total=0.2, seconds_left=2550, **more):
    return json.dumps(
        {
            "session_id": "s",
            "transcript_path": str(home.transcript),
            "cwd": str(home.project),
            "prompt_id": "p1",
            "model": {"id": OPUS},
            "effort": {"level": "medium"},
            "cost": {"total_cost_usd": total},
            "context_window": {"current_usage": {"cache_read_input_tokens": 200_000}, "used_percentage": 70},
            "prompt_cache": {"warm": True, "ttl": "1h", "expires_at": time.time() + seconds_left},
        }
        | more
    )


def line(home, **fields):
    return home.ok("statusline", stdin=payload(home, **fields), NO_COLOR="1")


def test_the_whole_line(auto):
    adapter = auto.serve()
    line(auto, total=0)
    adapter.ask(TINY)
    adapter.answered(HAIKU)
    limits = {"five_hour": {"used_percentage": 42}, "seven_day": {"used_percentage": 91.2}}
    assert line(auto, rate_limits=limits) == (
        "auto: haiku-5-5 low · cache 42 min · context 200k, 70% (30% of the window left) · last $0.20"
        " · total at API prices $0.20 · 5h 42% · 7d 91%\n"
    )
    assert "\x1b[31m7d 91%" in auto.ok("statusline", stdin=payload(auto, rate_limits=limits))


def test_a_cold_cache_shows_what_the_next_send_costs(home):
    assert line(home, seconds_left=-1).startswith("inherit: opus-5-6 medium · cache cold $1.60")
    home.ok("off")
    assert line(home).startswith("off: ")


def test_last_counts_a_prompt_with_its_notifications(auto):
    adapter = auto.serve()
    line(auto, total=0)
    adapter.ask(TINY)
    line(auto, total=0.123456789)
    adapter.ask(STANDARD)
    assert "last $1.00 " in line(auto, total=1.123456789, prompt_id="p2")
    adapter.ask("<task-notification>done</task-notification>")
    assert "last $1.50 " in line(auto, total=1.623456789, prompt_id="p3")


def test_a_conversation_met_half_way_is_read_from_its_transcripts_end(home):
    home.add_response()
    with open(home.transcript, "a") as transcript:
        print(json.dumps({"type": "user", "uuid": "u", "message": {"content": "go on"}}), file=transcript)
    for output in (1, 50):
        home.add_response(id="one", usage={"cache_creation_input_tokens": 9000, "output_tokens": output})
    report = home.report("statusline", stdin=payload(home, prompt_cache=None))
    assert report["last_usd"] == pytest.approx(0.046)
    assert 280 < report["cache_seconds_left"] <= 300


def test_the_size_from_before_a_compaction_is_not_shown(home):
    home.add_response()
    with open(home.transcript, "a") as transcript:
        print(json.dumps({"type": "system", "subtype": "compact_boundary"}), file=transcript)
    assert "context just compacted" in line(home) and "70%" not in line(home)
    home.add_response()
    assert "70%" in line(home)


def test_bad_input_draws_nothing_and_a_hosts_text_stays_text(home):
    assert home.ok("statusline", stdin="{") == ""
    assert "status line's input" in home.failures()["input"]["cause"]
    assert "\x1b" not in line(home, model={"id": "\x1b[2J"}, cost="much", context_window=None)
