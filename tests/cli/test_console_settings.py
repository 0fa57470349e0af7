"""What the console's settings page reads and changes."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from support.console import Console
from support.offers import ACME, SMALL, offer, serve


@pytest.fixture
def console(home):
    return Console(home)


def post(console, name="settings", **body):
    return console.request(f"api/{name}", {"revision": console.api("settings")["revision"]} | body)


def named(rows, name, key="name"):
    return next(row for row in rows if row[key] == name)


def test_it_describes_the_settings(home, console):
    home.write_config('{"preset": "mine", /* note */ "presets": {"own": {"about": "<b>"}},}')
    settings = console.api("settings")
    assert settings["values"] == {"preset": "mine", "presets": {"own": {"about": "<b>"}}}
    assert settings["defaults"]["console"]["language"] == "auto"
    assert named(settings["keys"], "console.language", "key")["choices"] == ["auto", "en", "zh"]
    assert named(settings["keys"], "tools.most", "key")["most"] == 200
    assert all(key["type"] for key in settings["keys"])
    assert settings["presets"][-1] == {"name": "own", "about": "<b>", "routes": []}
    assert settings["routes"] == named(settings["presets"], "mine")["routes"]
    assert settings["routes"][0] == {"name": "main", "model": "opus", "effort": "medium"}
    assert [model["id"] for model in settings["models"]["claude"]] == ["haiku", "sonnet", "opus", "fable"]


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_an_edit_keeps_the_rest_of_the_file(home, console, saved):
    home.write_config(saved('{\n  // mine\n  "band": true, // why\n  "verify": true\n}\n'))
    assert post(console, changes={"band": False}).json["values"] == {"band": False, "verify": True}
    assert home.config.read_bytes().decode() == saved(
        '{\n  // mine\n  "band": false, // why\n  "verify": true\n}\n'
    )
    answer = post(console, changes={"verify": None, "models.a/b-1.5.about": "简单", "tools.always": ["Read"]})
    assert answer.json == console.api("settings")
    assert answer.json["values"] == {
        "band": False,
        "models": {"a/b-1.5": {"about": "简单"}},
        "tools": {"always": ["Read"]},
    }


@pytest.mark.parametrize(
    ("bad", "error"),
    [
        ({"tools.most": 0}, "0 is not valid for most: use a number from 1 to 200"),
        ({"verify": "yes"}, "use true or false"),
        ({"subagents.instructions": {}}, "use text"),
        ({"nothing": None}, 'unknown setting "nothing"'),
        ({"judge": {}}, "is a group"),
    ],
)
def test_changes_are_all_or_none(home, console, bad, error):
    home.write_config("{}")
    reply = post(console, changes={"band": False} | bad)
    assert reply.status == 400 and error in reply.json["error"]
    assert home.config.read_text() == "{}"


def test_an_edit_from_elsewhere_is_a_conflict(home, console):
    seen = console.api("settings")["revision"]
    home.ok("preset", "auto")
    assert post(console, revision=seen, changes={"band": False}).status == 409
    assert post(console, "settings/restore", revision=seen).status == 409
    assert console.request("api/settings", {"changes": {"band": False}}).status == 409
    assert json.loads(home.config.read_text()) == {"preset": "auto"}


def test_of_edits_to_one_revision_one_wins(console):
    seen = console.api("settings")["revision"]
    with ThreadPoolExecutor(6) as pool:
        replies = pool.map(
            lambda most: post(console, revision=seen, changes={"tools.most": most}), range(1, 7)
        )
    assert sorted(reply.status for reply in replies) == [200] + [409] * 5


@pytest.mark.parametrize(("turns", "statuses"), [((1, 2), [200, 200]), ((2, 1), [200, 409])])
def test_a_pages_last_save_wins_in_whichever_order_they_come(home, console, turns, statuses):
    home.write_config("\ufeff// mine\r\n{}\r\n")
    seen = console.api("settings")["revision"]

    def save(turn, page="p"):
        return post(console, revision=seen, page=page, turn=turn, changes={"tools.most": turn}).status

    assert [save(turn) for turn in turns] == statuses
    assert console.api("settings")["values"] == {"tools": {"most": 2}}
    assert save(3, page="another") == 409
    home.ok("preset", "auto")
    assert save(4) == 409


def test_restoring_keeps_the_language_prices_and_a_backup(home, console):
    kept = {"console": {"language": "zh"}, "prices": {"m-1": {"input": 1}}, "off_in": ["/srv"]}
    before = json.dumps({"preset": "max"} | kept | {"console": {"theme": "dark", "language": "zh"}, "ttl": 5})
    home.write_config(before)
    for _ in range(2):
        assert post(console, "settings/restore").json["values"] == kept
        assert home.config.with_suffix(".json.bak").read_text() == before


@pytest.mark.parametrize("damaged", ['{"band": ', "[]", '{"bnad": true}', '{"console": {"language": 3}}'])
def test_a_damaged_file_is_reported_and_can_be_restored(home, console, damaged):
    home.write_config(damaged)
    assert "config.json" in console.api("settings")["error"]
    assert post(console, changes={"band": False}).status == 400
    assert "error" not in post(console, "settings/restore").json
    assert home.config.with_suffix(".json.bak").read_text() == damaged


def test_turning_text_off_erases_it(home, console):
    prompt = {"type": "user", "sessionId": "s", "uuid": "u", "timestamp": "2026-12-01T00:00:00Z"}
    transcript = home.path / ".claude/projects/p/s.jsonl"
    transcript.parent.mkdir(parents=True)
    transcript.write_text(json.dumps(prompt | {"message": {"role": "user", "content": "zebra"}}) + "\n")
    home.add_response(path=transcript)
    post(console, changes={"keep_prompt_text": True})
    console.api("import", {})
    for is_kept in True, False:
        post(console, changes={"keep_prompt_text": is_kept})
        assert any(b"zebra" in path.read_bytes() for path in home.data.glob("ledger*")) == is_kept


def test_a_key_is_saved_and_never_sent_back(home, console):
    reply = console.request("api/key", {"judge": "openrouter", "key": " made-up-key\n"})
    assert named(reply.json["judges"], "openrouter")["has_key"] and b"made-up-key" not in reply.body
    [keys] = home.path.rglob("keys.json")
    assert json.loads(keys.read_text()) == {"https://openrouter.ai/api": "made-up-key"}
    assert keys.stat().st_mode & 0o777 == 0o600
    assert not named(console.api("key", {"judge": "openrouter", "key": ""})["judges"], "openrouter")[
        "has_key"
    ]
    assert "made-up-key" not in keys.read_text()


@pytest.mark.parametrize(
    ("judge", "key", "error"),
    [
        ("nobody", "k", "unknown judge"),
        ("built-in", "k", "needs no key"),
        ("openai", "k", "an address first"),
        ("laya", "two\nlines", "one word"),
        ("laya", None, "one word"),
    ],
)
def test_a_key_that_cannot_be_kept_is_refused(console, judge, key, error):
    assert error in console.request("api/key", {"judge": judge, "key": key}).json["error"]


def test_a_hosts_models_are_those_of_its_last_start(home, console):
    pi = serve(home)
    pi.send("start")
    assert [model["id"] for model in console.api("settings")["models"]["pi"]] == [each["id"] for each in ACME]
    kept = home.data / "console/models-pi.json"
    written = kept.stat()
    pi.send("start")
    assert (kept.stat().st_ino, written.st_mode & 0o777) == (written.st_ino, 0o600)
    pi.send("start", models=[offer(SMALL, 5, listed=True), {}])
    assert console.api("settings")["models"]["pi"] == [{"id": SMALL, "input": 1, "output": 5, "listed": True}]
