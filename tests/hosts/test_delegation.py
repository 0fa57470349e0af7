"""The official MCP client, farebox mcp, and the real OpenCode on a loopback API."""

import json
import shutil
import subprocess
from pathlib import Path

from support import npm
from support.opencode import OpenCode1, model
from support.prompts import BULK
from support.scratch import FAREBOX
from support.stand_ins import move_tier


def test_the_sdk_delegates_to_opencode(home):
    opencode = OpenCode1(home)
    api, env = opencode.api, opencode.env
    provider = opencode.settings["provider"]["acme"] | {"models": {"small-1": model(1)}}
    opencode.configure(model="acme/small-1", provider={"acme": provider}, permission={"bash": "ask"})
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
