"""Servers, plugins and skills in a scratch HOME, and transcripts that load and use them."""

import json
from datetime import UTC, datetime, timedelta

from support.prompts import OPUS


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content))


def add_skill(home, name, about="Does a thing."):
    write(home.path / ".claude/skills" / name / "SKILL.md", f"---\ndescription: {about}\n---\nDo it.\n")


def attachment(type, **fields):
    return {"type": "attachment", "attachment": {"type": type} | fields}


def tools(*names):
    return attachment("deferred_tools_delta", addedNames=names)


def skills(*names):
    return attachment("skill_listing", content="\n".join(f"- {name}: Does a thing." for name in names))


def call(tool, **input):
    return {"type": "assistant", "message": {"content": [{"type": "tool_use", "name": tool, "input": input}]}}


def typed(command):
    return {"type": "user", "message": {"content": f"<command-name>{command}</command-name>"}}


def response(id):
    usage = {"input_tokens": 3, "output_tokens": 5, "cache_read_input_tokens": 30000}
    return {"type": "assistant", "message": {"id": id, "model": OPUS, "content": [], "usage": usage}}


def add_lines(path, session, folder, days_ago, lines):
    at = (datetime.now(UTC) - timedelta(days=days_ago)).isoformat()
    path.parent.mkdir(parents=True, exist_ok=True)
    with open(path, "a") as transcript:
        for line in lines:
            print(
                json.dumps({"sessionId": session, "cwd": str(folder), "timestamp": at} | line),
                file=transcript,
            )


def converse(home, days_ago, *lines, folder=None):
    """Returns the transcript."""
    folder = folder or home.project
    session = f"past-{next(home.ids)}"
    project = "".join(c if c.isalnum() else "-" for c in str(folder))
    path = home.path / ".claude/projects" / project / f"{session}.jsonl"
    add_lines(path, session, folder, days_ago, [*lines, response(session)])
    return path


def load_for_weeks(home, *lines, folder=None):
    """Ten conversations over fifteen days. Returns the last transcript."""
    return [converse(home, days, *lines, folder=folder) for days in (15, 9, 8, 7, 6, 5, 4, 3, 2, 1)][-1]
