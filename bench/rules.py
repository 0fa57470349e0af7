"""Scores the rule check on case files, through the hook: python3 bench/rules.py FILE... [--show].

Each line of a file is a scene: `files` by name, `data` (names for files of FAREBOX_DATA/rules), and
`cases` of `tool`, `input` and `breaks`, which is FILE:LINE or null.
"""

import argparse
import json
import os
import re
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

BUILD = Path(os.environ.get("FAREBOX_BUILD", Path(__file__).resolve().parent.parent / "build"))


def lay_out(scene: dict[str, Any], project: Path) -> None:
    (project / ".git").mkdir(parents=True)
    files = {name: text.encode() for name, text in scene.get("files", {}).items()}
    for name, source in scene.get("data", {}).items():
        files[name] = Path(os.environ["FAREBOX_DATA"], "rules", source).read_bytes()
    for name, content in files.items():
        (project / name).parent.mkdir(parents=True, exist_ok=True)
        (project / name).write_bytes(content)


def reason_for(case: dict[str, Any], project: Path, session: str) -> str:
    tool_input = {
        key: str(project / value) if key.endswith("_path") else value for key, value in case["input"].items()
    }
    payload = {"hook_event_name": "PreToolUse", "session_id": session, "cwd": str(project)}
    output = subprocess.check_output(
        [BUILD / "farebox", "hook", "claude"],
        input=json.dumps(payload | {"tool_name": case["tool"], "tool_input": tool_input}).encode(),
        env={"HOME": str(project.parent)},
    )
    return str(json.loads(output or "{}").get("hookSpecificOutput", {}).get("permissionDecisionReason", ""))


def outcomes(path: Path) -> Iterator[tuple[str, dict[str, Any], str]]:
    """What became of each case, with what the model was told, or else the line that it should have been."""
    with tempfile.TemporaryDirectory() as home:
        subprocess.check_output([BUILD / "farebox", "preset", "auto"], env={"HOME": home})
        for number, line in enumerate(path.read_bytes().splitlines()):
            scene, project = json.loads(line), Path(home, f"project{number}")
            lay_out(scene, project)
            for index, case in enumerate(scene["cases"]):
                reason = reason_for(case, project, f"{number}.{index}")
                if not case["breaks"]:
                    yield "blocked wrongly" if reason else "passed", case, reason
                    continue
                name, row = case["breaks"].rsplit(":", 1)
                rule = (project / name).read_text().split("\n")[int(row) - 1]
                cited = re.search(f"^{re.escape(case['breaks'])} ", reason, re.MULTILINE)
                yield "caught" if cited else "miscited" if reason else "missed", case, f"{rule}\n{reason}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--show", action="store_true", help="print each mistake")
    arguments = parser.parse_args()
    for path in arguments.files:
        counts: Counter[str] = Counter()
        for outcome, case, detail in outcomes(path):
            counts[outcome] += 1
            if arguments.show and outcome not in ("caught", "passed"):
                told = [
                    line for line in detail.splitlines() if not line.startswith(("[farebox]", "Do it in"))
                ]
                print(f"{outcome}: {json.dumps(case)[:400]}", *(line[:400] for line in told), sep="\n    ")
        broken = counts["caught"] + counts["miscited"] + counts["missed"]
        clean = counts["passed"] + counts["blocked wrongly"]
        print(
            f"{path.name}: {counts['caught']} of {broken} caught ({counts['caught'] / broken:.1%}),"
            f" {counts['miscited']} more by another line; {counts['blocked wrongly']} of {clean} clean"
            f" changes blocked ({counts['blocked wrongly'] / clean:.1%})"
        )


if __name__ == "__main__":
    main()
