"""The commands that people type."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from support.prompts import BULK, HAIKU, HARD, LARGE_OFFER, OPUS, SONNET, STANDARD, TINY, UNREADABLE


def test_every_command_has_help(home):
    for entry in home.report("help")["commands"]:
        name = entry["usage"].split()[0]
        assert entry["about"] in home.ok(name, "--help")
    assert list(home.path.iterdir()) == []


@pytest.mark.parametrize(
    ("args", "says"),
    [
        (["statsu"], 'unknown command "statsu"'),
        (["status", "--jsn"], "unknown option --jsn"),
        (["status", "now"], 'unexpected "now"'),
        (["pick"], "pick needs PROMPT"),
        (["pick", " "], "the prompt is empty"),
        (["pick", "x", "--model"], "--model needs a value"),
        (["preset", "cheap"], "the presets are"),
        (["set", "mian", "opus"], 'unknown route "mian"'),
        (["set", "main", "hiaku"], "use haiku, sonnet"),
        (["set", "main", "opus", "huge"], "xhigh or max"),
        (["config", "enabled", "maybe"], "use true or false"),
        (["config", "colour", "red"], 'unknown setting "colour"'),
        (["config", "tiers", "x"], "is a group"),
        (["decide", "mood"], "unknown question"),
        (["resume"], "type `/route resume`"),
        (["\x1b]0;title\x07"], "\ufffd]0;title\ufffd"),
    ],
)
def test_a_mistake_gets_a_clear_error_and_changes_nothing(home, args, says):
    assert says in home.error(*args)
    assert not home.config.exists()


def test_pick(home):
    assert [home.report("pick", TINY)[key] for key in ("model", "effort", "applied")] == [HAIKU, "low", False]
    home.ok("preset", "auto")
    assert home.report("pick", *STANDARD.replace("--", "").split())["model"] == SONNET
    assert home.report("pick", "-", stdin=HARD)["model"] == OPUS
    assert home.report("pick", "- " + HARD, "--model=sonnet")["reason"] == "ceiling"
    assert home.report("pick", "yes, do it", "--after", LARGE_OFFER)["bucket"] == "hard"
    assert home.report("pick", TINY, "--route", "plan")["model"] == OPUS
    assert home.report("status")["decisions"] == 0


def test_selftest_works_with_no_home_at_all(home):
    assert home.report("selftest", HOME="")["right"] >= 9
    assert "HOME is not set" in home.error("on", HOME="")


def test_decide_answers_each_line_in_order(home):
    lines = [
        json.dumps({"text": text, "previous_reply": None})
        for text in (TINY, BULK, STANDARD, HARD, UNREADABLE, "")
    ]
    clean = home.ok("decide", "bucket", stdin="\n".join(lines) + "\n")
    answers = [json.loads(line) for line in clean.splitlines()]
    assert [answer["bucket"] for answer in answers[:4]] == ["tiny", "bulk", "standard", "hard"]
    assert [answer["tier"] for answer in answers] == ["light", "light", "standard", "heavy", None, None]
    for answer in answers:
        assert list(answer) == ["bucket", "confidence", "probabilities", "tier"]
        assert sum(answer["probabilities"].values()) == pytest.approx(1, abs=1e-4)
    assert home.ok("decide", "bucket", stdin="\ufeff" + "\r\n\r\n".join(lines)) == clean


@pytest.mark.parametrize(
    ("line", "says"),
    [("{oops", "line 2: column 2"), ('{"txt": 1}', 'line 2: expected an object with a string "text"')],
)
def test_decide_names_a_bad_line(home, line, says):
    assert says in home.error("decide", "bucket", stdin='{"text": "hi"}\n' + line)


def test_without_the_model_file_all_else_works(home):
    missing = {"FAREBOX_MODEL": str(home.root / "absent.model")}
    assert "FAREBOX_BASE_MODEL" in home.error("pick", TINY, **missing)
    assert "Only fixed routes" in home.ok("init", "--yes", "--host", "claude", "--preset", "mine", **missing)
    assert home.report("status", **missing)["judge"] is None
    assert home.serve(env=missing).spawn(TINY) == ("sonnet", "high")


def test_status_and_reset(auto):
    adapter = auto.serve()
    for prompt in (TINY, TINY, BULK, STANDARD, HARD, UNREADABLE):
        adapter.ask(prompt)
    adapter.answered(OPUS, tokens=200_000, routed=False)
    adapter.send_line(b"?")
    adapter.close()
    status = auto.report("status")
    assert [status[key] for key in ("decisions", "unsure", "failed", "requests")] == [6, 1, 1, 1]
    assert status["usd"] == pytest.approx(1.001012)
    assert 0 < status["median_delay_ms"] <= status["p95_delay_ms"]
    assert {"model": HAIKU, "count": 2, "applied": True} in status["buckets"][0]["models"]
    assert [each["model"] for each in status["last_decisions"]] == [HAIKU, HAIKU, SONNET, OPUS, OPUS]
    assert "haiku-5-5 2" in auto.ok("status")
    auto.ok("reset")
    assert [auto.report("status")[key] for key in ("decisions", "failed", "requests", "last_decisions")] == [
        0,
        0,
        0,
        [],
    ]
    assert len(auto.rows("requests")) == 1


def test_a_hosts_text_cannot_drive_the_terminal(auto):
    adapter = auto.serve()
    adapter.send("spawn", agent="a", type="\x1b[2J\u202eevil", text=TINY)
    assert "\x1b" not in adapter.step(agent="a")["notice"]
    adapter.close()
    assert "sub:\ufffd[2J\ufffdevil" in auto.ok("status")


def test_route_offers_the_same_but_only_the_user_can_change_things(home):
    adapter = home.serve()
    assert "only watching" in adapter.route("")["text"]
    assert adapter.route("preset max", by_user=False)["failed"]
    assert not adapter.route("status", by_user=False)["failed"]
    assert "in a terminal" in adapter.route("uninstall --yes")["text"]
    assert (
        adapter.route("set  sub:Explore haiku low")["text"]
        == home.ok("set", "sub:Explore", "haiku", "low").strip()
    )
    assert home.report("status")["preset"] == "inherit"


def test_a_preset_replaces_changed_routes_and_says_so(home):
    home.ok("set", "main", "haiku", "low")
    assert "with your changes" in home.ok("status")
    assert "It replaces your main route: model haiku, effort low" in home.ok("preset", "mine")
    assert home.report("status")["routes"][0] == {"route": "main", "model": "opus", "effort": "medium"}


def test_users_can_define_a_preset(home):
    home.ok("config", "presets.night.routes.main.model", "light")
    home.ok("preset", "night")
    assert home.serve().ask(HARD)[0] == "haiku"
    assert "the presets are" in home.error("config", "preset", "day")


def test_config_shows_sets_and_unsets(home):
    assert home.ok("config", "notices") == "true\n"
    home.ok("config", "notices", "off")
    home.ok("preset", "auto")
    assert home.report("config")["settings"]["notices"] is False
    assert home.hook("UserPromptSubmit", prompt=TINY) is None
    home.ok("config", "--unset", "notices")
    assert home.report("config", "notices") == {"notices": True}
    assert json.loads(home.config.read_text()) == {"preset": "auto"}


def test_an_edit_keeps_the_rest_of_the_file_and_its_link(home):
    saved = b'\xef\xbb\xbf// mine\r\n{\r\n  "preset": "mine", /* a */\r\n  "ceiling": true, // safe\r\n}\r\n'
    real = home.root / "dotfiles.json"
    real.write_bytes(saved)
    home.config.parent.mkdir(parents=True)
    home.config.symlink_to(real)
    home.ok("preset", "auto")
    home.ok("off")
    assert real.read_bytes() == saved.replace(b'"mine"', b'"auto"').replace(
        b"safe", b'safe\r\n  "enabled": false,'
    )
    assert home.config.is_symlink()


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ('{\n"preset": "auto",\n"enabeld": true}', 'line 3, column 1: unknown setting "enabeld"'),
        ('{"routes": {\n"main": {"effort": 3}}}', "line 2, column 10: 3 is not valid for effort"),
        ('{"routes": []}', "routes must be an object"),
        ("[]", "expected an object"),
        ("{}".encode("utf-16"), "save it as UTF-8"),
        (" " * (5 << 20), "limit of 4 MiB"),
    ],
    ids=range(6),
)
def test_damaged_settings_are_named_and_not_overwritten(home, text, says):
    home.write_config(text)
    before = home.config.read_bytes()
    for command in (["status"], ["off"], ["preset", "auto"]):
        assert says in home.error(*command)
    assert home.config.read_bytes() == before


def test_parallel_edits_are_all_kept(home):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda n: home.ok("set", f"sub:agent{n}", "haiku"), range(16)))
    assert len(json.loads(home.config.read_text())["routes"]) == 16


def test_a_repository_cannot_change_the_settings(home):
    for name in (".farebox/config.json", ".config/farebox/config.json", "farebox/config.json"):
        (home.project / name).parent.mkdir(parents=True)
        (home.project / name).write_text('{"preset": "max"}')
    assert home.report("status", XDG_CONFIG_HOME=".")["preset"] == "inherit"
