"""The real OpenCode 1 and 2, from npm, in a scratch HOME with a made-up key and a loopback API."""

import base64
import json
import re
import shutil
import subprocess
from http.client import HTTPConnection
from urllib.parse import quote

from support import npm
from support.driver import Driver
from support.extensions import write
from support.messages_api import USAGE, MessagesApi
from support.waiting import wait_until

PASSWORD = "made-up"
TOOLS_PLUGIN = """
const execute = async () => ({ content: 'found' })
const rest = { input: { type: 'object' }, options: { codemode: false }, execute }
const add = all =>
  Object.entries(%s).forEach(([name, description]) => all.add({ name, description, ...rest }))
export default { id: 'things', setup: async host => void (await host.tool.transform(add)) }
"""


def model(usd):
    return {
        "limit": {"context": 200000, "output": 8000},
        "cost": {"input": usd, "output": 5 * usd, "cache_read": usd / 10, "cache_write": usd * 1.25},
        "variants": {effort: {"effort": effort} for effort in ("low", "medium", "high")},
    }


class OpenCode(Driver):
    """Conversations go through `opencode serve`, which starts once for all of a test's prompts."""

    name = "opencode"
    thinks = True
    LIGHT, STANDARD, HEAVY = "claude-haiku-4-5", "claude-sonnet-4-6", "claude-opus-4-6"
    package: tuple[str, str]
    patch_tool: str
    terminal_flags = ()

    def __init__(self, home):
        super().__init__(home, MessagesApi())
        self.server = self.socket = self.session = None
        self.folder = home.path / ".config/opencode"
        self.program = home.root / "bin/opencode"
        self.program.parent.mkdir(exist_ok=True)
        self.program.symlink_to(npm.installed(*self.package) / "bin/opencode")
        (home.root / "tmp").mkdir()
        write(home.root / "models.json", {})
        provider = {
            "npm": "@ai-sdk/anthropic",
            "options": {"baseURL": f"{self.api.url}/v1", "apiKey": "made-up"},
        }
        models = {self.LIGHT: model(1), self.STANDARD: model(3), self.HEAVY: model(5)}
        self.settings = {
            "model": f"acme/{self.HEAVY}",
            "enabled_providers": ["acme", "other"],
            "provider": {
                "acme": provider | {"models": models},
                "other": provider | {"models": {"mini": model(0.1)}},
            },
            "agent": {"title": {"disable": True}},
            "snapshot": False,
        }
        self.configure()
        self.env |= {
            f"OPENCODE_DISABLE_{each}": "1" for each in ("MODELS_FETCH", "AUTOUPDATE", "LSP_DOWNLOAD")
        }
        self.env |= {
            "PATH": f"{self.program.parent}:/usr/bin:/bin",
            "TMPDIR": str(home.root / "tmp"),
            "SHELL": "/bin/sh",
            "TERM": "xterm-256color",
            "LANG": "C.UTF-8",
            # Whatever else it tries to reach gets no further than the mock.
            "HTTPS_PROXY": self.api.url,
            "NO_PROXY": "127.0.0.1",
            "npm_config_registry": self.api.url,
            # Reading its own list of every provider's models is half of its start.
            "OPENCODE_MODELS_PATH": str(home.root / "models.json"),
            # Compiling its hot code takes longer than a short run gains from it.
            "BUN_JSC_useDFGJIT": "0",
        }

    def configure(self, **settings):
        self.settings |= settings
        write(self.folder / "opencode.json", self.settings)

    def close(self):
        self.stop()
        if self.socket:
            self.tmux("kill-server")
        super().close()

    def stop(self):
        if self.server:
            self.server.kill()
            self.server.wait()
            self.server = None

    def serve(self):
        log = self.home.root / "server.log"
        with open(log, "w") as output:
            self.server = subprocess.Popen(
                [self.program, "serve", "--hostname", "127.0.0.1", "--port", "0"],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                cwd=self.home.project,
                env=self.env | {"OPENCODE_SERVER_PASSWORD": PASSWORD},
            )
        self.port = int(
            wait_until(lambda: re.search(r"127\.0\.0\.1:(\d+)\s", log.read_text()), log.read_text)[1]
        )

    def request(self, path, body=None):
        if not self.server:
            self.serve()
        headers = {
            "authorization": "Basic " + base64.b64encode(f"opencode:{PASSWORD}".encode()).decode(),
            "content-type": "application/json",
            "x-opencode-directory": quote(str(self.home.project)),
        }
        connection = HTTPConnection("127.0.0.1", self.port, timeout=120)
        method, text = ("GET", None) if body is None else ("POST", json.dumps(body))
        connection.request(method, path, text, headers | {"connection": "close"})
        return connection.getresponse()

    def call(self, path, body=None):
        with self.request(path, body) as response:
            text = response.read().decode()
        assert response.status < 300, text
        return json.loads(text or "null")

    def run(self, *prompts):
        self.begin()
        for prompt in prompts:
            self.say(prompt)
        return json.dumps(self.messages())

    def resume(self, prompt):
        self.stop()
        self.say(prompt)

    def compact(self, before, after):
        self.run(*before)
        self.summarise()
        self.api.script = {}  # or the prompts in the summary would be answered again
        self.say(after)

    def choices(self):
        return [each.choice for each in self.api.turns()]

    def add_skill(self, name, description):
        text = f"---\nname: {name}\ndescription: {description}\n---\nDo it well.\n"
        write(self.folder / "skills" / name / "SKILL.md", text)

    def billed(self):
        answered = sum(each.status == 200 for each in self.api.requests)
        return answered * (sum(USAGE.values()) - USAGE["output_tokens"]), answered * USAGE["output_tokens"]

    # The terminal.

    def tmux(self, *args):
        command = [shutil.which("tmux"), "-u", "-f", "/dev/null", "-S", self.socket, *args]
        return subprocess.run(
            command, capture_output=True, text=True, cwd=self.home.root, env=self.env
        ).stdout

    def screen(self):
        return self.tmux("capture-pane", "-p")

    def wait_for(self, pattern):
        wait_until(lambda: re.search(pattern, self.screen()), self.screen)
        return self.screen()

    def open(self):
        self.socket = "tmux"  # relative, as a socket's path is short
        command = ["env", self.program, *self.terminal_flags]
        self.tmux("new", "-d", "-x", "140", "-y", "50", "-c", self.home.project, *command)
        self.wait_for(self.HEAVY)
        # Plugins load after the first frame.
        self.tmux("send-keys", "-l", "/rout")
        self.wait_for("Farebox: where")
        self.tmux("send-keys", *["BSpace"] * len("/rout"))
        wait_until(lambda: "Farebox: where" not in self.screen(), self.screen)

    def type(self, text):
        self.tmux("send-keys", "-l", text)
        self.wait_for(re.escape(text[:40]))
        self.tmux("send-keys", "Enter")

    def route(self, text):
        self.open()
        self.type(f"/route {text}")
        return self.wait_for(r"Farebox +esc")

    def status_line(self, prompt):
        self.open()
        self.type(prompt)
        return self.wait_for(r"auto: .*total \$")


