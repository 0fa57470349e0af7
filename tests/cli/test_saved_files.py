"""Each file that people save gives the same result as a clean one, or a message that names the cause."""

import json
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest
from support import skills
from support.claude_history import response
from support.handoffs import NOTE
from support.prompts import BULK, HARD, OPUS, TINY
from support.scratch import Scratch
from support.skills import PDF, SKILLS

HISTORIES = Path(__file__).parent / "histories"
ODD = 'Zoë\'s "old" $HOME [1] 100%s #2?'
NOT_UTF8 = "save it as UTF-8"

FORMS = {
    "clean": str.encode,
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "padded": lambda text: (text.replace("\n", " \n") + "\n\n").encode(),
    "unended": lambda text: text.rstrip("\n").encode(),
    "linked": str.encode,
}
each_form = pytest.mark.parametrize("form", FORMS)
each_utf16 = pytest.mark.parametrize("form", ["utf-16", "utf-16-be"])


@pytest.fixture
def home(tmp_path):
    """Every test here has its HOME and project under an awkward name."""
    root = tmp_path.resolve() / ODD
    root.mkdir()
    scratch = Scratch(root)
    yield scratch
    scratch.close()


def save(home, path, text, form="clean"):
    path.parent.mkdir(parents=True, exist_ok=True)
    if form == "linked":
        path.symlink_to(home.root / f"dotfile {next(home.ids)}")
    path.write_bytes(FORMS[form](text) if form in FORMS else text.encode(form))
    return path


def jsonl(*lines):
    return "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines)


CONFIG = '{\n  // mine\n  "preset": "auto", /* é */\n  "subagents": {"instructions": "café"},\n}\n'


@each_form
def test_config(home, form):
    saved = save(home, home.config, CONFIG, form).read_bytes()
    assert home.ok("config", "subagents.instructions") == "café\n"
    home.ok("config", "verify", "on")
    assert home.ok("config", "verify") == "true\n"
    home.ok("config", "--unset", "verify")
    assert (home.config.read_bytes(), home.config.is_symlink()) == (saved, form == "linked")


@each_utf16
def test_config_in_utf16(home, form):
    saved = save(home, home.config, CONFIG, form).read_bytes()
    assert NOT_UTF8 in home.error("config", "verify", "on")
    assert home.config.read_bytes() == saved


OTHERS_HOOK = '{\n  "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "café"}]}]}\n}\n'
HOST_SETTINGS = {
    "claude": (".claude/settings.json", OTHERS_HOOK),
    "codex": (".codex/hooks.json", OTHERS_HOOK),
    "opencode": (".config/opencode/tui.jsonc", '{\n  // café\n  "plugin": ["other",],\n}\n'),
    "hermes": (".hermes/config.yaml", "# café\nplugins:\n  enabled:  # mine\n    - other\n"),
}
each_host = pytest.mark.parametrize("host", HOST_SETTINGS)


def save_settings(home, host, form="clean", opening=""):
    name, text = HOST_SETTINGS[host]
    return save(home, home.path / name, opening + text, form)


def refusal(home, host, path):
    saved = path.read_bytes()
    message = home.error("init", "--yes", "--host", host)
    assert str(path) in message and path.read_bytes() == saved
    return message


@each_host
@each_form
def test_a_hosts_settings_are_edited_and_restored(home, host, form):
    path = save_settings(home, host, form)
    if (host, form) == ("codex", "bom"):  # Codex itself cannot read it
        assert "byte-order mark" in refusal(home, host, path)
        return
    saved = path.read_bytes()
    home.ok("init", "--yes", "--host", host)
    edited = path.read_bytes()
    assert b"farebox" in edited and path.is_symlink() == (form == "linked")
    assert edited.count(b"\r\n") == (edited.count(b"\n") if form == "crlf" else 0)
    home.ok("uninstall", "--yes")
    assert (path.read_bytes(), path.is_symlink()) == (saved, form == "linked")


@each_host
@each_utf16
def test_a_hosts_settings_in_utf16(home, host, form):
    assert NOT_UTF8 in refusal(home, host, save_settings(home, host, form))


@pytest.mark.parametrize("host", ["claude", "codex"])
def test_a_comment_that_the_host_cannot_read_is_named(home, host):
    path = save_settings(home, host, opening="// mine\n")
    assert "line 1, column 1: this comment" in refusal(home, host, path)


@each_host
def test_a_link_to_nothing_is_not_replaced(home, host):
    path = save_settings(home, host, "linked")
    path.resolve().unlink()
    assert "link to a file that does not exist" in home.error("init", "--yes", "--host", host)
    assert path.is_symlink()


