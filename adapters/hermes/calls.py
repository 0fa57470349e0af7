"""Tool calls: checks before them, reports after them, and the tool that brings hidden ones back."""

import hashlib
import json
from typing import Any

from . import runtime
from .client import Json
from .loops import FINDER, Loop, Loops
from .messages import object_in, outcome

FINDER_SCHEMA = {
    "name": FINDER,
    "description": "Load tools that were named to you but are not in your list, so that you can call them.",
    "parameters": {
        "type": "object",
        "properties": {"names": {"type": "array", "items": {"type": "string"}}},
        "required": ["names"],
    },
}


def inputs_of(loop: Loop, tool: str, args: Json) -> list[Json]:
    """One for each subagent that the call starts, with all of its brief as the goal."""
    if tool != "delegate_task":
        return [args]
    given = args.get("tasks")
    if isinstance(given, str):  # some models put the list in a string, and Hermes takes that
        given = object_in(f'{{"tasks": {given}}}').get("tasks")
    tasks = [task for task in given or [args] if isinstance(task, dict) and task.get("goal")]
    loop.briefs = {task["goal"]: f"{task['goal']}\n\n{task.get('context') or ''}".strip() for task in tasks}
    return [{"goal": brief} for brief in loop.briefs.values()]


class Calls:
    def __init__(self, loops: Loops) -> None:
        self._loops = loops
        self._contexts: dict[str, str] = {}  # for the results of calls that are running

    def pre_tool_call(
        self, tool_name: str, args: Json, session_id: str, task_id: str, tool_call_id: str, **_: Any
    ) -> Json | None:
        # A call from a script of execute_code comes with no session.
        loop = self._loops.find(session_id or task_id) or self._loops.find(runtime.session_in_context())
        if not loop:
            return None
        loop.folder = runtime.folder(task_id)
        inputs = inputs_of(loop, tool_name, args)
        answers = [self._loops.tell(loop, "tool", tool=tool_name, input=each) for each in inputs]
        deny, confirm, context = (
            "\n\n".join(each[member] for each in answers if member in each)
            for member in ("deny", "confirm", "context")
        )
        if deny:
            return {"action": "block", "message": deny}
        if context:
            self._contexts[tool_call_id] = context
        if confirm:
            # Without a key, "always" would allow every later call of the tool.
            key = f"farebox:{hashlib.sha256(confirm.encode()).hexdigest()[:16]}"
            return {"action": "approve", "message": confirm, "rule_key": key}
        return None

    def post_tool_call(
        self, tool_name: str, args: Json, result: Any, session_id: str, status: str, **_: Any
    ) -> None:
        loop = self._loops.find(session_id)
        # A call that was not allowed to run says nothing of the model.
        if not loop or status in ("blocked", "cancelled"):
            return
        output, failed = outcome(result)
        loop.tools_failed = failed and loop.tools_failed is not False
        self._loops.tell(loop, "tool_done", tool=tool_name, input=args, output=output, failed=failed)

    def transform_tool_result(self, result: Any, tool_call_id: str, **_: Any) -> str | None:
        context = self._contexts.pop(tool_call_id, None)
        return f"{result}\n\n{context}" if context and isinstance(result, str) else None

    def load_tools(self, args: Json, session_id: str = "", **_: Any) -> str:
        loop = self._loops.find(session_id) or Loop(session_id)
        names = loop.deferred.intersection(args.get("names") or [])
        loop.loaded |= names
        return json.dumps({"loaded": sorted(names), "not_loaded_yet": sorted(loop.deferred - loop.loaded)})
