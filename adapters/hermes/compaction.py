"""Offers each of Hermes's compactions to Farebox first.

A context engine would replace Hermes's compressor, and the user's `compression` settings with it. So the
compressor is wrapped instead, and does all that it did whenever Farebox has no answer.
"""

import functools
from typing import Any

from .client import Client, Json
from .loops import Loops
from .messages import Transcript


def offer(loops: Loops, compressor: Any, messages: list[Json], options: Json) -> list[Json] | None:
    session = compressor._session_id
    # A resumed conversation can be compacted before its first turn.
    loop = loops.find(session) or loops.enter(session, compressor.model, messages)
    own_trigger, loop.compaction = loop.compaction, None
    transcript = Transcript(messages)
    answer = loops.tell(
        loop,
        "compact",
        trigger=own_trigger or ("asked" if options.get("force") else "host"),
        text=options.get("focus_topic"),
        messages=transcript.for_farebox(),
    )
    if "messages" not in answer and "skip" not in answer and not own_trigger:
        loops.tell(loop, "compacted")
        return None
    kept = transcript.compacted(answer["messages"]) if "messages" in answer else messages
    # Hermes reads these afterwards, and would report the faults of an earlier summary again.
    compressor._last_compress_aborted = compressor._last_summary_fallback_used = False
    compressor._last_summary_error = compressor._last_aux_model_failure_model = None
    compressor._last_compression_made_progress = kept is not messages
    compressor.compression_count += kept is not messages
    return kept


def wrap_compressor(client: Client, loops: Loops) -> None:
    from agent.context_compressor import ContextCompressor

    names = ("compress", "should_compress", "on_session_start")
    # Plugins can be loaded again in one process.
    summarise, is_full, begin = (
        getattr(method, "__wrapped__", method)
        for method in (getattr(ContextCompressor, name) for name in names)
    )

    @functools.wraps(summarise)
    def compress(self: Any, messages: list[Json], *args: Any, **options: Any) -> Any:
        kept = client.failing_open(offer)(loops, self, messages, options)
        return summarise(self, messages, *args, **options) if kept is None else kept

    @functools.wraps(is_full)
    def should_compress(self: Any, *args: Any, **options: Any) -> bool:
        loop = loops.find(getattr(self, "_session_id", ""))
        full = bool(is_full(self, *args, **options))
        if loop and full:
            loop.compaction = None  # it is Hermes's own, which may end in a summary
        return full or bool(loop and loop.compaction)

    @functools.wraps(begin)
    def on_session_start(self: Any, session_id: str, **options: Any) -> None:
        begin(self, session_id, **options)
        old = options.get("old_session_id")
        if options.get("boundary_reason") == "compression" and old and old != session_id:
            client.failing_open(loops.rename)(old, session_id)

    for name, method in zip(names, (compress, should_compress, on_session_start), strict=True):
        setattr(ContextCompressor, name, method)
