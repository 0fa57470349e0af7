"""Prompts, the ends of turns, the pauses between them, and /route."""

import json
import threading
from collections.abc import Callable
from typing import Any

from . import runtime
from .client import Client, Json
from .loops import Loop, Loops
from .messages import text_of
from .terminal import Terminal

NO_ANSWER = "Farebox did not answer. Run `farebox doctor` in a terminal."
REPLY_CHARACTERS = 8000


def last_reply(history: list[Json]) -> str:
    texts = (text_of(each.get("content")) for each in reversed(history) if each.get("role") == "assistant")
    return next(filter(None, texts), "")[-REPLY_CHARACTERS:]


class Turns:
    def __init__(self, client: Client, loops: Loops, terminal: Terminal) -> None:
        self._client = client
        self._loops = loops
        self._terminal = terminal
        self._timers: dict[str, threading.Timer] = {}

    def pre_llm_call(
        self,
        session_id: str,
        turn_id: str,
        user_message: Any,
        conversation_history: list[Json],
        model: str,
        **_: Any,
    ) -> Json | None:
        loop = self._loops.enter(session_id, model, conversation_history)
        loop.turn, loop.reply, loop.refusal, loop.compaction = turn_id, "", None, None
        if loop.parent:
            self._spawn(loop, loop.parent)
            return None
        self._after("idle", None, self._idle, loop)
        prompt = {"text": text_of(user_message), "previous_reply": last_reply(conversation_history)}
        if self._terminal.attended:
            # Hermes has taken the prompt by now, so a cold send can be warned of but not held.
            self._loops.tell(loop, "send", remote=True, **prompt)
        answers = [self._loops.tell(loop, "prompt", **prompt)]
        if answers[0].get("pick"):
            if not loop.told_skills:
                loop.told_skills = True
                self._loops.tell(loop, "skills", listing=json.dumps(runtime.skills()))
            # Kept, as later on the agent that was set up last may be a subagent or a review.
            loop.tools = loop.tools or runtime.tools()
            answers.append(self._loops.tell(loop, "pick", tools=loop.tools, **prompt))
        return {"context": "\n".join(each["context"] for each in answers if "context" in each)}

    def subagent_start(
        self, parent_session_id: str, child_session_id: str, child_goal: str, **_: Any
    ) -> None:
        parent = self._loops.find(parent_session_id) or Loop(parent_session_id)
        self._loops.add(Loop(child_session_id, parent, brief=parent.briefs.get(child_goal, child_goal)))

    def _spawn(self, loop: Loop, parent: Loop) -> None:
        """Only its first turn shows whether `delegation.model` has given a subagent a model of its own."""
        brief, loop.brief = loop.brief, None
        if brief is not None:
            self._loops.tell(
                loop,
                "spawn",
                kind="subagent",
                type="delegate",
                parent=parent.id if parent.parent else None,
                text=brief,
                model=loop.model,
                called_model=loop.model if loop.model != loop.main.model else None,
            )

    def pre_verify(self, session_id: str, final_response: str, attempt: int, **_: Any) -> Json | None:
        loop = self._loops.find(session_id)
        if not loop or loop.parent:
            return None
        deny = self._loops.tell(loop, "stop", text=final_response, sent_back=attempt > 0).get("deny")
        return {"action": "continue", "message": deny} if deny else None

    def post_llm_call(self, session_id: str, assistant_response: Any, **_: Any) -> None:
        if loop := self._loops.find(session_id):
            loop.reply = text_of(assistant_response)

    def on_session_end(self, session_id: str, interrupted: bool = False, **_: Any) -> None:
        """Despite its name, this is the end of each turn."""
        loop = self._loops.find(session_id)
        if loop and not loop.parent:
            loop.compaction = None
            answer = self._loops.tell(loop, "reply", text=loop.reply, interrupted=interrupted)
            self._after("idle", answer.get("wake_ms"), self._idle, loop)
            self._draw(loop)

    def on_session_finalize(self, session_id: str, **_: Any) -> None:
        if loop := self._loops.forget(session_id):
            for name in list(self._timers):
                self._timers.pop(name).cancel()
            self._loops.tell(loop, "end")

    def route(self, text: str) -> str:
        cli = self._terminal.cli
        session = cli.session_id if cli else runtime.session_in_context() or "none"
        loop = self._loops.find(session) or self._loops.enter(
            session, cli.model if cli else runtime.configured_model(), []
        )
        columns = self._terminal.columns if self._terminal.attended else None
        answer = self._loops.tell(loop, "command", text=text, by_user=True, text_columns=columns)
        self._draw(loop)
        return str(answer.get("text", NO_ANSWER))

    def _after(self, name: str, ms: int | None, work: Callable[[Loop], None], loop: Loop) -> None:
        """Replaces the timer of that name."""
        if old := self._timers.pop(name, None):
            old.cancel()
        if ms and self._terminal.attended:
            timer = self._timers[name] = threading.Timer(ms / 1000, self._client.failing_open(work), [loop])
            timer.daemon = True
            timer.start()

    def _idle(self, loop: Loop) -> None:
        answer = self._loops.tell(loop, "idle", busy=self._terminal.busy)
        if (
            self._timers.get("idle") is not threading.current_thread()
            or self._terminal.cli.session_id != loop.id
        ):
            return
        if "compact" in answer and not self._terminal.busy:
            loop.compaction = answer["compact"]
            self._terminal.compact()
        self._after("idle", answer.get("wake_ms"), self._idle, loop)

    def _draw(self, loop: Loop) -> None:
        if self._terminal.attended:
            answer = self._loops.tell(loop, "command", text="statusline", columns=self._terminal.columns)
            self._terminal.show_status(answer.get("lines", []))
            self._after("draw", answer.get("redraw_ms"), self._draw, loop)
