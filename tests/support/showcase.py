"""A made-up month of work, with something for every page of the console."""

import random
import time
from datetime import UTC, datetime

from support import offers
from support.claude_history import response, write_lines
from support.prompts import HAIKU, OPUS, SONNET

PROMPTS = [
    "our workers deadlock about once a day under load and we have no idea why; find the root cause",
    "add a --verbose flag to the export command, with a test",
    "rename getUser to fetchUser everywhere",
    "design the migration from sessions to tokens, with no downtime",
    "fix the typo in the README",
    "add pagination to the orders endpoint",
    "the checkout total is sometimes a cent off; find out why",
    "<command-name>/review</command-name>",
    "<command-name>/test</command-name>",
    "<command-name>/commit</command-name>",
]


def write_conversation(home, session, at, turns, folder="/src/shop", prompts=PROMPTS, models=(OPUS, SONNET)):
    """It pauses in its third turn and switches model in its fifth, and compacts whenever it is large."""
    chance, lines, context, cached = random.Random(session), [], 18_000, 0

    def add(**line):
        stamp = {
            "timestamp": datetime.fromtimestamp(at, UTC).isoformat(),
            "sessionId": session,
            "cwd": folder,
        }
        parent = lines[-1]["uuid"] if lines else None
        lines.append(line | stamp | {"uuid": f"{session}-{len(lines)}", "parentUuid": parent})

    for turn in range(turns):
        at += 4500 if turn == 2 else 90
        cached *= turn not in (2, 4)
        if context > 160_000:
            add(type="system", subtype="compact_boundary")
            context, cached = 32_000, 0
        add(type="user", message={"role": "user", "content": chance.choice(prompts)})
        for _ in range(chance.randint(3, 14)):
            at, context = at + chance.randint(5, 40), context + chance.randint(300, 4500)
            model, output = models[4 <= turn < 7], chance.randint(100, 1500)
            add(
                **response(
                    f"{session}-{len(lines)}", at, model, session, output, cached, context - cached, True
                )
            )
            cached = context
    write_lines(home.path / ".claude/projects/work" / f"{session}.jsonl", lines)


def write_month(home):
    chance, now = random.Random(1), time.time()
    for days in range(1, 30):
        for _ in range(chance.randint(0, 1) if days % 7 < 2 else chance.randint(2, 4)):
            folder = chance.choice(["/src/shop", "/src/shop", "/src/billing", "/src/mobile-app"])
            models = chance.choice([(OPUS, SONNET), (OPUS, SONNET), (SONNET, OPUS), (SONNET, HAIKU)])
            at = now - days * 86_400 - chance.randrange(20_000)
            write_conversation(
                home, f"{chance.getrandbits(64):016x}", at, chance.randint(3, 9), folder, models=models
            )
    write_conversation(home, "longest", now - 20_000, 14)


def make_decisions(home):
    """In Pi and Claude Code, leaving the auto preset in use."""
    models = {
        offers.SMALL: {"about": "Fast and cheap"},
        offers.LARGE: {"about": "Architecture and debugging"},
    }
    pi = offers.serve(home, models=models, keep_prompt_text=True, briefs=False)
    pi.send("start")
    for number, text in enumerate(PROMPTS[:3]):
        offers.dispatch(pi, text, agent=f"a{number}")
        outcome = ["accepted", "finished", "failed"][number]
        pi.send("dispatched", agent=f"a{number}", run=f"run-{number}", outcome=outcome)
    for number, text in enumerate(PROMPTS[:7]):
        claude = home.serve(session=f"routed-{number}")
        alias, _ = claude.ask(text)
        model = {"haiku": HAIKU, "sonnet": SONNET}.get(alias, OPUS)
        for step in range(12):
            usage = {"cache_read_input_tokens": 9000 * step, "cache_creation_input_tokens": 9000}
            claude.answered(model, usage=usage | {"output_tokens": 1500}, routed=model != OPUS)