def test_the_installed_commands_run_from_a_linked_folder(home):
    (home.root / "dotfiles").mkdir()
    (home.path / ".claude").symlink_to(home.root / "dotfiles")
    home.ok("init", "--yes", "--host", "claude")
    command = json.loads((home.root / "dotfiles/settings.json").read_text())["statusLine"]["command"]
    line = subprocess.check_output(["/bin/sh", "-c", command], input=b"{}", env=home.env)
    assert line.startswith(b"inherit")
    home.ok("uninstall", "--yes")
    assert (home.path / ".claude").is_symlink() and not list((home.root / "dotfiles").iterdir())


@each_form
def test_codex_config(home, form):
    save(home, home.path / ".codex/config.toml", "[features] # café\nhooks = false\n", form)
    home.ok("init", "--yes", "--host", "codex")
    assert "hooks are disabled" in home.run("doctor", COLUMNS="999").stdout


def verdict_on(home, name):
    call = {"file_path": str(home.project / name), "content": "console.log(1)\n"}
    answer = home.hook("PreToolUse", tool_name="Write", tool_input=call) or {}
    return answer.get("hookSpecificOutput", {}).get("permissionDecisionReason", "")


RULES = '---\npaths:\n  - "caf\\u00e9/**" # ours\n---\n<!-- mine -->\n\n- Never use `console.log`.\n'


@each_form
def test_instructions(auto, form):
    save(auto, auto.project / ".claude/rules/règles de style.md", RULES, form)
    assert "règles de style.md:7" in verdict_on(auto, "café/a.ts")
    assert verdict_on(auto, "other/a.ts") == ""


@each_utf16
def test_instructions_in_utf16(home, form):
    save(home, home.project / "CLAUDE.md", RULES, form)
    assert NOT_UTF8 in home.run("rules", COLUMNS="999").stdout


def model_for(home, front_matter, form="clean"):
    save(home, home.path / ".claude/agents/an agent.md", f"---\n{front_matter}\n---\nHelp.\n", form)
    call = {"description": "a task", "prompt": BULK, "subagent_type": "café"}
    answer = home.hook("PreToolUse", tool_name="Agent", tool_input=call, model=OPUS)
    return answer["hookSpecificOutput"]["updatedInput"].get("model")


@each_form
def test_an_agents_definition(auto, form):
    assert model_for(auto, "name: café\n# mine\nmodel: inherit", form) == "haiku"


@pytest.mark.parametrize(
    ("front_matter", "model"),
    [
        ('name: "caf\\u00e9"', "haiku"),
        ('name: "caf\\xE9"', "haiku"),
        ("name: >-\n  café", "haiku"),
        ("name: café\nmodel: inherit # was: opus", "haiku"),
        ("name: café\ndescription: Use when: [always", "haiku"),
        ("name: café\nmodel:\n  opus", None),
    ],
)
def test_front_matter_is_yaml(auto, front_matter, model):
    assert model_for(auto, front_matter) == model


def hinted_skill(home, about, form="clean"):
    home.ok("config", "hints", "on")
    skills.install(home, without=["pdf"])
    save(home, home.path / ".claude/skills/paper/SKILL.md", f"---\ndescription: {about}\n---\nSteps.\n", form)
    return home.hook("UserPromptSubmit", prompt=PDF)["hookSpecificOutput"]["additionalContext"]


@each_form
def test_a_skills_definition(home, form):
    assert 'the skill "paper"' in hinted_skill(home, SKILLS["pdf"], form)


def test_escapes_in_a_description_are_decoded(home):
    escaped = "".join(f"\\u{ord(letter):04x}" for letter in SKILLS["pdf"])
    assert 'the skill "paper"' in hinted_skill(home, f'"{escaped}"')


@pytest.mark.parametrize(
    ("host", "name"),
    [
        ("claude", "home/.claude/agents/team/a.md"),
        ("claude", "project/.claude/skills/a/SKILL.md"),
        ("codex", "home/.codex/config.toml"),
        ("codex", "home/.codex/agents/a.toml"),
        ("pi", "home/.pi/agent/settings.json"),
    ],
)
def test_doctor_names_a_definition_in_utf16(home, host, name):
    home.ok("init", "--yes", "--host", host)
    path = save(home, home.root / name, "# mine\n", "utf-16")
    assert f"{path}: this is not UTF-8" in home.run("doctor", COLUMNS="999").stdout


def handoff(home, form):
    save(home, home.path / ".claude/handoffs/project/l'été.md", NOTE, form)
    [found] = home.report("handoffs")["handoffs"]
    return found


