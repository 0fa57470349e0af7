"""The real Codex CLI, in a scratch HOME, against a loopback Responses API."""

import json
import subprocess
from contextlib import contextmanager
from itertools import count

from support import npm
from support.driver import Driver
from support.extensions import write
from support.responses_api import USAGE, ResponsesApi

VERSION = "0.177.4"
CONFIG = """\
model = "{model}"
model_provider = "mock"
sandbox_mode = "danger-full-access"  # CI's containers cannot make a sandbox of their own
check_for_update_on_startup = false
analytics.enabled = false
skills.bundled.enabled = false

[features]
plugins = false  # their catalogue is on the network
shell_snapshot = false

[model_providers.mock]
name = "mock"
base_url = "{url}/v1"
wire_api = "responses"
env_key = "MOCK_KEY"
request_max_retries = 0
stream_max_retries = 0
"""


def program():
    package = npm.installed("@openai/codex", VERSION)
    return next(package.with_name(f"codex-{npm.PLATFORM}").glob("vendor/*/bin/codex"))


def script_call(tool, argument):
    """The newer models reach most tools through a script."""
    return {
        "type": "custom_tool_call",
        "name": "exec",
        "input": f"text(await tools.{tool}({json.dumps(argument)}))",
    }


def agent_call(name, **arguments):
    return {
        "type": "function_call",
        "namespace": "collaboration",
        "name": name,
        "arguments": json.dumps(arguments),
    }


WAIT = agent_call("wait_agent")


class AppServer:
    """Plays the terminal's part, which is a client of this same protocol."""

    def __init__(self, child):
        self.child = child
        self.ids = count()
        self.heard = []
        self.call("initialize", clientInfo={"name": "tests", "version": "1"})

    def until(self, wanted):
        while True:
            self.heard.append(json.loads(self.child.stdout.readline()))
            if wanted(self.heard[-1]):
                return self.heard[-1]

    def call(self, method, **params):
        serial = next(self.ids)
        print(
            json.dumps({"id": serial, "method": method, "params": params}), file=self.child.stdin, flush=True
        )
        answer = self.until(lambda message: message.get("id") == serial)
        assert "error" not in answer, answer
        return answer["result"]

    def finish(self, method, thread, **params):
        self.call(method, threadId=thread, **params)
        self.until(
            lambda each: each.get("method") == "turn/completed" and each["params"]["threadId"] == thread
        )

    def say(self, thread, prompt):
        self.finish("turn/start", thread, input=[{"type": "text", "text": prompt}])

    def hooks(self):
        return self.call("hooks/list")["data"][0]["hooks"]

    def approve_hooks(self):
        """What the terminal does when the user trusts them all."""
        state = {hook["key"]: {"trusted_hash": hook["currentHash"]} for hook in self.hooks()}
        edit = {"keyPath": "hooks.state", "value": state, "mergeStrategy": "upsert"}
        self.call("config/batchWrite", edits=[edit], reloadUserConfig=True)


class Codex(Driver):
    name = "codex"
    LIGHT, STANDARD, HEAVY = "gpt-6-luna", "gpt-6.1-terra", "gpt-6.2-sol"

    def __init__(self, home):
        super().__init__(home, ResponsesApi())
        self.folder = home.path / ".codex"
        write(self.folder / "config.toml", CONFIG.format(model=self.HEAVY, url=self.api.url))
        (home.root / "bin").mkdir(exist_ok=True)
        (home.root / "bin/codex").symlink_to(program())
        self.env |= {"PATH": f"{home.env['PATH']}:/usr/bin:/bin", "MOCK_KEY": "made-up"}
        tiers = {"light": self.LIGHT, "standard": self.STANDARD, "heavy": self.HEAVY}
        home.write_config(json.dumps({"hosts": {"codex": tiers}}))  # as for any provider but OpenAI
        self.api.reply_to = self.reply_waiting

    def reply_waiting(self, messages):
        """Starting an agent does not hold the turn, so an unscripted call that waits for it follows."""
        last = messages[-1]["content"]
        if last.startswith('{"task_name"'):
            return WAIT
        scripted = [each for each in messages if each["content"] != WAIT["name"]]
        return ResponsesApi.reply_to(self.api, scripted)

    @contextmanager
    def app_server(self):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(
            ["codex", "app-server"], **pipes, text=True, cwd=self.home.project, env=self.env
        ) as child:
            try:
                yield AppServer(child)
                child.communicate(timeout=60)
            finally:
                child.kill()

    @contextmanager
    def conversation(self):
        with self.app_server() as server:
            server.approve_hooks()
            yield server, server.call("thread/start", cwd=str(self.home.project))["thread"]["id"]

    def run(self, *prompts):
        with self.conversation() as (server, thread):
            for prompt in prompts:
                server.say(thread, prompt)
        return json.dumps(server.heard, ensure_ascii=False)

    def compact(self, before, after):
        with self.conversation() as (server, thread):
            for prompt in before:
                server.say(thread, prompt)
            server.finish("thread/compact/start", thread)
            server.say(thread, after)

    def route(self, text):
        runs = (
            each["params"]["run"]
            for each in json.loads(self.run(f"route: {text}"))
            if each.get("method") == "hook/completed"
        )
        return "\n".join(entry["text"] for run in runs for entry in run["entries"])

    def write(self, path, text):
        lines = "".join(f"+{line}\n" for line in text.splitlines())
        return script_call("apply_patch", f"*** Begin Patch\n*** Add File: {path}\n{lines}*** End Patch")

    def shell(self, command, **options):
        return script_call("exec_command", {"cmd": command, "login": False} | options)

    def subagent(self, brief, fork_turns="none"):
        return agent_call("spawn_agent", task_name="helper", message=brief, fork_turns=fork_turns)

    def add_skill(self, name, description):
        write(
            self.home.path / f".agents/skills/{name}/SKILL.md",
            f"---\nname: {name}\ndescription: {description}\n---\n",
        )

    def billed(self):
        return USAGE["input_tokens"] * len(self.api.requests), USAGE["output_tokens"] * len(self.api.requests)
