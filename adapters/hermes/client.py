"""Talks to `farebox serve` (docs/protocol.md), with the deadlines of adapters/shared/client.js.

It knows nothing of the host. A child that is missing, dead or slow gives an empty answer.
"""

import contextlib
import functools
import json
import os
import selectors
import subprocess
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, ParamSpec, TypeVar

from .paths import INBOX, PROGRAM

Json = dict[str, Any]
Complete = Callable[[Json], Json]
P = ParamSpec("P")
R = TypeVar("R")

PROTOCOL = 1
DEADLINE_S = 1.5
# These may wait on an outside judge, or carry a whole conversation.
LONGER_DEADLINES_S = dict.fromkeys(["prompt", "pick", "send", "spawn", "tool"], 5.0) | {
    "compact": 10.0,
    "command": 15.0,
    "scoring": 600.0,
}
REQUESTS_AT_ONCE = 4
FIRST_PAUSE_S = 10.0
LONGEST_PAUSE_S = 300.0
READ_BYTES = 1 << 16


class Child:
    def __init__(self) -> None:
        # In a session of its own, so that Ctrl-C is for the host alone. It ends when its input closes.
        self._process = subprocess.Popen(
            [PROGRAM, "serve"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            bufsize=0,
            start_new_session=True,
        )
        assert self._process.stdin and self._process.stdout
        self._input, self._output = self._process.stdin, self._process.stdout
        os.set_blocking(self._input.fileno(), False)

    def exchange(self, line: bytes, limit_s: float) -> bytearray:
        """The deadline covers the writing too, as a child that hangs reads nothing."""
        deadline = time.monotonic() + limit_s
        unsent, reply = memoryview(line), bytearray()
        with selectors.DefaultSelector() as pipes:
            pipes.register(self._input, selectors.EVENT_WRITE)
            pipes.register(self._output, selectors.EVENT_READ)
            while not reply.endswith(b"\n"):
                ready = pipes.select(deadline - time.monotonic())
                if not ready or time.monotonic() > deadline + limit_s:
                    raise TimeoutError(f"no answer in {limit_s * 1000:.0f} ms")
                for pipe, _ in ready:
                    if pipe.fileobj is self._input:
                        unsent = unsent[os.write(pipe.fd, unsent) :]
                        if not unsent:
                            pipes.unregister(self._input)
                    elif piece := os.read(pipe.fd, READ_BYTES):
                        reply += piece
                    else:
                        raise BrokenPipeError("it ended")
        return reply

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()
        self._input.close()
        self._output.close()


def timed(complete: Complete, request: Json) -> Json:
    """Gives up at the request's limit, however the host retries."""
    started = time.monotonic()
    results: list[Json] = []

    def work() -> None:
        try:
            results.append(complete(request))
        except Exception as error:
            results.append({"cause": str(getattr(error, "status_code", None) or type(error).__name__)})

    worker = threading.Thread(target=work, daemon=True)
    worker.start()
    worker.join(request["timeout_ms"] / 1000)
    result = results[0] if results else {"cause": "no answer"}
    return result | {"delay_ms": round((time.monotonic() - started) * 1000)}


class Client:
    def __init__(self, host: str, warn: Callable[[str], None]) -> None:
        """`warn` shows the user the first failure."""
        self._host = host
        self._warn = warn
        self._child: Child | None = None
        self._turn = threading.Lock()  # agents run in parallel, and the pipe takes one event at a time
        self._pause_s = 0.0
        self._paused_until = 0.0
        self._failures = 0

    def tell(self, event: Json, complete: Complete | None = None) -> Json:
        """Sends an event. With `complete`, Farebox may ask the host's small model."""
        event = {"v": PROTOCOL, "host": self._host, "can_ask": complete is not None} | {
            name: value for name, value in event.items() if value is not None
        }
        if event["event"] == "command" and event.get("by_user"):
            self._paused_until = 0
        with self._turn:
            first = self._deliver(event)
        if not complete or not first.get("ask"):
            return first
        with ThreadPoolExecutor(REQUESTS_AT_ONCE) as pool:
            results = list(pool.map(functools.partial(timed, complete), first["ask"]))
        with self._turn:
            return first | self._deliver(event | {"results": results})

    def setting(self, name: str) -> Any:
        """As the user has set it, or None. The host is starting, so this has the short deadline."""
        command = {"event": "command", "session": "none", "text": f"config {name} --json"}
        with self._turn:
            answer = self._deliver({"v": PROTOCOL, "host": self._host} | command, DEADLINE_S)
        return json.loads(answer["text"]).get(name) if answer.get("failed") is False else None

    def _deliver(self, event: Json, limit_s: float | None = None) -> Json:
        if time.monotonic() < self._paused_until:
            return {}
        scoring = event["event"] == "command" and "--cases" in event["text"]
        limit_s = limit_s or LONGER_DEADLINES_S.get("scoring" if scoring else event["event"], DEADLINE_S)
        line = json.dumps(event, ensure_ascii=False, default=str).encode(errors="replace") + b"\n"
        # Put back only once its answer is read, so an interrupted exchange leaves none behind.
        child, self._child = self._child, None
        was_running = child is not None
        try:
            child = child or Child()
            answer = json.loads(child.exchange(line, limit_s))
            if not isinstance(answer, dict):
                raise ValueError("its answer is not an object")
            self._child, self._pause_s = child, 0
            return answer
        except (OSError, ValueError) as error:
            self.report(f"farebox serve failed: {error}", event.get("session"))
            # A child that died between events is replaced at once. Anything else would hold up every request.
            if not was_running or isinstance(error, TimeoutError):
                self._pause_s = min(self._pause_s * 2 or FIRST_PAUSE_S, LONGEST_PAUSE_S)
                self._paused_until = time.monotonic() + self._pause_s
        finally:
            if child and not self._child:
                child.stop()
        return self._deliver(event, limit_s)

    def report(self, detail: str, session: str | None = None) -> None:
        """Leaves a failure for `farebox status`."""
        at = time.time_ns() // 1_000_000
        note = {"at": at, "host": self._host, "session": session, "kind": "adapter", "detail": detail}
        self._failures += 1
        with contextlib.suppress(Exception):  # there is nowhere left to say it
            os.makedirs(INBOX, mode=0o700, exist_ok=True)
            private = functools.partial(os.open, mode=0o600)
            with open(f"{INBOX}/{at}-{self._failures}.json", "w", opener=private) as file:
                json.dump(note, file)
            if self._failures == 1:
                self._warn(f"{detail}. Requests go unchanged; see `farebox doctor`.")

    def failing_open(self, work: Callable[P, R]) -> Callable[P, R | None]:
        """Wraps `work` so that a fault in it changes nothing, and is reported."""

        @functools.wraps(work)
        def guarded(*args: P.args, **kwargs: P.kwargs) -> R | None:
            try:
                return work(*args, **kwargs)
            except Exception as error:
                self.report(f"the adapter failed in {work.__name__}: {error!r}")
                return None

        return guarded
