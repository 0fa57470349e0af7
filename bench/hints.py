"""How often each hint on the approach is given to real prompts, and what the agent did without it.

Run it with FAREBOX_DATA set. It reads the judge's validation split, or with `test` its test split.
"""

import math
import statistics
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path[:0] = [str(ROOT), str(ROOT / "tests")]

from model.split import load_split
from support.scratch import Scratch

PHRASES = {"no tools": "no_tools", "small step": "small_step", "ubagent": "subagent"}


def main() -> None:
    split = load_split()
    part = split.test if sys.argv[1:] == ["test"] else split.validation
    examples = [example for example in part if "tool_calls" in example.facts]
    calls = defaultdict(list)
    with tempfile.TemporaryDirectory() as root:
        home = Scratch(Path(root))
        home.write_config('{"hints": true}')
        adapter = home.serve()
        for example in examples:
            line = adapter.send("pick", text=example.text, previous_reply=example.reply).get("context", "")
            kind = next((kind for phrase, kind in PHRASES.items() if phrase in line), "none")
            calls[kind].append(round(math.expm1(example.facts["tool_calls"])))
            if line:
                adapter.route("reset")  # or the kind would be stopped
        home.close()
    print(f"{'':12}{'prompts':>8}{'no call':>9}{'up to 4':>9}{'median':>8}")
    for kind, counts in sorted(calls.items()):
        none, few = (sum(count <= most for count in counts) / len(counts) for most in (0, 4))
        print(f"{kind:12}{len(counts):8}{none:9.0%}{few:9.0%}{statistics.median(counts):8.0f}")


if __name__ == "__main__":
    main()
