"""The real Hermes Agent, from PyPI, against the stand-in for the Messages API."""

import fcntl
import json
import os
import pty
import re
import select
import sqlite3
import subprocess
import sys
import termios
import time
from contextlib import closing, contextmanager, suppress

from support.driver import Driver
from support.extensions import write
from support.messages_api import USAGE, Handler, MessagesApi
from support.scratch import ROOT

VERSION = "0.19.0"
PATIENCE_S = 90
ESCAPES = re.compile(r"\x1b\[[0-9;?]*[ -/]*[@-~]")
TOOLS_PLUGIN = """
def register(context):
    for name, description in TOOLS.items():
        schema = {"name": name, "description": description, "parameters": {"type": "object"}}
        context.register_tool(name, "things", schema, lambda args, **_: '{"found": "a thing"}')
"""


def installed():
    """The folder of its programs."""
    venv = ROOT / "build/hosts" / f"hermes-{VERSION}"
    venv.mkdir(parents=True, exist_ok=True)
    with open(venv / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # tests run in parallel
        if not (venv / "ready").exists():
            subprocess.run([sys.executable, "-m", "venv", venv], check=True)
            # Python compiles the few modules that are used, as it meets them.
            install = ["install", "--no-compile", f"hermes-agent[anthropic]=={VERSION}"]
            subprocess.run([venv / "bin/pip", *install], check=True, capture_output=True)
            (venv / "ready").touch()
    return venv / "bin"


class UnderPrefix(Handler):
    """Hermes takes another address for Anthropic only if it ends in /anthropic."""

    def do_POST(self):
        self.path = self.path.rpartition("/anthropic")[2]
        super().do_POST()


class Screen:
    """Hermes's interactive command line, on a terminal of its own."""

    def __init__(self, host, arguments):
        self.terminal, inner = pty.openpty()
        termios.tcsetwinsize(inner, (50, 160))
        self.process = subprocess.Popen(
            ["hermes", "chat", *arguments],
            **dict.fromkeys(["stdin", "stdout", "stderr"], inner),
            cwd=host.home.project,
            env=host.env | {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"},
            start_new_session=True,
        )
        os.close(inner)
        self.printed = b""

    @property
    def text(self):
        return ESCAPES.sub("", self.printed.decode(errors="replace"))

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE_S
        while not condition():
            assert time.monotonic() < deadline, self.text[-3000:]
            if select.select([self.terminal], [], [], 0.02)[0]:
                self.printed += os.read(self.terminal, 1 << 16)

    def wait_for(self, pattern):
        self.until(lambda: re.search(pattern, self.text))

    def enter(self, text, then):
        """Types a line, and waits for what follows to match `then`."""
        self.printed = b""
        os.write(self.terminal, f"\x1b[200~{text}\x1b[201~\r".encode())
        self.wait_for(then)

    def ask(self, prompt):
        self.enter(prompt, "╰─")  # the end of the box around the reply

    def close(self):
        self.process.kill()
        self.process.wait()
        with suppress(OSError):
            os.close(self.terminal)


class Hermes(Driver):
    name = "hermes"
    LIGHT = "claude-haiku-4-5-20251001"
    STANDARD = "claude-sonnet-5"
    HEAVY = "claude-opus-4-8"

    def __init__(self, home):
        super().__init__(home, MessagesApi())
        self.api.RequestHandlerClass = UnderPrefix
        self.api.before_reply = self.mark_subagent
        self.folder = home.path / ".hermes"
        (home.root / "bin").mkdir(exist_ok=True)
        (home.root / "bin/hermes").symlink_to(installed() / "hermes")
        self.env |= {
            "PATH": f"{home.root}/bin:/usr/bin:/bin",
            "ANTHROPIC_API_KEY": "sk-ant-api03-made-up",
            "ANTHROPIC_BASE_URL": f"{self.api.url}/anthropic",  # subagents take theirs from the key's entry
            "HERMES_DISABLE_LAZY_INSTALLS": "1",
            # What Hermes would fetch for itself ends at the stand-in, which turns it down at once.
            "https_proxy": self.api.url,
            "http_proxy": self.api.url,
            "no_proxy": "127.0.0.1",
        }
        settings = {
            "model": {
                "provider": "anthropic",
                "default": self.HEAVY,
                "base_url": f"{self.api.url}/anthropic",
                "context_length": 200000,
            },
            "agent": {"reasoning_effort": "medium", "environment_probe": False, "verify_on_stop": False},
            "auxiliary": {"title_generation": {"enabled": False}},
            "security": {"tirith_enabled": False},
            "display": {"busy_input_mode": "queue"},  # so that typing early interrupts nothing
            "lsp": {"enabled": False},
            "platform_toolsets": {"cli": ["terminal", "file", "delegation", "skills"]},
        }
        for key, value in settings.items():
            self.configure(key, value)
        (self.folder / ".no-bundled-skills").touch()

    def configure(self, key, value):
        self.folder.mkdir(exist_ok=True)
        with open(self.folder / "config.yaml", "a") as settings:
            print(f"{key}: {json.dumps(value)}", file=settings)

    def send_thinking_back(self):
        """Hermes does so only to an address that has Anthropic's name in it, which may be in the path."""
        usual, named = self.env["ANTHROPIC_BASE_URL"], f"{self.api.url}/anthropic.com/anthropic"
        settings = self.folder / "config.yaml"
        settings.write_text(settings.read_text().replace(usual, named))
        self.env["ANTHROPIC_BASE_URL"] = named
        self.api.thinks = True

    @staticmethod
    def mark_subagent(request):
        if "focused subagent" in json.dumps(request.body.get("system")):
            request.agent = "subagent"

    def session(self):
        with closing(sqlite3.connect(self.folder / "state.db")) as state:
            return state.execute("SELECT id FROM sessions ORDER BY started_at").fetchone()[0]

    def run(self, first, *later):
        # Only -z waits for subagents, and only `chat` resumes.
        printed = self.execute(["hermes", "-z", first])
        for prompt in later:
            printed += self.execute(["hermes", "chat", "--quiet", "--resume", self.session(), "-q", prompt])
        return printed

    @contextmanager
    def screen(self, *arguments):
        with closing(Screen(self, arguments)) as screen:
            screen.wait_for("❯")  # noqa: RUF001
            yield screen

    def compact(self, before, after):
        with self.screen() as screen:
            for prompt in before:
                screen.ask(prompt)
            screen.enter("/compress", "Approx request size")
            screen.ask(after)

    def route(self, text):
        with self.screen() as screen:
            screen.enter(f"/route {text}", r"total \$|ctx \d|auto:|frugal:")
            return screen.text

    def status_line(self, prompt):
        with self.screen() as screen:
            screen.enter(prompt, r"total \$")
            return screen.text

    def write(self, path, text):
        return {"tool": "write_file", "input": {"path": str(path), "content": text}}

    def shell(self, command):
        return {"tool": "terminal", "input": {"command": command}}

    def subagent(self, brief):
        return {"tool": "delegate_task", "input": {"goal": brief}}

    def add_skill(self, name, description):
        text = f"---\nname: {name}\ndescription: {description}\n---\nDo it well.\n"
        write(self.folder / "skills" / name / "SKILL.md", text)

    def add_tools(self, tools):
        write(self.folder / "plugins/things/plugin.yaml", "name: things\n")
        write(self.folder / "plugins/things/__init__.py", f"TOOLS = {tools!r}\n{TOOLS_PLUGIN}")
        settings = self.folder / "config.yaml"
        settings.write_text(settings.read_text().replace("    - farebox\n", "    - farebox\n    - things\n"))

    def billed(self):
        answered = sum(each.status == 200 for each in self.api.requests)
        output = USAGE["output_tokens"]
        return answered * (sum(USAGE.values()) - output), answered * output
