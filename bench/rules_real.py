"""Audits real accepted work against its own repository's rules: FAREBOX_DATA=... python3 bench/rules_real.py

Prints every block, for a reader to judge, and the share blocked. Other hosts' edits and commands are first
rewritten as Claude Code's.
"""

import json
import os
import re
import shutil
import subprocess
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

FAREBOX = Path(os.environ.get("FAREBOX_BUILD", Path(__file__).resolve().parent.parent / "build")) / "farebox"
DATA = Path(os.environ["FAREBOX_DATA"])

Json = Any


class Call(NamedTuple):
    tool: str
    arguments: Json
    failed: bool


def json_lines(text: str) -> list[Json]:
    return [json.loads(line) for line in text.split("\n") if line]


def pi_calls(text: str) -> Iterator[Call]:
    messages = [line["message"] for line in json_lines(text) if "message" in line]
    failed = {each["toolCallId"]: each["isError"] for each in messages if each["role"] == "toolResult"}
    for block in (block for each in messages if each["role"] == "assistant" for block in each["content"]):
        if block["type"] == "toolCall":
            yield Call(block["name"], block["arguments"], failed.get(block["id"], True))


def codex_calls(text: str) -> Iterator[Call]:
    items = [line.get("payload", {}) for line in json_lines(text)]
    outputs = {each["call_id"]: str(each["output"]) for each in items if "output" in each}
    for each in items:
        if each.get("name") in ("exec_command", "apply_patch"):
            arguments = json.loads(each["arguments"]) if "arguments" in each else {"patchText": each["input"]}
            worked = re.search(r"(exited with code|Exit code:) 0", outputs.get(each["call_id"], ""))
            yield Call(each["name"], arguments, not worked)


def opencode_calls(text: str) -> Iterator[Call]:
    for part in (part for message in json.loads(text)["messages"] for part in message["parts"]):
        if part["type"] == "tool":
            yield Call(part["tool"], part["state"]["input"], part["state"]["status"] != "completed")


def copilot_calls(text: str) -> Iterator[Call]:
    events = [line["data"] for line in json_lines(text) if line["type"].startswith("tool.execution")]
    worked = {each["toolCallId"] for each in events if each.get("success")}
    for each in events:
        if "toolName" in each:
            yield Call(each["toolName"], each["arguments"], each["toolCallId"] not in worked)


READERS = {"pi": pi_calls, "codex": codex_calls, "opencode": opencode_calls, "copilot-cli": copilot_calls}


def first_of(arguments: Json, *keys: str) -> Json:
    return next((arguments[key] for key in keys if key in arguments), None)


def patch_edits(patch: str) -> Iterator[tuple[str, Json]]:
    for path, body in re.findall(
        r"^\*\*\* (?:Update|Add) File: ([^\n]*)\n(.*?)(?=^\*\*\* )", patch, re.M | re.S
    ):
        old, new = ("\n".join(re.findall(f"^[ {sign}](.*)", body, re.M)) for sign in "-+")
        yield "Edit", {"file_path": path, "old_string": old, "new_string": new}


def as_claude(call: Call) -> Iterator[tuple[str, Json]]:
    given = call.arguments
    path = first_of(given, "path", "filePath")
    if call.tool in ("bash", "exec_command"):
        yield "Bash", {"command": first_of(given, "command", "cmd")}
    elif call.tool in ("write", "create"):
        yield "Write", {"file_path": path, "content": first_of(given, "content", "file_text")}
    elif call.tool == "edit":
        old, new = (first_of(given, f"{age}Text", f"{age}String", f"{age}_str") for age in ("old", "new"))
        yield "Edit", {"file_path": path, "old_string": old, "new_string": new}
    elif call.tool == "apply_patch":
        yield from patch_edits(given["patchText"])


def translated(calls: Iterator[Call], name: str, project: Path) -> Iterator[str]:
    accepted = (each for call in calls if not call.failed for each in as_claude(call))
    for number, (tool, arguments) in enumerate(accepted):
        use = {"type": "tool_use", "id": f"{name}-{number}", "name": tool, "input": arguments}
        for block in (use, {"type": "tool_result", "tool_use_id": use["id"]}):
            yield json.dumps({"cwd": str(project), "message": {"content": [block]}}) + "\n"


def moved(text: str, folder: str, project: Path) -> str:
    """With `project` in place of `folder`, which is spelled as in JSON, and of worktrees named after it."""
    if "\\" in folder:
        path = re.escape(folder) + r'[^"\s]*?(?=\\?"|\s)'
        return re.sub(path, lambda found: found[0].replace(folder, str(project)).replace("\\\\", "/"), text)
    return re.sub(re.escape(folder) + r"(__worktrees/[\w.-]+|-[\w-]+)?", str(project), text)


def add_session(session: Json, project: Path, transcripts: Path) -> None:
    texts = [
        (DATA / "transcripts" / name).read_text()
        for name in [session["file"], *session.get("subagent_files", [])]
    ]
    folder = re.findall(r'"cwd": ?"([^"]*)"', texts[0])[0]
    for number, text in enumerate(moved(text, folder, project) for text in texts):
        name = f"{Path(session['file']).stem}-{number}"
        reader = READERS.get(session["agent"])
        lines = translated(reader(text), name, project) if reader else [text]
        (transcripts / f"{name}.jsonl").write_text("".join(lines))


def audit(rule_files: list[Json], sessions: list[Json], home: Path) -> Json:
    project, transcripts = home / "project", home / ".claude/projects/project"
    (project / ".git").mkdir(parents=True)
    transcripts.mkdir(parents=True)
    for each in rule_files:
        (project / each["path"]).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(DATA / "rules" / each["file"], project / each["path"])
    for session in sessions:
        add_session(session, project, transcripts)
    command = [str(FAREBOX.resolve()), "rules", "audit", "--json"]
    return json.loads(subprocess.check_output(command, cwd=project, env={"HOME": str(home)}))


def by_source(folder: str) -> dict[str, list[Json]]:
    entries = defaultdict(list)
    for entry in json_lines((DATA / folder / "manifest.jsonl").read_text()):
        entries[entry["source"]].append(entry)
    return entries


def main() -> None:
    rules = by_source("rules")
    totals: Counter[str] = Counter()
    for source, all_sessions in by_source("transcripts").items():
        sessions = [each for each in all_sessions if each["agent"] in ("claude-code", *READERS)]
        if not sessions or source not in rules:
            continue
        with tempfile.TemporaryDirectory() as home:
            report = audit(rules[source], sessions, Path(home).resolve())
        totals.update({key: report[key] for key in ("checked", "edits", "commands", "blocked")})
        print(f"{source}: {report['blocked']} of {report['checked']} blocked")
        for rule in report["rules"]:
            print(f"  {rule['rule']}  {rule['text']}")
            for each in report["breaches"]:
                if (each["rule"], each["text"]) == (rule["rule"], rule["text"]):
                    print(f"    {each['what']} {each['path'] or ''}: {each['excerpt'][:160]!r}")
    share = totals["blocked"] / totals["checked"]
    print(f"Checked {totals['edits']} edits and {totals['commands']} commands.")
    print(f"Blocked {totals['blocked']}: {share:.2%}")


if __name__ == "__main__":
    main()
