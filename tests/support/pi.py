"""The real Pi and pi-subagents, from npm, in a scratch HOME with a made-up key and a loopback API."""

import json
import queue
import shutil
import subprocess
import threading
import time

from support import npm
from support.driver import Driver
from support.extensions import write
from support.messages_api import USAGE, MessagesApi, texts_of
from support.prompts import HAIKU, OPUS, SONNET
from support.scratch import BUILD

PI, SUBAGENTS, NODE = "1.11.0", "0.88.1", "22.24.0"
# Compiled code, which is keyed by its source.
CACHE = BUILD / "pi-cache"


def model(id, price, reasoning=True):
    cost = {"input": price, "output": 5 * price, "cacheRead": price / 10, "cacheWrite": price * 1.25}
    adaptive = {"compat": {"forceAdaptiveThinking": True}}
    return {"id": id, "reasoning": reasoning, "contextWindow": 1_000_000, "cost": cost} | adaptive


class PiApi(MessagesApi):
    def turns(self, agents=False):
        """Pi marks no request as a child's, but pi-subagents words a child's first message."""

        def is_childs(request):
            return any(text.startswith("Task:") for text in texts_of(request.body["messages"][0]))

        return [each for each in self.requests if each.body.get("tools") and is_childs(each) == agents]


class Conversation:
    """One Pi in RPC mode. `seen` has all that it has printed."""

    def __init__(self, pi, flags):
        pipe = subprocess.PIPE
        command = [pi.program, "--mode", "rpc", *flags]
        self.child = subprocess.Popen(
            command, stdin=pipe, stdout=pipe, text=True, cwd=pi.home.project, env=pi.env
        )
        self.seen = []
        self.lines = queue.Queue()
        self.reader = threading.Thread(target=self.read, daemon=True)
        self.reader.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.child.stdin.close()
        try:
            self.child.wait(60)
        finally:
            self.child.kill()

    def read(self):
        with self.child.stdout:
            for line in self.child.stdout:
                self.lines.put(json.loads(line))

    def wait_for(self, condition):
        while True:
            self.seen.append(self.lines.get(timeout=90))
            assert self.seen[-1]["type"] != "extension_error", self.seen[-1]
            if condition(self.seen[-1]):
                return self.seen[-1]

    def send(self, type, **fields):
        print(json.dumps({"type": type} | fields), file=self.child.stdin, flush=True)
        response = self.wait_for(lambda line: line["type"] == "response")
        assert response["success"], response
        return response.get("data")

    def settle(self):
        self.wait_for(lambda line: line["type"] == "agent_settled")

    def ask(self, *prompts):
        for prompt in prompts:
            self.send("prompt", message=prompt)
            self.settle()

    def selection(self):
        state = self.send("get_state")
        return state["model"]["id"], state["thinkingLevel"]

    def notices(self):
        return "\n".join(line["message"] for line in self.seen if line.get("method") == "notify")


