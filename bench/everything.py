"""Times every command, hook, adapter event, pane and console page: python3 bench/everything.py [--only REGEX]

Each is timed on the inputs of bench/workload.py, and on ones ten times as large. Wall time is the median of
the rounds. Processor time is their mean, and for a server includes its start. Fails if a command has no row.
"""

import argparse
import json
import re
import resource
import shlex
import shutil
import sqlite3
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, chdir, closing, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))
from events import PASTE, REPLY, USAGE
from support import sites
from support.browsing import Browsing
from support.console import Console
from support.prompts import OPUS, SONNET
from support.scratch import FAREBOX, ROOT
from views import VIEWS
from workload import Workload

from history import STATUS, ccusage, run

SCALES = (1, 10)
LEAST_ROUNDS, MOST_ROUNDS, ROW_SECONDS = 3, 25, 0.05
PYTHON = [sys.executable, "-c", "import json, urllib.request"]
OFFLINE = "--json --offline -z UTC"

Fields = dict[str, Any]
Step = Callable[[], object]
# Gives what to time, and what to do before each round. Whatever it starts has ended once it is left.
Subject = Callable[[Workload], AbstractContextManager[tuple[Step, Step]]]


@dataclass
class Row:
    name: str
    subject: Subject
    peer: Subject | None = None
    most_rounds: int = MOST_ROUNDS


class Timing(NamedTuple):
    wall_ms: float
    cpu_ms: float


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(subject: Subject, home: Workload, most_rounds: int) -> Timing:
    walls: list[float] = []
    with chdir(home.project), subject(home) as (timed, prepare):
        cpu = 0.0
        while len(walls) < most_rounds and (len(walls) < LEAST_ROUNDS or sum(walls) < ROW_SECONDS):
            prepare()
            cpu -= children_cpu()
            started = time.perf_counter()
            timed()
            walls.append(time.perf_counter() - started)
            cpu += children_cpu()
        cpu -= children_cpu()  # a server's is known only when it has ended
    return Timing(1000 * statistics.median(walls), 1000 * (cpu + children_cpu()) / len(walls))


def nothing(*_: object) -> None:
    pass


def process(
    argv: list[str],
    stdin: Callable[[Workload], str] = lambda _: "",
    before: Callable[[Workload], object] = nothing,
    **env: str,
) -> Subject:
    @contextmanager
    def subject(home: Workload) -> Iterator[tuple[Step, Step]]:
        given = ""

        def prepare() -> None:
            nonlocal given
            before(home)
            given = stdin(home)

        its_env = home.env | {name: str(home.root / folder) for name, folder in env.items()}
        yield lambda: run(argv, its_env, given), prepare

    return subject


def command(line: str, note: str = "", peer: Subject | None = None, **options: Any) -> Row:
    subject = process([str(FAREBOX), *shlex.split(line)], **options)
    return Row(f"farebox {line.removesuffix(OFFLINE).strip()}{note and f' ({note})'}", subject, peer)


def once(row: Row) -> Row:
    return Row(row.name, row.subject, row.peer, most_rounds=1)


def executing(script: str) -> Callable[[Workload], None]:
    def execute(home: Workload) -> None:
        with closing(sqlite3.connect(home.data / "ledger.db")) as ledger:
            ledger.executescript(script)

    return execute


def reports() -> Iterator[Row]:
    def forget(home: Workload) -> None:
        shutil.rmtree(home.root / "apart", ignore_errors=True)

    def status(home: Workload) -> str:
        return json.dumps(
            STATUS
            | {"transcript_path": str(home.transcript), "cwd": str(home.project)}
            | {"model": {"id": OPUS, "display_name": "Opus"}}
        )

    def beside_peer(host: str, report: str, note: str = "", **options: Any) -> Row:
        peer = process([ccusage(), host, report, *OFFLINE.split()])
        line = f"cost {report} --host {host} {OFFLINE}"
        return command(line, note, peer, XDG_DATA_HOME="apart", **options)

    for host in ("claude", "codex"):
        yield beside_peer(host, "daily", "first", before=forget)
        yield from (beside_peer(host, report) for report in ("daily", "monthly", "session"))
        if host == "claude":
            yield from (beside_peer(host, report) for report in ("weekly", "blocks"))
    peer = process([ccusage(), "statusline", "--offline", "--no-cache"], status, TMPDIR=".")
    yield command("statusline", peer=peer, stdin=status)
    yield once(command("cost history", "first summing", before=executing("UPDATE threads SET stale = 1")))
    yield once(command("replay --days 3", "first", before=executing("DELETE FROM answers")))
    yield once(command("unused", "first"))
    yield once(command("rules", "first"))
    yield once(command("decide skill --roster roster.jsonl", "learning the roster"))
    yield once(
        command("status", "first", before=executing("DELETE FROM counts; DELETE FROM session_savings"))
    )


