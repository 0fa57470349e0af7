"""Writes tool calls into a transcript, as Claude Code does."""

import json
from datetime import UTC, datetime, timedelta


class Conversation:
    def __init__(self, home, path=None, folder=None):
        self.home = home
        self.path = path or home.transcript
        self.folder = folder or home.project
        self.path.parent.mkdir(parents=True, exist_ok=True)

    def add(self, role, content, days_ago=0, **fields):
        at = datetime.now(UTC) - timedelta(days=days_ago)
        line = {"type": role, "cwd": str(self.folder), "sessionId": "s", "timestamp": at.isoformat()}
        with open(self.path, "a") as transcript:
            print(
                json.dumps(line | {"message": {"role": role, "content": content}} | fields), file=transcript
            )

    def call(self, tool, arguments, output="ok", failed=False, details=None, days_ago=0):
        id = f"toolu_{next(self.home.ids)}"
        self.add("assistant", [{"type": "tool_use", "id": id, "name": tool, "input": arguments}], days_ago)
        result = {"type": "tool_result", "tool_use_id": id, "content": output, "is_error": failed}
        self.add("user", [result], days_ago, toolUseResult=details)

    def bash(self, command, **result):
        self.call("Bash", {"command": command}, **result)

    def edit(self, name, new="b", old="a", **result):
        self.call(
            "Edit", {"file_path": str(self.folder / name), "old_string": old, "new_string": new}, **result
        )

    def write(self, name, content, **result):
        self.call("Write", {"file_path": str(self.folder / name), "content": content}, **result)
