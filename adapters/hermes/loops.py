"""Which conversation, or which of its agents, one of Hermes's sessions is."""

import json
import threading
import time
from dataclasses import dataclass, field
from functools import partial

from . import runtime
from .client import Client, Json
from .messages import object_in
from .terminal import Terminal

FINDER = "load_tools"
REVIEW_THREAD = "bg-review"
CHARACTERS_PER_TOKEN = 4
MOST_LOOPS = 512  # a gateway runs for months


def review_id(session: str) -> str:
    return f"{session}-review-{threading.get_ident()}"


@dataclass(eq=False)
class Loop:
    id: str
    parent: "Loop | None" = None
    model: str = ""  # PROVIDER/MODEL, as Hermes would use it
    provider: runtime.Provider | None = None
    folder: str | None = None
    turn: str = ""
    told_skills: bool = False
    reply: str = ""
    brief: str | None = None  # of an agent that has yet to start
    tools_failed: bool | None = None
    refusal: str | None = None  # of the routed model, while the own one is tried
    compaction: str | None = None  # the trigger of one that Farebox has asked for
    tools: list[Json] = field(default_factory=list)
    deferred: set[str] = field(default_factory=set)
    loaded: set[str] = field(default_factory=set)
    briefs: dict[str, str] = field(default_factory=dict)  # of the tasks being delegated, by goal

    @property
    def main(self) -> "Loop":
        return self.parent.main if self.parent else self

    @property
    def hidden_tools(self) -> set[str]:
        """The finder is left out while there is nothing to find."""
        return self.deferred - self.loaded if self.deferred else {FINDER}


class Loops:
    def __init__(self, client: Client, terminal: Terminal) -> None:
        self._client = client
        self._terminal = terminal
        self._by_id: dict[str, Loop] = {}
        self._adding = threading.Lock()

    def tell(self, loop: Loop, event: str, **members: object) -> Json:
        main, provider = loop.main, loop.main.provider
        common = {
            "event": event,
            "session": main.id,
            "agent": loop.id if loop.parent else None,
            "own_model": main.model,
            "folder": loop.folder or main.folder,
            "attended": self._terminal.attended,
            "display": "toast" if self._terminal.attended else None,
        }
        complete = partial(runtime.complete, provider) if provider else None
        answer = self._client.tell(common | members, complete)
        if "defer" in answer:
            main.deferred = set(answer["defer"])
        for shown in ("notice", "toast"):
            if shown in answer and event != "command":
                self._terminal.say(answer[shown])
        return answer

    def tell_with_models(self, loop: Loop, event: str, **members: object) -> Json:
        provider = loop.main.provider
        models = self._client.failing_open(runtime.models_of)(provider) if provider else None
        if models is not None and all(each["id"] != loop.main.model for each in models):
            models.append({"id": loop.main.model})
        return self.tell(loop, event, models=models, **members)

    def add(self, loop: Loop) -> Loop:
        with self._adding:
            self._by_id.pop(loop.id, None)
            self._by_id[loop.id] = loop
            if len(self._by_id) > MOST_LOOPS:
                del self._by_id[next(iter(self._by_id))]
        return loop

    def forget(self, session: str) -> Loop | None:
        with self._adding:
            return self._by_id.pop(session, None)

    def find(self, session: str) -> Loop | None:
        """Hermes reviews a conversation in the background under that conversation's own id."""
        if threading.current_thread().name == REVIEW_THREAD:
            session = review_id(session)
        return self._by_id.get(session)

    def enter(self, session: str, model: str, history: list[Json]) -> Loop:
        """The loop that is about to run a turn. Farebox is told if it is new, or on another model."""
        provider = runtime.current_provider()
        model = provider.qualified(model)
        loop = self._by_id.get(session)
        if threading.current_thread().name == REVIEW_THREAD:
            return self._review(loop or Loop(session, model=model), model, provider)
        if not loop:
            return self._start(Loop(session, None, model, provider, runtime.folder(session)), history)
        changed = not loop.parent and model != loop.model
        loop.model, loop.provider = model, provider
        if changed:
            self.tell_with_models(loop, "model_changed", by_user=bool(loop.turn))
        return self.add(loop)

    def _review(self, parent: Loop, model: str, provider: runtime.Provider) -> Loop:
        """It shares its parent's cache, unless the user has given it another model."""
        review = self.add(Loop(review_id(parent.id), parent, model, provider))
        review.deferred, review.loaded = parent.deferred, set(parent.loaded)
        kind = {"kind": "fork"} if model == parent.model else {"kind": "subagent", "called_model": model}
        self.tell(review, "spawn", type="review", model=model, **kind)
        return review

    def _start(self, loop: Loop, history: list[Json]) -> Loop:
        replies = [message for message in history if message.get("role") == "assistant"]
        for call in (call["function"] for reply in replies for call in reply.get("tool_calls") or []):
            if call["name"] == FINDER:
                loop.loaded.update(object_in(call["arguments"]).get("names", []))
        past = {}
        if replies:
            last_at = replies[-1].get("timestamp")
            past["context_tokens"] = len(json.dumps(history, default=str)) // CHARACTERS_PER_TOKEN
            past["idle_ms"] = round((time.time() - last_at) * 1000) if isinstance(last_at, float) else 0
        self.tell_with_models(self.add(loop), "start", **past)
        return loop

    def rename(self, old: str, new: str) -> None:
        """Unless `compression.in_place` is on, a compaction gives the session another id."""
        if loop := self.forget(old):
            loop.id = new
            self.add(loop)
            if not loop.parent:
                self.tell_with_models(loop, "start", cleared_session=old)
