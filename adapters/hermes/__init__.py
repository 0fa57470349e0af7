"""Translates Hermes's events for Farebox and applies its answers. It decides nothing.

turns.py and calls.py hear the hooks, routing.py wraps each request, and compaction.py each compaction.
They reach Farebox through loops.py and client.py, and Hermes's insides through runtime.py and terminal.py.
"""

from collections.abc import Callable
from typing import Any

from .calls import FINDER_SCHEMA, Calls
from .client import Client
from .compaction import wrap_compressor
from .loops import FINDER, Loops
from .routing import Routing
from .terminal import Terminal
from .turns import Turns


def register(context: Any) -> None:
    terminal = Terminal(context)
    client = Client("hermes", terminal.say)
    loops = Loops(client, terminal)
    turns, calls = Turns(client, loops, terminal), Calls(loops)
    hooks: list[Callable[..., Any]] = [
        turns.pre_llm_call,
        turns.subagent_start,
        turns.pre_verify,
        turns.post_llm_call,
        turns.on_session_end,
        turns.on_session_finalize,
        calls.pre_tool_call,
        calls.post_tool_call,
        calls.transform_tool_result,
    ]
    for hook in hooks:
        context.register_hook(hook.__name__, client.failing_open(hook))
    context.register_middleware("llm_execution", Routing(client, loops).execute)
    is_wanted = client.failing_open(lambda: client.setting("tools.subset"))
    context.register_tool(FINDER, "farebox", FINDER_SCHEMA, calls.load_tools, check_fn=is_wanted)
    context.register_command(
        "route", client.failing_open(turns.route), "Farebox: where your prompts go, and why", "[COMMAND]"
    )
    client.failing_open(wrap_compressor)(client, loops)