PLAIN_COMMANDS = [
    *(f"cost {report}" for report in ("summary", "last", "history", "daily", "session", "blocks")),
    *(f"cost {report}" for report in ("prompts", "commands", "rebuilds", "conversations")),
    *("status", "status --audit", "why", "last", "replay --days 3", "stats", "context", "unused"),
    *("off", "on", "routes", "draft preset frugal", "set plan opus", "preset auto"),
    *("band", "guard", "ttl", "next", "away", "learn", "config", "selftest", "agents claude", "handoffs"),
    *("pick 'tidy the imports'", "start 'tidy the imports'", "compact open.jsonl"),
    *("rules", "rules check --staged", "help", "completions bash", "version"),
]


@contextmanager
def browse(home: Workload) -> Iterator[tuple[Step, Step]]:
    browsing = Browsing(home)
    links = "".join(f"<li><a href=order.html>Order {n}</a>" for n in range(30 * home.scale))
    browsing.write(index=f"<ul>{links}</ul><a href=prices.html>Pricing</a>", prices="<h1>Pricing</h1>")
    with sites.serve(browsing.pages) as site:
        yield partial(home.ok, "browse", "open the pricing page", "--url", f"{site.url}/index.html"), nothing


@contextmanager
def console_start(home: Workload) -> Iterator[tuple[Step, Step]]:
    yield lambda: Console(home).close(), nothing


def commands() -> Iterator[Row]:
    yield from map(command, PLAIN_COMMANDS)
    yield from (once(command(line)) for line in ("draft discard", "export", "export --csv", "rules audit"))
    yield command("decide bucket", stdin=lambda home: home.questions)
    for question in ("skill", "tools"):
        yield once(command(f"decide {question} --roster roster.jsonl", stdin=lambda home: home.questions))
    listing = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/list"}) + "\n"
    yield command("mcp", "to its list of tools", stdin=lambda _: listing)
    yield command("serve", "start and end")
    yield Row("farebox console (start and end)", console_start)
    yield once(Row("farebox browse", browse))


def edit(home: Workload) -> Fields:
    added = f"await client.get({next(home.ids)})\n" * 10 * home.scale
    return {"file_path": "src/part0.ts", "old_string": "start()", "new_string": added}


def shell(home: Workload) -> Fields:
    return {"command": " && ".join(f"npm test -w part{n} | tail -5" for n in range(2 * home.scale))}


def hooks() -> Iterator[Row]:
    def hook(
        host: str, event: str, note: str = "", fields: Callable[[Workload], Fields] = lambda _: {}
    ) -> Row:
        def payload(home: Workload) -> str:
            transcript = home.transcript if host == "claude" else home.rollout
            common = {"session_id": f"hooked-{host}", "cwd": str(home.project), "hook_event_name": event}
            model = OPUS if host == "claude" else "gpt-5.5"
            return json.dumps(common | {"transcript_path": str(transcript), "model": model} | fields(home))

        return command(f"hook {host}", f"{event} {note}".strip(), python, stdin=payload)

    def tool(name: str, given: Callable[[Workload], Fields]) -> Callable[[Workload], Fields]:
        return lambda home: {
            "tool_name": name,
            "tool_input": given(home),
            "tool_response": PASTE * home.scale,
        }

    def patch(home: Workload) -> Fields:
        added = "".join(f"+{line}\n" for line in edit(home)["new_string"].splitlines())
        return {
            "command": f"*** Begin Patch\n*** Update File: src/part0.ts\n@@\n-start()\n{added}*** End Patch"
        }

    def reply(home: Workload) -> Fields:
        return {"last_assistant_message": f"{REPLY * home.scale}{next(home.ids)}"}

    python = process(PYTHON)
    tools = {
        "claude": {"Edit": edit, "Bash": shell, "Agent": lambda home: {"prompt": home.prompt()}},
        "codex": {
            "apply_patch": patch,
            "Bash": shell,
            "spawn_agent": lambda home: {"message": home.prompt()},
        },
    }
    for host, calls in tools.items():
        yield hook(host, "SessionStart")
        yield hook(host, "SessionStart", "after compacting", lambda _: {"source": "compact"})
        yield hook(host, "UserPromptSubmit", fields=lambda home: {"prompt": home.prompt()})
        yield from (hook(host, "PreToolUse", name, tool(name, given)) for name, given in calls.items())
        yield hook(host, "PostToolUse", "Bash", tool("Bash", shell))
        yield hook(host, "SubagentStop", fields=lambda home: reply(home) | {"agent_id": "a"})
        yield hook(host, "Stop", fields=reply)
        yield hook(host, "SessionEnd")


def served(name: str, event: str, fields: Callable[[Workload], Fields]) -> Row:
    @contextmanager
    def subject(home: Workload) -> Iterator[tuple[Step, Step]]:
        line = b""

        def prepare() -> None:
            nonlocal line
            adapter.answered(SONNET)
            line = json.dumps(adapter.common | {"event": event} | fields(home)).encode()

        def send() -> None:
            answer = adapter.send_line(line)
            assert "error" not in answer and not answer.get("failed"), answer

        with closing(home.serve(can_draw=True, can_ask=True, attended=True)) as adapter:
            yield send, prepare

    return Row(name, subject)


