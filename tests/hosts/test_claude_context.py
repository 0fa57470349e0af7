"""The Context pane and unused extensions, with a real server, plugin and skills."""

import json
import subprocess
import sys

from support import mcp_server
from support.extensions import add_skill, write

SERVER = {"command": sys.executable, "args": [mcp_server.__file__]}


def install_plugin(home, claude):
    shop = home.root / "shop"
    offer = {"name": "shop", "owner": {"name": "us"}, "plugins": [{"name": "kit", "source": "./kit"}]}
    write(shop / ".claude-plugin/marketplace.json", offer)
    write(shop / "kit/.claude-plugin/plugin.json", {"name": "kit"})
    write(shop / "kit/skills/gamma/SKILL.md", "---\ndescription: Does a third thing.\n---\nDo it.")
    for words in (["marketplace", "add", shop], ["install", "kit@shop"]):
        subprocess.run([claude.program, "plugin", *words], env=claude.env, cwd=home.project, check=True)


def unused(home):
    report = home.report("unused", "--now")
    return {each["name"] for kind in ("servers", "plugins", "skills") for each in report[kind]["unused"]}


def test_what_is_loaded_and_not_used_is_listed_until_its_fix_is_run(home, claude):
    state = home.path / ".claude.json"
    write(state, json.loads(state.read_text()) | {"mcpServers": {"my-words": SERVER, "spare one": SERVER}})
    for name in ("alpha", "beta"):
        add_skill(home, name)
    write(home.project / "CLAUDE.md", "The shop sells many kinds of things.\n" * 500)
    install_plugin(home, claude)
    claude.open("--allowedTools", "mcp__my-words")
    claude.converse("/alpha")
    claude.api.script = {"look it up": [{"tool": "mcp__my-words__look_up", "input": {}}, "looked it up"]}
    claude.type("look it up")
    claude.wait_until(lambda: "looked it up" in claude.screen() and claude.is_idle())
    claude.wait_until(lambda: unused(home) == {"spare one", "kit@shop", "beta"})

    claude.type("/route context")
    for text in ("compacts at", "In use", "Not sent", "Largest skills", "CLAUDE.md"):
        claude.wait_for(text)
    claude.tmux("send-keys", "Escape")
    claude.wait_until(lambda: "Not sent" not in claude.screen())

    report = home.report("unused", "--now")
    claude.type("/route unused --now")
    claude.wait_for("/mcp disable spare one")
    claude.tmux("send-keys", "Escape")
    claude.wait_until(lambda: "/mcp disable spare one" not in claude.screen())
    for kind, says in (("servers", "Turned off MCP server"), ("plugins", "Turned off kit")):
        claude.type(report[kind]["unused"][0]["fix"])
        claude.wait_for(says)
    claude.wait_until(lambda: unused(home) == {"beta"})
    assert home.failures() == {}
