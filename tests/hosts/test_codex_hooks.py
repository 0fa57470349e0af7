"""What the contract does not cover of the real Codex."""

import json
import subprocess

import pytest
from support.codex import Codex
from support.extensions import write
from support.prompts import BULK, HARD, STANDARD, TINY
from support.scratch import FAREBOX


@pytest.fixture
def codex(home):
    driver = Codex(home)
    assert "will ask you to approve" in home.ok("init", "--yes", "--preset", "auto", "--host", "codex")
    home.ok("config", "briefs", "off")
    yield driver
    driver.close()


def test_approval_is_the_users_and_outlasts_an_upgrade(home, codex):
    assert "awaiting your approval" in home.run("doctor").stdout
    with codex.app_server() as server:
        assert {hook["trustStatus"] for hook in server.hooks()} == {"untrusted"}
        server.approve_hooks()
    (home.data / "program/farebox").write_text("an older program")
    home.ok("init", "--yes", "--host", "codex")
    assert "approved" in home.run("doctor").stdout
    with codex.app_server() as server:
        assert [hook["trustStatus"] for hook in server.hooks()] == ["trusted"] * 7


def test_start_chooses_the_model_and_it_is_no_ceiling(codex):
    with codex.app_server() as server:
        server.approve_hooks()
    codex.api.script = {TINY: [codex.subagent(HARD), "it is pushed"], HARD: ["found"]}
    subprocess.run(["git", "init", "-q"], cwd=codex.home.project, env=codex.env, check=True)
    assert "it is pushed" in codex.execute([FAREBOX, "start", TINY])
    assert {each.choice for each in codex.api.turns()} == {(codex.LIGHT, "low")}
    assert {each.model for each in codex.api.turns(True)} == {codex.HEAVY}


def test_a_fork_with_an_encrypted_brief_is_routed_checked_and_saves(home, codex):
    write(home.project / "AGENTS.md", "- Never run `touch`.\n")
    sealed = "gAAAAAB" + "x" * 80
    codex.api.script = {
        BULK: [codex.subagent(sealed, fork_turns="all"), "all done"],
        sealed: [codex.shell("touch made"), "renamed"],
    }
    codex.run(BULK)
    assert {each.choice for each in codex.api.turns(True)} == {(codex.LIGHT, "high")}
    assert "AGENTS.md:1" in codex.api.turns(True)[-1].text and not (home.project / "made").exists()
    assert [row["routed_from"] for row in home.rows("requests") if row["model"] == codex.LIGHT] == [
        codex.HEAVY
    ] * 2
    assert home.report("status")["savings"]["saved"] > 0


def test_a_model_that_codex_refuses_is_not_named_again(home, codex):
    config = codex.folder / "config.toml"
    catalogue = json.loads(codex.execute(["codex", "debug", "models", "--bundled"]))
    own = [model for model in catalogue["models"] if model["slug"] == codex.HEAVY]
    write(home.root / "models.json", json.dumps({"models": own}))
    write(config, f'model_catalog_json = "{home.root}/models.json"\n{config.read_text()}')
    # Codex has read the file by then, so only it knows that it lacks the light model.
    codex.api.before_reply = lambda _: write(home.root / "models.json", json.dumps(catalogue))
    codex.api.script = {HARD: [codex.subagent(BULK)] * 3, BULK: ["renamed"]}  # light, standard, own
    codex.run(HARD)
    assert "Unknown model" in codex.api.turns()[1].text
    assert {each.model for each in codex.api.turns(True)} == {codex.HEAVY}


def test_a_repeated_call_goes_ahead_with_a_warning(home, codex):
    write(home.project / "AGENTS.md", "- Never run `touch`.\n")
    codex.api.script = {HARD: [codex.shell("touch made")] * 2}
    codex.run(HARD)
    assert (home.project / "made").exists() and "This went ahead" in codex.api.turns()[-1].text


def test_exact_words_come_back_after_a_compaction(home, codex):
    steps = [
        codex.write(home.project / "heron.js", "1\n"),
        codex.shell("exit 3 # AZURE"),
        "Shall I use plan B-7?",
    ]
    codex.api.script = {HARD: steps}
    codex.api.side_reply = "A SUMMARY"
    codex.compact([HARD], STANDARD)
    after = codex.api.turns()[-1].text
    assert all(words in after for words in ["A SUMMARY", "plan B-7?", "heron.js", "exit 3 # AZURE"])
    assert home.report("cost", "daily")["totals"]["outputTokens"] == codex.billed()[1]


def test_inherit_adds_nothing(home, codex):
    home.ok("preset", "inherit")
    codex.api.script = {HARD: [codex.subagent(BULK), "all done"], BULK: ["renamed"]}
    codex.compact([HARD], TINY)
    assert {each.choice for each in codex.api.requests} == {codex.api.requests[0].choice}
    assert not [each for each in codex.api.requests if "[farebox]" in each.text]
