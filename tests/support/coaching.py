"""A conversation for the coach's tests, with a clock that they move."""

import json

OPUS, SONNET = "claude-opus-5-5", "claude-sonnet-5-5"


class Clock:
    def __init__(self, home):
        self.file = home.root / "clock"
        self.minutes = 0
        self.pass_minutes(0)
        home.env["FAREBOX_CLOCK"] = str(self.file)

    def pass_minutes(self, minutes):
        self.minutes += minutes
        self.file.write_text(str(round(self.minutes * 60_000)))


def usage(written, read=0, lifetime="1h", output=0):
    return {
        "output_tokens": output,
        "cache_read_input_tokens": read,
        "cache_creation_input_tokens": written,
        "cache_creation": {f"ephemeral_{lifetime}_input_tokens": written},
    }


class Talk:
    def __init__(self, home, **fields):
        fields = {"attended": True, "display": "band", "host_version": "2.1.358"} | fields
        self.adapter = home.serve(own_model=OPUS, **fields)
        self.send = self.adapter.send
        self.tokens = 0

    def turn(self, tokens, *calls, text="explain the parser", model=OPUS, cold=False, plan=False, **more):
        """One prompt that leaves `tokens` in the context. Returns the answer to its end."""
        self.adapter.ask(text, plan_mode=plan)
        read = 0 if cold else min(self.tokens, tokens - 1)
        self.send("usage", model=model, usage=usage(tokens - read, read, **more))
        self.tokens = tokens
        for tool, input, output in calls:
            self.send("tool_done", tool=tool, input=input, output=output)
        return self.send("reply", text="done")

    def report(self, command):
        return json.loads(self.adapter.route(f"{command} --json")["text"])

    def next_move(self):
        return self.report("band")["next"]

    def card(self):
        return self.report("band").get("lesson")


def bash(command, stdout="[main 1a2b3c4] done"):
    return "Bash", {"command": command}, {"stdout": stdout, "stderr": ""}


def write(path, tool="Write"):
    return tool, {"file_path": path}, {}


def todos(*statuses):
    return "TodoWrite", {"todos": [{"content": "a step", "status": status} for status in statuses]}, {}


COMMIT = bash("git add -A && git commit -m 'done'")
CORRECTIONS = ["no, that's wrong, it still crashes", "still failing"]
