"""The official MCP client on `farebox mcp`."""

import json
import shutil
import subprocess
from pathlib import Path

from support import npm
from support.scratch import FAREBOX


def call_first_tool(home, env, version="", **arguments):
    """Gives the `tools` that were listed, the `progress` that was reported and the `result`."""
    sdk = npm.installed("@modelcontextprotocol/client", "2.6.0")
    command = [shutil.which("node"), Path(__file__).with_suffix(".mjs"), sdk, FAREBOX, json.dumps(arguments)]
    done = subprocess.run(
        [*command, version], cwd=home.project, env=env, capture_output=True, text=True, timeout=90
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)
