"""Sends each request as Farebox says. Hermes's own model and settings are never changed."""

from collections.abc import Callable
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any

from . import runtime, wire
from .client import Client, Json
from .loops import FINDER, Loop, Loops


@dataclass
class Attempt:
    loop: Loop
    request: Json
    model: str  # PROVIDER/MODEL
    routed: bool


class Routing:
    def __init__(self, client: Client, loops: Loops) -> None:
        self._loops = loops
        self._prepare = client.failing_open(self.prepare)
        self._account = client.failing_open(self.account)

    def execute(self, request: Json, next_call: Callable[[Json], Any], **call: Any) -> Any:
        """Wraps the call itself: `llm_request` middleware would have Hermes copy each request three times."""
        attempt = self._prepare(request, call)
        if not attempt:
            return next_call(wire.without_tools(request, [FINDER], FINDER))
        try:
            response = next_call(attempt.request)
        except Exception as error:
            original = getattr(error, "original", error)
            status = getattr(original, "status_code", None)
            # Stale thinking is no fault of the model's, and Hermes tries again without it.
            is_stale = status == HTTPStatus.BAD_REQUEST and "`signature` in `thinking`" in str(original)
            if not attempt.routed or not status or is_stale:
                raise
            attempt.loop.refusal = str(status)
        else:
            self._account(attempt, response, call)
            return response
        # Middleware may call only once, so the failure becomes one that Hermes retries and blames on nothing.
        raise ConnectionError(
            f"{attempt.model} did not take the request; Farebox goes back to your own model"
        )

    def prepare(self, request: Json, call: Json) -> Attempt | None:
        loop = self._loops.find(call["session_id"])
        if not loop or not loop.provider:
            return None
        own = f"{call['provider'] or loop.provider.name}/{call['model']}"
        request = wire.without_tools(request, loop.hidden_tools, FINDER)
        request = wire.without_stale_thinking(request, FINDER)
        # A fallback that Hermes has switched to is left alone.
        if loop.refusal or own != loop.model:
            return Attempt(loop, request, own, routed=False)
        failed, loop.tools_failed = loop.tools_failed, None
        answer = self._loops.tell(
            loop,
            "step",
            turn=loop.turn,
            step=call["api_call_count"] - 1,
            model=own,
            effort=wire.effort_of(request),
            tools_failed=failed,
        )
        model = loop.provider.own_name(answer.get("model"))
        request = wire.routed(request, call["api_mode"], model, answer.get("effort"))
        return Attempt(loop, request, answer["model"] if model else own, routed=bool(model))

    def account(self, attempt: Attempt, response: Any, call: Json) -> None:
        """Before Hermes adds it to its totals, so that no import finds it there first."""
        loop = attempt.loop
        cause, loop.refusal = loop.refusal, None
        # Had the own model failed too, the fault would not be the routed one's.
        if cause:
            self._loops.tell(loop, "refused", turn=loop.turn, model=attempt.model, cause=cause)
        if usage := runtime.usage_of(response, call["provider"], call["api_mode"]):
            answer = self._loops.tell(
                loop,
                "usage",
                turn=loop.turn,
                model=attempt.model,
                effort=wire.effort_of(attempt.request),
                usage=usage | wire.terms_of(attempt.request, usage, response.usage),
                routed=attempt.routed,
                goes_on=wire.calls_tools(response),
            )
            loop.compaction = answer.get("compact")
