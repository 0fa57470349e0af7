"""What a subset and a hint change in the real Claude Code's requests. Run it with the tests' Python."""

import json
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from support import skills
from support.claude_code import NEWEST, ClaudeCode, agent_call
from support.scratch import Scratch

PROMPT = "fix the typo in the README's title"
WHOLE = ["--strict-mcp-config"]
WITHOUT_SKILLS = [*WHOLE, "--disallowedTools", "Skill,Workflow"]
CASES: list[tuple[str, dict[str, object], list[str]]] = [
    ("plain", {}, WHOLE),
    ("subset", {"tools": {"subset": True}}, WHOLE),
    ("no skills", {}, WITHOUT_SKILLS),
    ("no skills, subset", {"tools": {"subset": True}}, WITHOUT_SKILLS),
    ("hints", {"hints": True}, WHOLE),
]


def size(value: object) -> int:
    return len(json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode())


def measure(root: Path, settings: dict[str, object], flags: list[str]) -> list[int]:
    home = Scratch(root)
    claude = ClaudeCode(home, NEWEST)
    try:
        home.write_config(json.dumps(settings))
        home.ok("init", "--yes")
        abouts = list(skills.SKILLS.values())
        for n in range(20):
            text = skills.skill_file(abouts[n % len(abouts)])
            skills.write(home.path / f".claude/skills/skill-{n}/SKILL.md", text)
        claude.api.script = {PROMPT: [agent_call("read README.md", "general-purpose"), "done"]}
        claude.run(PROMPT, *flags)
        first, agent = claude.api.turns()[0].body, claude.api.turns(agents=True)[0].body
        return [size(first), size(first["tools"]), size(first["messages"]), size(agent)]
    finally:
        claude.close()


def main() -> None:
    print(f"{'bytes':20}{'request':>10}{'tools':>10}{'messages':>10}{'subagent':>10}")
    for name, settings, flags in CASES:
        with tempfile.TemporaryDirectory() as root:
            print(f"{name:20}" + "".join(f"{each:10,}" for each in measure(Path(root), settings, flags)))


if __name__ == "__main__":
    main()
