"""Claude Code, for the contract tests."""

import json
import sys

from support import skills
from support.claude_code import NEWEST, ClaudeCode, agent_call
from support.driver import Driver
from support.extensions import write
from support.messages_api import USAGE
from support.prompts import HAIKU, OPUS, SONNET
from support.scratch import ROOT


class ClaudeDriver(Driver):
    name = "claude"
    LIGHT, STANDARD, HEAVY = HAIKU, SONNET, OPUS

    def __init__(self, home):
        self.claude = ClaudeCode(home, NEWEST)
        self.claude.env["ENABLE_TOOL_SEARCH"] = "true"
        self.flags = ["--model", "opus"]
        super().__init__(home, self.claude.api)
        self.env = self.claude.env

    def close(self):
        self.claude.close()

    def run(self, *prompts):
        resumed = [[], *[["--continue"]] * (len(prompts) - 1)]
        return json.dumps(
            [
                self.claude.run(prompt, *self.flags, *more)
                for prompt, more in zip(prompts, resumed, strict=True)
            ]
        )

    def compact(self, before, after):
        self.run(*before, "/compact", after)

    def route(self, text):
        return self.run(f"/route {text}")

    def status_line(self, prompt):
        self.home.ok("band", "off")
        self.claude.open(*self.flags)
        self.claude.wait_for("total $0.00")
        self.claude.converse(prompt)
        return self.claude.screen()

    def write(self, path, text):
        return {"tool": "Write", "input": {"file_path": str(path), "content": text}}

    def shell(self, command):
        return {"tool": "Bash", "input": {"command": command}}

    def subagent(self, brief):
        return agent_call(brief, "general-purpose")

    def add_skill(self, name, description):
        write(self.home.path / f".claude/skills/{name}/SKILL.md", skills.skill_file(description))

    def add_tools(self, tools):
        server = {
            "command": sys.executable,
            "args": [str(ROOT / "tests/support/mcp_server.py"), json.dumps(tools)],
            "alwaysLoad": True,
        }
        self.flags = ["--mcp-config", json.dumps({"mcpServers": {"things": server}}), *self.flags]

    def tool_names(self, request):
        return [tool["name"] for tool in request.body["tools"] if not tool.get("defer_loading")]

    def billed(self):
        count = len(self.api.requests)
        return count * (sum(USAGE.values()) - USAGE["output_tokens"]), count * USAGE["output_tokens"]