def saying(**fields: Any) -> Callable[[Workload], Fields]:
    return lambda _: fields


EVENTS: dict[str, Callable[[Workload], Fields]] = {
    "start": saying(),
    "skills": lambda home: {"listing": home.listing, "text": home.prompt()},
    "send": lambda home: {"text": home.prompt()},
    "prompt": lambda home: {"text": home.prompt()},
    "pick": lambda home: {"text": home.prompt(), "tools": home.roster},
    "step": lambda home: {"turn": str(next(home.ids)), "model": OPUS},
    "spawn": lambda home: {"agent": f"a{next(home.ids)}", "text": home.prompt(), "model": OPUS},
    "dispatched": saying(agent="a", outcome="finished"),
    "tool": lambda home: {"tool": "Edit", "input": edit(home)},
    "tool_done": lambda home: {"tool": "Bash", "input": shell(home), "output": PASTE * 10 * home.scale},
    "usage": saying(model=OPUS, usage=USAGE),
    "stop": saying(text=REPLY),
    "reply": lambda home: {"text": f"{REPLY * home.scale}{next(home.ids)}"},
    "idle": saying(),
    "compact": lambda home: {"trigger": "asked", "messages": home.messages},
    "compacted": saying(),
    "refused": saying(cause="overloaded", model=OPUS),
    "model_changed": saying(),
    "effort_changed": saying(effort="high"),
    "end": saying(),
}


def adapter_rows() -> Iterator[Row]:
    yield from (served(f"event {event}", event, fields) for event, fields in EVENTS.items())
    for text in ("resume", "handoff"):
        yield served(f"/route {text}", "command", saying(text=text, by_user=True))
    for view in [*VIEWS, "status", "statusline"]:
        yield served(f"pane {view}", "command", saying(text=view, columns=100))


def page(name: str, path: str, body: Fields | None = None) -> Row:
    @contextmanager
    def subject(home: Workload) -> Iterator[tuple[Step, Step]]:
        with closing(Console(home)) as console:
            yield partial(console.api, path, body), nothing

    return Row(f"page {name}", subject)


def pages() -> Iterator[Row]:
    yield page("import", "import", {})
    yield page("overview", "overview")
    yield page("overview, filtered", "overview?host=claude&project=repository-2")
    yield page("conversations", "conversations?limit=200")
    yield page("one conversation", "conversation?host=claude&id=s")
    yield page("audit", "audit")
    yield page("replay", "replay?days=3")
    yield page("routing, trying a prompt", "try", {"prompt": "tidy the imports"})
    yield page("settings and welcome", "settings")


@contextmanager
def doctor(home: Workload) -> Iterator[tuple[Step, Step]]:
    yield partial(home.run, "doctor"), nothing  # it may find fault with hosts that are only pretended


def upkeep() -> Iterator[Row]:
    """Last, as they change what the others would find."""
    yield once(command("init --yes", "replays the last 30 days"))
    yield Row("farebox doctor", doctor)
    yield once(command("uninstall --yes"))
    yield command("reset")
    yield once(command("stats clear --yes"))


def commands_without(rows: list[Row]) -> set[str]:
    table = re.findall(r"^ +&command_(\w+),$", (ROOT / "src/cli/command.c").read_text(), re.MULTILINE)
    assert table
    return set(table) - {row.name.split()[1] for row in rows if row.name.startswith(("farebox ", "/route "))}


def print_table(rows: list[Row], homes: list[Workload]) -> None:
    print("| What | Small: wall ms | CPU ms | Large: wall ms | CPU ms | Large / small, CPU", end=" ")
    print("| Peer / this, large: wall | CPU |\n|---|--:|--:|--:|--:|--:|--:|--:|")
    peers: dict[Subject, Timing] = {}
    for row in rows:
        small, large = (measure(row.subject, home, row.most_rounds) for home in homes)
        cells = [*(f"{ms:,.1f}" for ms in small + large), f"{large.cpu_ms / small.cpu_ms:.1f}", "", ""]
        if row.peer:
            peers[row.peer] = peers.get(row.peer) or measure(row.peer, homes[-1], LEAST_ROUNDS)
            cells[-2:] = (f"{theirs / ours:.1f}" for theirs, ours in zip(peers[row.peer], large, strict=True))
        print(f"| `{row.name}` | {' | '.join(cells)} |", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", metavar="REGEX", help="time only the rows whose names match")
    parser.add_argument("--seed", type=int, default=1207, help="of the inputs")
    options = parser.parse_args()
    rows = [*reports(), *hooks(), *adapter_rows(), *commands(), *pages(), *upkeep()]
    if missing := commands_without(rows):
        sys.exit(f"These commands have no row: {', '.join(sorted(missing))}")
    with ExitStack() as stack:
        homes = []
        for scale in SCALES:
            root = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            homes.append(stack.enter_context(closing(Workload(root, scale, options.seed))))
        print_table([row for row in rows if re.search(options.only, row.name)], homes)
    return 0


if __name__ == "__main__":
    sys.exit(main())