@each_form
def test_a_handoff(home, form):
    found = handoff(home, form)
    assert (found["title"], len(found["steps"])) == ("Retry failed uploads", 3)


@each_utf16
def test_a_handoff_in_utf16(home, form):
    assert NOT_UTF8 in handoff(home, form)["error"]


ROSTER = jsonl(*({"name": name, "description": about} for name, about in SKILLS.items()))
CASES = jsonl({"text": TINY, "bucket": "tiny"}, {"text": HARD, "bucket": "hard"})
MESSAGES = [{"role": "user", "content": [{"type": "text", "text": "café"}]}]
TRANSCRIPT = jsonl({"type": "user", "uuid": "u", "message": MESSAGES[0]})
DOCUMENT = json.dumps({"messages": MESSAGES}, indent=1) + "\n"


@each_form
def test_a_roster(home, form):
    path = save(home, home.root / "my skills.jsonl", ROSTER, form)
    answer = home.ok("decide", "skill", "--roster", path, stdin=jsonl({"text": PDF}))
    assert json.loads(answer) == {"skill": "pdf"}


@each_form
def test_decides_input(home, form):
    answers = home.ok("decide", "bucket", stdin=FORMS[form](CASES)).splitlines()
    assert [json.loads(answer)["bucket"] for answer in answers] == ["tiny", "hard"]


@each_form
def test_cases(home, form):
    assert "(2 of 2)" in home.ok("selftest", "--cases", save(home, home.root / "cases", CASES, form))


@each_form
@pytest.mark.parametrize("text", [TRANSCRIPT, DOCUMENT], ids=["transcript", "document"])
def test_a_conversation_to_compact(home, text, form):
    assert home.report("compact", save(home, home.root / "talk", text, form))["messages"] == MESSAGES


@pytest.mark.parametrize(
    ("command", "text"),
    [
        ("decide skill --roster", ROSTER),
        ("decide bucket", CASES),
        ("selftest --cases", CASES),
        ("compact", DOCUMENT),
    ],
    ids=["roster", "decide", "cases", "compact"],
)
@pytest.mark.parametrize(
    ("form", "opening", "cause"),
    [("utf-16", "", NOT_UTF8), ("utf-16-be", "", NOT_UTF8), ("clean", "// mine\n", "this comment")],
)
def test_input_that_is_not_json_is_named(home, command, text, form, opening, cause):
    path = save(home, home.root / "input", opening + text, form)
    named = [] if command == "decide bucket" else [path]
    assert cause in home.error(*command.split(), *named, stdin=path.read_bytes())


# By host: where it lies, its text, and its output tokens.
TRANSCRIPTS = {
    "claude": (".claude/projects/-café/s.jsonl", jsonl(response(1), response(2)), 100),
    "codex": (".codex/sessions/2027/01/02/r.jsonl", (HISTORIES / "codex-fork.jsonl").read_text(), 50),
    "pi": (".pi/agent/sessions/--café--/s.jsonl", (HISTORIES / "pi-session.jsonl").read_text(), 150),
}


def output_tokens(home):
    home.ok("cost")
    return sum(row["output"] for row in home.rows("requests"))


@each_form
@pytest.mark.parametrize("host", TRANSCRIPTS)
def test_a_history(home, host, form):
    name, text, tokens = TRANSCRIPTS[host]
    save(home, home.path / name, text, form)
    assert output_tokens(home) == tokens


@each_utf16
@pytest.mark.parametrize("host", TRANSCRIPTS)
def test_a_history_in_utf16(home, host, form):
    name, text, _ = TRANSCRIPTS[host]
    path = save(home, home.path / name, text, form)
    assert f"{path}: this is not UTF-8" in home.run("cost").stderr


@pytest.mark.parametrize(
    ("name", "script"),
    [
        (".local/share/opencode/opencode.db", "opencode1.sql"),
        (".local/share/opencode/opencode.db", "opencode2.sql"),
        (".hermes/state.db", "hermes.sql"),
    ],
)
def test_a_linked_database(home, tmp_path, name, script):
    (tmp_path / "plain").mkdir()
    plain = Scratch(tmp_path / "plain")
    for each in (plain, home):
        (each.path / name).parent.mkdir(parents=True)
    with closing(sqlite3.connect(plain.path / name)) as db:
        db.executescript((HISTORIES / script).read_text())
    (home.path / name).symlink_to(shutil.copy(plain.path / name, home.root / "moved.db"))
    assert output_tokens(home) == output_tokens(plain) > 0