class OpenCode1(OpenCode):
    package = (f"opencode-{npm.PLATFORM}", "1.19.5")
    patch_tool = "apply_patch"

    def begin(self):
        self.session = self.call("/session", {"title": "a test"})["id"]

    def messages(self):
        return self.call(f"/session/{self.session}/message")

    def say(self, text, **fields):
        self.call(f"/session/{self.session}/message", {"parts": [{"type": "text", "text": text}]} | fields)
        wait_until(self.has_settled, self.messages)

    def has_settled(self):
        """The plugin may start a turn again when it has ended."""
        last = self.messages()[-1]["info"]
        if last.get("finish") != "stop" or self.call("/session/status"):
            return False
        if (self.folder / "plugins/farebox.js").exists():
            self.catch_up()
        return self.messages()[-1]["info"]["id"] == last["id"]

    def catch_up(self):
        """The plugin answers a terminal only after the events before."""
        command = "farebox.server " + json.dumps({"kind": "command", "text": "help", "columns": 80})
        with self.request("/event") as events:
            events.readline()
            self.call("/tui/publish", {"type": "tui.command.execute", "properties": {"command": command}})
            assert any(b"farebox.terminal" in line and b"output" in line for line in events)

    def own_model(self):
        """What a terminal that opened the conversation would select."""
        return [each["info"] for each in self.messages() if each["info"]["role"] == "user"][-1]["model"][
            "modelID"
        ]

    def say_to(self, model, text):
        self.say(text, model={"providerID": "acme", "modelID": model})

    def summarise(self):
        self.call(f"/session/{self.session}/summarize", {"providerID": "acme", "modelID": self.HEAVY})

    def write(self, path, text):
        return {"tool": "write", "input": {"filePath": str(path), "content": text}}

    def read(self, path):
        return {"tool": "read", "input": {"filePath": str(path)}}

    def shell(self, command):
        return {"tool": "bash", "input": {"command": command, "description": "Runs it"}}

    def subagent(self, brief):
        return {
            "tool": "task",
            "input": {"description": "a task", "prompt": brief, "subagent_type": "general"},
        }

    def add_tools(self, tools):
        for name, description in tools.items():
            tool = f"{{ description: {json.dumps(description)}, args: {{}}, execute: async () => 'found' }}"
            write(self.folder / f"tools/{name}.js", f"export default {tool}\n")


class OpenCode2(OpenCode):
    package = (f"@opencode/cli-{npm.PLATFORM}", "2.2.5")
    patch_tool = "patch"
    terminal_flags = ("--standalone",)

    def begin(self):
        body = {"title": "a test", "location": {"directory": str(self.home.project)}}
        self.session = self.call("/api/session", body)["data"]["id"]

    def messages(self):
        return self.call(f"/api/session/{self.session}/context")["data"]

    def finish(self, verb, body):
        self.call(f"/api/session/{self.session}/{verb}", body)
        self.call(f"/api/experimental/session/{self.session}/wait", {})

    def say(self, text):
        self.finish("prompt", {"text": text})

    def own_model(self):
        return self.call(f"/api/session/{self.session}")["data"]["model"]["id"]

    def say_to(self, model, text):
        self.call(f"/api/session/{self.session}/model", {"model": {"providerID": "acme", "id": model}})
        self.say(text)

    def summarise(self):
        self.finish("compact", {})

    def write(self, path, text):
        return {"tool": "write", "input": {"path": str(path), "content": text}}

    def read(self, path):
        return {"tool": "read", "input": {"path": str(path)}}

    def shell(self, command):
        return {"tool": "shell", "input": {"command": command}}

    def subagent(self, brief):
        return {"tool": "subagent", "input": {"description": "a task", "prompt": brief, "agent": "general"}}

    def add_tools(self, tools):
        write(self.folder / "plugins/things.js", TOOLS_PLUGIN % json.dumps(tools))
