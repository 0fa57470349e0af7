"""The official MCP client, farebox mcp, and the real OpenCode on a loopback API."""

import json
import shutil
import subprocess
from pathlib import Path

from support import npm
from support.extensions import write
from support.messages_api import MessagesApi
from support.prompts import BULK
from support.scratch import FAREBOX
from support.stand_ins import move_tier


def add_opencode(home, api):
    """Returns its environment."""
    (home.root / "bin").mkdir()
    (home.root / "bin/opencode").symlink_to(
        npm.installed(f"opencode-{npm.PLATFORM}", "1.19.5") / "bin/opencode"
    )
    (home.root / "bin/git").symlink_to(shutil.which("git"))
    model = {"limit": {"context": 200000, "output": 8000}, "variants": {"high": {"effort": "high"}}}
    provider = {
        "npm": "@ai-sdk/anthropic",
        "options": {"baseURL": f"{api.url}/v1", "apiKey": "made-up"},
        "models": {"small-1": model},
    }
    folder = home.path / ".config/opencode"
    settings = {"enabled_providers": ["acme"], "provider": {"acme": provider}, "permission": {"bash": "ask"}}
    write(folder / "opencode.json", settings)
    # Or it would try to install its plugin library.
    write(folder / "package-lock.json", {"packages": {"": {"dependencies": {"@opencode-ai/plugin": "*"}}}})
    (folder / "node_modules").mkdir()
    switches = {f"OPENCODE_DISABLE_{each}": "1" for each in ("MODELS_FETCH", "AUTOUPDATE", "LSP_DOWNLOAD")}
    return home.env | switches | {"HTTPS_PROXY": api.url, "NO_PROXY": "127.0.0.1", "SHELL": "/bin/sh"}


def test_the_sdk_delegates_to_opencode(home):
    api = MessagesApi()
    env = add_opencode(home, api)
    move_tier(home, "light", "opencode")
    subprocess.run(["git", "init", "-q"], cwd=home.project, env=env, check=True)
    edit = {"tool": "write", "input": {"filePath": str(home.project / "new.txt"), "content": "x"}}
    unapproved = {"tool": "bash", "input": {"command": "echo x > forbidden.txt", "description": "Writes"}}
    api.script = {BULK: [edit, ["Renamed it.", unapproved]]}
    sdk = npm.installed("@modelcontextprotocol/client", "2.6.0")
    command = [shutil.which("node"), Path(__file__).with_name("mcp_client.mjs"), sdk, FAREBOX, BULK]
    with api:
        done = subprocess.run(command, cwd=home.project, env=env, capture_output=True, text=True, timeout=90)
        api.shutdown()
    assert done.returncode == 0, done.stderr
    seen = json.loads(done.stdout)
    assert [tool["name"] for tool in seen["tools"]] == ["delegate_light"]
    assert seen["progress"] and seen["progress"] == sorted(set(seen["progress"]))
    assert seen["result"]["content"][0]["text"] == "Renamed it.\n\ngit status:\n?? new.txt\n"
    assert api.turns()[0].choice == ("small-1", "high")
