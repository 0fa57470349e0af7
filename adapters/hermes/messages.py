"""Between Hermes's messages, which have Chat Completions' shape, and the Messages API's."""

import json
from typing import Any

from .client import Json

# Signed thinking is bound to all that came before it, and the marker says that a row is stored already.
STALE = ("reasoning_details", "anthropic_content_blocks", "codex_reasoning_items", "_db_persisted")
# Copies of the content, which Hermes would send in its place.
COPIES = ("api_content", "codex_message_items")


def text_of(content: Any) -> str:
    if isinstance(content, list):
        return "\n".join(part["text"] for part in content if isinstance(part, dict) and "text" in part)
    return content if isinstance(content, str) else ""


def object_in(text: Any) -> Json:
    """The JSON object that a call's arguments or its result spell, or else an empty one."""
    try:
        value = json.loads(text)
    except (TypeError, ValueError):
        return {}
    return value if isinstance(value, dict) else {}


def outcome(result: Any) -> tuple[str, bool]:
    """What a tool printed, without Hermes's wrapping, and whether it failed."""
    text = text_of(result)
    members = object_in(text)
    failed = bool(members.get("error") or members.get("exit_code"))
    printed = members.get("output", members.get("content"))
    if not isinstance(printed, str) or members.get("error"):
        return text, failed
    return (f"{printed}\nExit code {members['exit_code']}" if failed else printed), failed


def _blocks(content: Any) -> list[Json]:
    if not isinstance(content, list):
        return [{"type": "text", "text": content}] if content else []
    return [
        {"type": "image", "source": part} if part.get("type") == "image_url" else part for part in content
    ]


def _content(blocks: str | list[Json]) -> str | list[Json]:
    if isinstance(blocks, str) or all(block["type"] == "text" for block in blocks):
        return text_of(blocks)
    return [block["source"] if block["type"] == "image" else block for block in blocks]


def _result(message: Json) -> Json:
    text, failed = outcome(message.get("content"))
    content = _blocks(message["content"]) if isinstance(message.get("content"), list) else text
    return {
        "type": "tool_result",
        "tool_use_id": message["tool_call_id"],
        "content": content,
        "is_error": failed,
    }


def _use(call: Json) -> Json:
    name, arguments = call["function"]["name"], call["function"]["arguments"]
    return {"type": "tool_use", "id": call["id"], "name": name, "input": object_in(arguments)}


def _without(message: Json, keys: tuple[str, ...]) -> Json:
    return {key: value for key, value in message.items() if key not in keys}


def _rewritten(originals: list[Json], message: Json) -> list[Json]:
    """What Farebox left as it was stays as Hermes had it."""
    blocks = _blocks(message["content"])
    results = {each.get("tool_call_id"): each for each in originals}
    calls = {call["id"]: call for each in originals for call in each.get("tool_calls") or []}
    written, uses, rest = [], [], []
    for block in blocks:
        if block["type"] == "tool_result":
            old = results[block["tool_use_id"]]
            same = block["content"] == _result(old)["content"]
            written.append(old if same else _without(old, COPIES) | {"content": _content(block["content"])})
        elif block["type"] == "tool_use":
            old = calls[block["id"]]
            function = old["function"] | {"arguments": json.dumps(block["input"], ensure_ascii=False)}
            uses.append(old if block["input"] == _use(old)["input"] else old | {"function": function})
        else:
            rest.append(block)
    if rest or uses:
        kept = (
            _without(originals[0], (*COPIES, "tool_calls")) if originals[0]["role"] == message["role"] else {}
        )
        words = {"role": message["role"], "content": _content(rest)}
        written.append(kept | words | ({"tool_calls": uses} if uses else {}))
    return written


class Transcript:
    """The results of one response's calls are one message for Farebox, and several for Hermes."""

    def __init__(self, messages: list[Json]) -> None:
        self._system = [message for message in messages if message["role"] == "system"]
        self._groups: list[list[Json]] = []
        for message in messages:
            if message["role"] == "tool" and self._groups and self._groups[-1][0]["role"] == "tool":
                self._groups[-1].append(message)
            elif message["role"] in ("user", "assistant", "tool"):
                self._groups.append([message])

    def for_farebox(self) -> list[Json]:
        return [
            {"role": "user", "content": [_result(each) for each in group]}
            if group[0]["role"] == "tool"
            else {
                "role": group[0]["role"],
                "content": _blocks(group[0].get("content"))
                + [_use(each) for each in group[0].get("tool_calls") or []],
            }
            for group in self._groups
        ]

    def compacted(self, kept: list[Json]) -> list[Json]:
        messages = list(self._system)
        for each in kept:
            originals = self._groups[each["source"]]
            messages += _rewritten(originals, each["message"]) if "message" in each else originals
        return [_without(message, STALE) for message in messages]
