"""Reads and rewrites a provider's request. Nothing is changed in place, and no message is copied."""

from collections.abc import Collection
from typing import Any

from .client import Json

ANTHROPIC = "anthropic_messages"
EFFORT_PLACES = [
    ("output_config", "effort"),
    ("reasoning", "effort"),
    ("extra_body", "reasoning", "effort"),
    ("reasoning_effort",),
]
EFFORTS = ("low", "medium", "high", "xhigh", "max")


def _at(value: Any, keys: tuple[str, ...]) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _with(members: Json, keys: tuple[str, ...], value: str) -> Json:
    return members | {keys[0]: _with(members[keys[0]], keys[1:], value) if keys[1:] else value}


def effort_of(request: Json) -> str | None:
    efforts = (_at(request, place) for place in EFFORT_PLACES)
    return next((effort for effort in efforts if effort in EFFORTS), None)


def terms_of(request: Json, usage: Json, reported: Any) -> Json:
    """What else sets the price of `usage`. Hermes's sums leave it out of what the provider `reported`."""
    system = request.get("system") or (request.get("messages") or [{}])[0].get("content")
    marks = system if isinstance(system, list) and "claude" in request.get("model", "").lower() else []
    asked_hour = any(_at(block, ("cache_control", "ttl")) == "1h" for block in marks)
    # Only Anthropic's own API says how long it keeps a write. Hermes asks the same for all of a request.
    hour = getattr(getattr(reported, "cache_creation", None), "ephemeral_1h_input_tokens", None)
    if hour is None:
        hour = usage["cache_creation_input_tokens"] if asked_hour else 0
    return {
        "cache_creation": {"ephemeral_1h_input_tokens": hour},
        "speed": "fast" if request.get("service_tier") == "priority" else getattr(reported, "speed", None),
        "inference_geo": getattr(reported, "inference_geo", None),
    }


def _for_claude(request: Json, model: str, effort: str | None) -> Json:
    """Claude's models differ in their limits and in how they think, so Hermes works those out again."""
    from agent.anthropic_adapter import build_anthropic_kwargs

    thinks = "thinking" in request
    reasoning = {"effort": effort or "medium"} if thinks or effort else None
    fresh = build_anthropic_kwargs(model, [], None, None, reasoning)
    decided = ["output_config", "thinking", "temperature"] if thinks else ["output_config"]
    changed = {key: value for key, value in request.items() if key not in decided}
    changed |= {key: fresh[key] for key in decided if key in fresh}
    least = (_at(changed, ("thinking", "budget_tokens")) or 0) + 1
    if model != request["model"] and _at(request, ("extra_body", "speed")):  # fast mode is one model's
        changed["extra_body"] = {key: value for key, value in request["extra_body"].items() if key != "speed"}
    most = request["max_tokens"] if request["max_tokens"] >= least else fresh["max_tokens"]
    return changed | {"model": model, "max_tokens": min(most, fresh["max_tokens"])}


def routed(request: Json, api_mode: str, model: str | None, effort: str | None) -> Json:
    if not model and not effort:
        return request
    if api_mode == ANTHROPIC:
        return _for_claude(request, model or request["model"], effort or effort_of(request))
    # Elsewhere an effort goes only where Hermes sends one, which shows that the provider takes it.
    for place in EFFORT_PLACES:
        if effort and _at(request, place):
            request = _with(request, place, "xhigh" if effort == "max" else effort)
    return request | {"modelId" if "modelId" in request else "model": model} if model else request


def _is_among(tool: Json, names: Collection[str]) -> bool:
    name = (tool.get("function") or tool.get("toolSpec") or tool).get("name", "")
    bare = name.removeprefix("mcp__")  # which a Claude subscription's requests put before every name
    return name in names or bare in names or (bare != name and f"mcp_{bare}" in names)


def without_stale_thinking(request: Json, finder: str) -> Json:
    """Claude refuses thinking from before the `finder` added a tool. Hermes sends only the last reply's."""
    messages: list[Json] = request.get("messages", [])
    replies = (at for at in reversed(range(len(messages))) if messages[at]["role"] == "assistant")
    at = next(replies, None)
    if at is None or "claude" not in request.get("model", "").lower():
        return request
    blocks = messages[at].get("content")
    if not isinstance(blocks, list) or not any(_is_among(block, [finder]) for block in blocks):
        return request
    kept = [block for block in blocks if block.get("type") not in ("thinking", "redacted_thinking")]
    return request | {"messages": [*messages[:at], messages[at] | {"content": kept}, *messages[at + 1 :]]}


def without_tools(request: Json, names: Collection[str], finder: str) -> Json:
    """All stay in a request that lacks the `finder`, which brings them back."""
    holder: Json = request.get("toolConfig", request)
    if not any(_is_among(tool, [finder]) for tool in holder.get("tools") or []):
        return request
    kept = [tool for tool in holder["tools"] if not _is_among(tool, names)]
    if holder is not request:
        return {**request, "toolConfig": holder | {"tools": kept}}
    if kept:
        return request | {"tools": kept}
    return {key: value for key, value in request.items() if key not in ("tools", "tool_choice")}


def calls_tools(response: Any) -> bool:
    if choices := getattr(response, "choices", None):
        return bool(getattr(choices[0].message, "tool_calls", None))
    parts = getattr(response, "content", None) or getattr(response, "output", None) or []
    return any(getattr(part, "type", None) in ("tool_use", "function_call") for part in parts)