class Pi(Driver):
    name = "pi"
    thinks = True
    LIGHT, STANDARD, HEAVY = HAIKU, SONNET, OPUS

    def __init__(self, home):
        super().__init__(home, PiApi())
        self.folder = home.path / ".pi/agent"
        self.program = home.root / "bin/pi"
        self.program.parent.mkdir()
        self.program.symlink_to(npm.installed("@earendil-works/pi-coding-agent", PI) / "dist/bundle/cli.js")
        (home.root / "bin/node").symlink_to(npm.installed(f"node-{npm.PLATFORM}", NODE) / "bin/node")
        (home.root / "tmp").mkdir()
        (CACHE / "jiti").mkdir(parents=True, exist_ok=True)
        (home.root / "tmp/jiti").symlink_to(CACHE / "jiti")
        self.env |= {
            "PATH": f"{self.program.parent}:/usr/bin:/bin",
            "TMPDIR": str(home.root / "tmp"),
            "NODE_COMPILE_CACHE": str(CACHE),
            "PI_OFFLINE": "1",
            "BROWSER": str(home.root / "no-browser"),  # or a desktop's would get the welcome page
        }
        provider = {"baseUrl": self.api.url, "api": "anthropic-messages", "apiKey": "made-up"}
        providers = {
            "mock": provider | {"models": [model(HAIKU, 1), model(SONNET, 3), model(OPUS, 5)]},
            "other": provider | {"models": [model("bargain", 0.1)]},
        }
        write(self.folder / "models.json", json.dumps({"providers": providers}))
        self.settings = {}
        self.configure(defaultProvider="mock", defaultModel=OPUS, compaction={"keepRecentTokens": 1})

    def configure(self, **settings):
        self.settings |= settings
        write(self.folder / "settings.json", json.dumps(self.settings))

    def open(self, *flags):
        return Conversation(self, flags)

    def run(self, *prompts):
        return self.execute([self.program, "--print", *prompts])

    def resume(self, prompt):
        self.run("--continue", prompt)

    def compact(self, before, after):
        with self.open() as conversation:
            conversation.ask(*before)
            conversation.send("compact")
            conversation.ask(after)

    def route(self, text):
        with self.open() as conversation:
            conversation.send("prompt", message=f"/route {text}")
            return conversation.notices()

    def status_line(self, prompt):
        with self.open() as conversation:
            conversation.ask(prompt)
            return conversation.wait_for(lambda line: "total $" in line.get("statusText", ""))["statusText"]

    def write(self, path, text):
        return {"tool": "write", "input": {"path": str(path), "content": text}}

    def shell(self, command):
        return {"tool": "bash", "input": {"command": command}}

    def subagent(self, brief, **more):
        """pi-subagents is slow to load, so only the tests that call it have it."""
        self.configure(packages=[str(npm.installed("pi-subagents", SUBAGENTS))])
        return {"tool": "subagent", "input": {"agent": "delegate", "task": brief, "async": False} | more}

    def add_skill(self, name, description):
        text = f"---\nname: {name}\ndescription: {description}\n---\nDo it.\n"
        write(self.folder / f"skills/{name}/SKILL.md", text)

    def add_extension(self, name, body):
        write(self.folder / f"extensions/{name}.mjs", f"export default pi => {{\n{body}\n}}\n")
        self.configure(extensions=[*self.settings.get("extensions", []), f"extensions/{name}.mjs"])

    def add_tools(self, tools):
        self.add_extension(
            "tools",
            f"""for (const [name, description] of Object.entries({json.dumps(tools)})) pi.registerTool({{
                  name, label: name, description, parameters: {{ type: 'object', properties: {{}} }},
                  execute: async () => ({{ content: [{{ type: 'text', text: `${{name}} ran` }}] }}) }})""",
        )

    def billed(self):
        answered = sum(each.status == 200 for each in self.api.requests)
        return answered * (sum(USAGE.values()) - USAGE["output_tokens"]), answered * USAGE["output_tokens"]


class Terminal:
    """One interactive Pi, under tmux."""

    def __init__(self, pi, *flags):
        self.pi = pi
        self.tmux("new", "-d", "-x", "140", "-y", "60", "-c", pi.home.project, pi.program, *flags)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.tmux("kill-server")

    def tmux(self, *args):
        command = [shutil.which("tmux"), "-u", "-f", "/dev/null", "-S", "tmux", *args]
        env = self.pi.env | {"LANG": "C.UTF-8"}
        return subprocess.run(command, capture_output=True, text=True, cwd=self.pi.home.root, env=env).stdout

    def screen(self):
        return self.tmux("capture-pane", "-p")

    def wait_for(self, text):
        deadline = time.monotonic() + 60
        while text not in self.screen():
            assert time.monotonic() < deadline, self.screen()
            time.sleep(0.05)

    def type(self, text):
        self.tmux("send-keys", "-l", text)
        self.wait_for(text[-20:])
        self.press("Enter")

    def press(self, *keys):
        self.tmux("send-keys", *keys)
