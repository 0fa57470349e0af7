"""Takes the README's pictures from the real Claude Code, against the loopback mock.

PYTHONPATH=tests build/venv/bin/python scripts/screens.py FOLDER

docs/pictures holds routes-dark-150, context-light-70 and cost-last-light-70.
"""

import json
import re
import sys
import tempfile
import time
from html import escape
from pathlib import Path
from typing import Any

from support.claude_code import NEWEST, ClaudeCode, agent_call
from support.scratch import Scratch

CELL_WIDTH, CELL_HEIGHT, MARGIN = 8.43, 17, 14
PAPER_AND_INK = {"dark": ("#1b1b1f", "#e4e4e7"), "light": ("#ffffff", "#1b1b1f")}
COMMONER_GLYPHS = str.maketrans("⎿⏵", "└▸")
HARD = "our workers deadlock about once a day under load and we have no idea why; find the root cause"
SEARCH = "List every place that takes the queue's lock, with file and line"
REPLY = "The workers take the queue's lock and the pool's in opposite orders. I fixed the order in drain()."
HANDOFF = """# Fix the workers' deadlock

## Goal
Take the queue's lock before the pool's everywhere, and prove it under load.

## Open steps
- (claude) Add a stress test for drain()
- (you) Decide whether to backport the fix
"""


def colour(codes: list[int]) -> str:
    """Takes the rest of a 38 or 48 code."""
    if codes.pop(0) == 2:
        return "#" + "".join(f"{codes.pop(0):02x}" for _ in range(3))
    index = codes.pop(0)
    if index >= 232:
        return "#" + f"{8 + 10 * (index - 232):02x}" * 3
    levels = [max(index - 16, 0) // step % 6 for step in (36, 6, 1)]
    return "#" + "".join(f"{level and 55 + 40 * level:02x}" for level in levels)


def restyle(style: dict[str, str], sequence: str) -> None:
    codes = [int(code or 0) for code in sequence.split(";")]
    while codes:
        code = codes.pop(0)
        if code in (38, 48):
            style["ink" if code == 38 else "paper"] = colour(codes)
        elif code in (1, 2, 7):
            style[{1: "bold", 2: "dim", 7: "inverse"}[code]] = "on"
        ends = {0: list(style), 22: ["bold", "dim"], 27: ["inverse"], 39: ["ink"], 49: ["paper"]}
        for key in ends.get(code, []):
            style.pop(key, None)


def shapes(text: str, column: int, row: int, style: dict[str, str], theme: str) -> str:
    paper, ink = style.get("paper", PAPER_AND_INK[theme][0]), style.get("ink", PAPER_AND_INK[theme][1])
    if "inverse" in style:
        paper, ink = ink, paper
    left, top = MARGIN + column * CELL_WIDTH, MARGIN + row * CELL_HEIGHT
    svg = ""
    if paper != PAPER_AND_INK[theme][0]:
        size = f'width="{len(text) * CELL_WIDTH + 0.5:.1f}" height="{CELL_HEIGHT + 0.5}"'
        svg = f'<rect x="{left:.1f}" y="{top}" {size} fill="{paper}"/>'
    look = ' font-weight="bold"' * ("bold" in style) + ' opacity=".6"' * ("dim" in style)
    for run in re.finditer(r"\S+( \S+)*", text):
        place = f'x="{left + run.start() * CELL_WIDTH:.1f}" y="{top + 13}"'
        length = f'textLength="{len(run[0]) * CELL_WIDTH:.1f}"'
        svg += f'<text {place} {length} fill="{ink}"{look}>{escape(run[0])}</text>'
    return svg


def picture(capture: str, columns: int, theme: str) -> str:
    """Runs of empty lines become one."""
    style: dict[str, str] = {}
    body, row, last = [], 0, ""
    for line in re.sub(r"\x1b\]8;.*?\x1b\\", "", capture).splitlines():
        plain = re.sub(r"\x1b\[[\d;]*m|[ │]", "", line)
        column, parts = 0, []
        for index, part in enumerate(re.split(r"\x1b\[([\d;]*)m", line)):
            if index % 2:
                restyle(style, part)
            else:
                parts.append(shapes(part, column, row, style, theme))
                column += len(part)
        if plain or last:
            body.append("".join(parts))
            row += 1
        last = plain
    width, height = round(columns * CELL_WIDTH) + 2 * MARGIN, row * CELL_HEIGHT + 2 * MARGIN
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}"'
        ' font-family="DejaVu Sans Mono, Menlo, Consolas, monospace" font-size="14">\n'
        f'<rect width="100%" height="100%" rx="8" fill="{PAPER_AND_INK[theme][0]}"/>\n'
        + "\n".join(body)
        + "\n</svg>\n"
    )


def usage_of(request: Any) -> dict[str, Any]:
    """A conversation that grows as a real one does."""
    step = len(request.results())
    read, written = (0, 14_000) if request.agent else (38_000 * step, 38_000)
    split = {"ephemeral_5m_input_tokens" if request.agent else "ephemeral_1h_input_tokens": written}
    tokens = {"cache_read_input_tokens": read, "cache_creation_input_tokens": written}
    return {"input_tokens": 3, "output_tokens": 50, "cache_creation": split} | tokens


def take(folder: Path, theme: str, columns: int) -> None:
    home = Scratch(Path(tempfile.mkdtemp()))
    claude = ClaudeCode(home, NEWEST)
    claude.env["COLORTERM"] = "truecolor"
    answers = home.path / ".claude.json"
    answers.write_text(json.dumps(json.loads(answers.read_text()) | {"theme": theme}))
    (home.path / ".claude/handoffs/project").mkdir(parents=True)
    (home.path / ".claude/handoffs/project/deadlock.md").write_text(HANDOFF)
    home.ok("init", "--yes", "--preset", "auto")
    home.ok("config", "compaction", "asked")
    look = {"tool": "Bash", "input": {"command": "true"}}
    claude.api.script = {HARD: [agent_call(SEARCH, description="Find the lock's users"), look, look, REPLY]}
    claude.api.usage = usage_of

    def shoot(name: str) -> None:
        time.sleep(1.5)
        capture = claude.tmux("capture-pane", "-p", "-e", "-N")
        capture = capture.replace(str(home.project), "~/project".ljust(len(str(home.project))))
        capture = capture.translate(COMMONER_GLYPHS)
        capture = (
            capture[capture.rfind("\n", 0, capture.find("our workers")) + 1 :] if name == "band" else capture
        )
        (folder / f"{name}-{theme}-{columns}.svg").write_text(picture(capture, columns, theme))

    try:
        claude.open()
        claude.tmux("resize-window", "-x", str(columns), "-y", "60")
        claude.type(HARD)
        claude.wait_for("drain()")
        shoot("band")
        for command in ("cost last", "cost history", "context", "handoffs", "routes"):
            if command == "routes":
                claude.type("/route draft set main sonnet high")
            claude.type(f"/route {command}")
            shoot(command.replace(" ", "-"))
            claude.tmux("send-keys", "Escape")
            time.sleep(0.5)
    finally:
        claude.close()


if __name__ == "__main__":
    take(Path(sys.argv[1]), "dark", 150)
    take(Path(sys.argv[1]), "light", 70)
