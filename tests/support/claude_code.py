"""The real Claude Code, from npm, in a scratch HOME with a made-up key and a loopback API."""

import json
import shutil
import subprocess
import time

from support import npm
from support.messages_api import MessagesApi

NEWEST = "2.1.358"
OLDEST_WITH_MODS = "2.1.286"
WITHOUT_MODS = "2.1.260"
OLDEST = "2.1.157"
KEY = "sk-ant-api03-made-up-key-for-a-loopback-mock"


def installed(version):
    return npm.installed(f"@anthropic-ai/claude-code-{npm.PLATFORM}", version) / "claude"


def agent_call(prompt, type="Explore", **more):
    call = {"description": "a task", "prompt": prompt, "subagent_type": type, "run_in_background": False}
    return {"tool": "Agent", "input": call | more}


class ClaudeCode:
    def __init__(self, home, version):
        self.home = home
        self.api = MessagesApi()
        self.program = home.root / "bin/claude"
        self.program.parent.mkdir()
        self.program.symlink_to(installed(version))
        self.socket = None
        answers = {
            "hasCompletedOnboarding": True,
            "customApiKeyResponses": {"approved": [KEY[-20:]], "rejected": []},
            "projects": {str(home.project): {"hasTrustDialogAccepted": True}},
        }
        (home.path / ".claude.json").write_text(json.dumps(answers))
        (home.root / "tmp").mkdir()
        self.env = home.env | {
            "PATH": f"{self.program.parent}:/usr/bin:/bin",
            "TMPDIR": str(home.root / "tmp"),
            "SHELL": "/bin/bash",
            "TERM": "xterm-256color",
            "LANG": "C.UTF-8",
            "ANTHROPIC_API_KEY": KEY,
            "ANTHROPIC_BASE_URL": self.api.url,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            # Whatever else it tries to reach gets no further than the mock.
            "HTTPS_PROXY": self.api.url,
            "NO_PROXY": "127.0.0.1",
        }

    def close(self):
        if self.socket:
            self.tmux("kill-server")
        self.api.shutdown()
        self.api.server_close()

    def command(self, flags):
        mode = [] if "--permission-mode" in flags else ["--permission-mode", "acceptEdits"]
        return [str(self.program), *flags, *mode, "--allowedTools", "Bash"]

    def run(self, prompt, *flags, **env):
        """One headless prompt. Returns the events that Claude Code printed."""
        command = self.command(["-p", prompt, "--output-format", "stream-json", "--verbose", *flags])
        done = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            cwd=self.home.project,
            env=self.env | env,
            timeout=90,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return [json.loads(line) for line in done.stdout.splitlines()]

    def ask(self, prompt, *flags, **env):
        """The model and effort of the last request of a prompt that went through."""
        result = [event for event in self.run(prompt, *flags, **env) if event["type"] == "result"][-1]
        assert not result["is_error"]
        assert self.api.turns()[-1].status == 200
        return self.api.turns()[-1].choice

    def tmux(self, *args):
        command = [shutil.which("tmux"), "-u", "-f", "/dev/null", "-S", self.socket, *args]
        return subprocess.run(
            command, capture_output=True, text=True, cwd=self.home.root, env=self.env
        ).stdout

    def open(self, *flags, program=None):
        self.socket = "tmux"  # relative, as a socket's path is short
        command = [*(program or [self.program]), *self.command(flags)[1:]]
        self.tmux("new", "-d", "-x", "140", "-y", "70", "-c", self.home.project, *command)
        self.wait_for("accept edits on")

    def screen(self):
        return self.tmux("capture-pane", "-p")

    def is_idle(self):
        return "esc to interrupt" not in self.screen()

    def wait_until(self, condition):
        deadline = time.monotonic() + 30
        while not condition():
            assert time.monotonic() < deadline, self.screen()
            time.sleep(0.05)

    def wait_for(self, text):
        self.wait_until(lambda: text in self.screen())

    def type(self, text):
        self.tmux("send-keys", "-l", text)
        time.sleep(0.5)  # or Enter counts as part of a paste
        self.tmux("send-keys", "Enter")

    def press(self, *keys):
        for key in keys:
            self.tmux("send-keys", key)
            time.sleep(0.1)

    def click(self, text):
        self.wait_for(text)
        time.sleep(0.5)  # for the layout to settle
        row, line = next((n, line) for n, line in enumerate(self.screen().splitlines(), 1) if text in line)
        at = f"\x1b[<0;{line.index(text) + 2};{row}"
        self.tmux("send-keys", "-l", f"{at}M{at}m")

    def resize(self, columns):
        self.tmux("resize-window", "-x", str(columns))

    def converse(self, prompt):
        """Types a prompt, waits for its answer, and returns the model and effort that it got."""
        answer = f"answer number {len(self.api.requests)}"
        self.api.script = {prompt: [answer]}
        self.type(prompt)
        self.wait_until(lambda: answer in self.screen() and self.is_idle())
        return self.api.turns()[-1].choice
