"""What the contract tests need of a real host. Each host's module has a subclass."""

import subprocess


class Driver:
    """Installs the pinned host on the scratch HOME's PATH, with a made-up key and a loopback API.

    One provider has three models, and conversations start on the heavy one. A second provider has a
    cheaper model still, which nobody has named. Farebox is not yet set up.
    """

    name: str  # as `init --host` takes it
    LIGHT: str  # as the API is asked for them
    STANDARD: str
    HEAVY: str
    thinks = False  # replies have signed thinking, and any request with a fault fails the test

    def __init__(self, home, api):
        self.home = home
        self.api = api  # with the script, side_reply, requests and turns() of MessagesApi
        self.env = dict(home.env)
        if self.thinks:
            api.thinks = True

    def close(self):
        self.api.shutdown()
        self.api.server_close()
        if self.thinks:
            faults = [each.fault for each in self.api.requests if each.fault]
            assert not faults, faults

    def execute(self, command, stdin=""):
        done = subprocess.run(
            command,
            input=stdin,
            capture_output=True,
            text=True,
            cwd=self.home.project,
            env=self.env,
            timeout=120,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def run(self, *prompts):
        """Sends the prompts in one new conversation, unattended, and returns what the host printed."""
        raise NotImplementedError

    def resume(self, prompt):
        """Sends the prompt in the last conversation, from a host that has started anew."""
        raise NotImplementedError

    def compact(self, before, after):
        """One conversation: the prompts `before`, a compaction of all of them, and the prompt `after`."""
        raise NotImplementedError

    def route(self, text):
        """What the user is shown for `/route TEXT`."""
        raise NotImplementedError

    def status_line(self, prompt):
        """The status line, or a screen that has it, once the prompt is answered."""
        raise NotImplementedError

    # Steps for the API's script.

    def write(self, path, text):
        raise NotImplementedError

    def shell(self, command):
        raise NotImplementedError

    def subagent(self, brief):
        """The turn must wait for it."""
        raise NotImplementedError

    # Things to set up.

    def add_skill(self, name, description):
        raise NotImplementedError

    def add_tools(self, tools):
        """`tools` are descriptions by name. The host may put a prefix before each name."""
        raise NotImplementedError

    def tool_names(self, request):
        return [tool["name"] for tool in request.body["tools"]]

    def billed(self):
        """All that the API has answered: its prompt tokens, cached or not, and its output tokens."""
        raise NotImplementedError
