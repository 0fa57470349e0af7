"""The official MCP client, farebox mcp, and the real OpenCode on a loopback API."""

import subprocess

import pytest
from support.mcp_client import call_first_tool
from support.opencode import OpenCode1, model
from support.prompts import BULK
from support.stand_ins import move_tier


@pytest.mark.parametrize("version", ["", "2026-07-28"])
def test_the_sdk_delegates_to_opencode(home, version):
    opencode = OpenCode1(home)
    api, env = opencode.api, opencode.env
    provider = opencode.settings["provider"]["acme"] | {"models": {"small-1": model(1)}}
    opencode.configure(model="acme/small-1", provider={"acme": provider}, permission={"bash": "ask"})
    move_tier(home, "light", "opencode")
    subprocess.run(["git", "init", "-q"], cwd=home.project, env=env, check=True)
    edit = {"tool": "write", "input": {"filePath": str(home.project / "new.txt"), "content": "x"}}
    unapproved = {"tool": "bash", "input": {"command": "echo x > forbidden.txt", "description": "Writes"}}
    api.script = {BULK: [edit, ["Renamed it.", unapproved]]}
    with api:
        seen = call_first_tool(home, env, version, task=BULK)
        api.shutdown()
    assert [tool["name"] for tool in seen["tools"]] == ["delegate_light"]
    assert seen["progress"] and seen["progress"] == sorted(set(seen["progress"]))
    assert seen["result"]["content"][0]["text"] == "Renamed it.\n\ngit status:\n?? new.txt\n"
    assert api.turns()[0].choice == ("small-1", "high")
