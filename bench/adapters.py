"""Times what each adapter adds to its host's events: python3 bench/adapters.py [BUILD].

The adapters are those that `farebox init` installs, called as their hosts call them. Each runs once with a
child that answers at once, which leaves the adapter and its pipe, and once with the real one. It uses the
Node and the Hermes that the host tests install. Exits 1 if the target is missed.
"""

import importlib
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from events import SOURCE, TYPICAL

ROOT = Path(__file__).resolve().parents[1]
TARGET_MS = 2.0
ROUNDS = 200
MODELS = {"large": 5, "medium": 3, "small": 1}
SHOWN = ["prompt", "next request", "response", "before an edit", "after an edit", "end of turn"]
FOLDERS = {
    "pi": ".pi/agent/extensions/farebox",
    "opencode1": ".config/opencode/plugins/farebox",
    "opencode2": ".config/opencode/plugins/farebox",
    "hermes": ".hermes/plugins/farebox",
}
INSTANT_CHILD = f"""#!{sys.executable}
import os, sys
for line in sys.stdin.buffer:
    os.write(1, b"{{}}\\n")
"""
ADDRESS = "http://127.0.0.1:9/v1"  # only ever compared
HERMES_SETTINGS = {
    "model": {"provider": "custom", "default": "large"},
    "custom_providers": [{"name": "mock", "base_url": ADDRESS, "models": {name: {} for name in MODELS}}],
}

Times = dict[str, list[float]]


def hermes_turn(folder: Path) -> dict[str, Callable[[], object]]:
    """Runs in Hermes's Python, as the plugin reads Hermes's insides."""
    hooks: dict[str, Any] = {}
    context = SimpleNamespace(
        register_hook=hooks.__setitem__,
        register_middleware=hooks.__setitem__,
        register_tool=lambda *_, **__: None,
        register_command=lambda *_: None,
        _manager=SimpleNamespace(_cli_ref=None),
    )
    sys.path.insert(0, str(folder.parent))
    importlib.import_module(folder.name).register(context)
    importlib.import_module("agent.auxiliary_client").set_runtime_main("custom", "large", base_url=ADDRESS)
    ids = {"session_id": "hermes", "task_id": "hermes", "tool_call_id": "c"}
    call = ids | {"tool_name": "write_file", "args": {"path": "a.ts", "content": SOURCE}}
    sent = {"provider": "custom", "model": "large", "api_mode": "chat_completions", "api_call_count": 1}
    response = SimpleNamespace(usage=SimpleNamespace(prompt_tokens=1000, completion_tokens=50))
    prompt = {"user_message": TYPICAL, "conversation_history": [], "model": "large"}
    return {
        "prompt": lambda: hooks["pre_llm_call"](turn_id=str(time.time_ns()), **prompt, **ids),
        # One hook wraps both the request and its response.
        "next request": lambda: hooks["llm_execution"]({"model": "large"}, lambda _: response, **sent, **ids),
        "before an edit": lambda: hooks["pre_tool_call"](**call),
        "after an edit": lambda: hooks["post_tool_call"](result="{}", status="ok", **call),
        "end of turn": lambda: hooks["on_session_end"](**ids),
    }


def play_hermes(folder: Path) -> None:
    turn = hermes_turn(folder)
    times: Times = {name: [] for name in turn}
    for _ in range(ROUNDS):
        for name, run in turn.items():
            started = time.perf_counter()
            run()
            times[name].append((time.perf_counter() - started) * 1000)
    print(json.dumps(times))


def player(host: str, folder: Path) -> list[str | Path]:
    hosts = ROOT / "build/hosts"
    if host == "hermes":
        return [max(hosts.glob("hermes-*/bin/python")), Path(__file__).resolve(), "--hermes", folder]
    models = [{"id": name, "usd": usd} for name, usd in MODELS.items()]
    workload = json.dumps({"rounds": ROUNDS, "prompt": TYPICAL, "source": SOURCE, "models": models})
    node = max(hosts.glob("node-*/node_modules/node-*/bin/node"))
    return [node, ROOT / "bench/adapters.mjs", host, folder, workload]


def measure(farebox: Path, host: str, with_core: bool) -> Times:
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch)

        def run(*command: str | Path) -> bytes:
            return subprocess.check_output(command, cwd=home, env={"HOME": scratch, "PATH": os.devnull})

        (home / ".hermes").mkdir()
        (home / ".hermes/config.yaml").write_text(
            "".join(f"{key}: {json.dumps(value)}\n" for key, value in HERMES_SETTINGS.items())
        )
        run(farebox, "init", "--yes", "--preset", "auto", "--host", host.rstrip("12"))
        run(farebox, "config", "judge.second_opinion", "never")
        if not with_core:
            program = home / ".local/share/farebox/program/farebox"
            program.unlink()
            program.write_text(INSTANT_CHILD)
            program.chmod(0o700)
        times: Times = json.loads(run(*player(host, home / FOLDERS[host])))
        # An adapter that failed open would look quick.
        status = json.loads(run(farebox, "status", "--json"))
        assert not status["failures"] and (status["decisions"] > ROUNDS / 2) == with_core, status["failures"]
        return times


def main() -> int:
    farebox = Path(sys.argv[1] if sys.argv[1:] else ROOT / "build").resolve() / "farebox"
    print("| Adapter | " + " | ".join(name.capitalize() for name in SHOWN) + " |")
    print("|---|" + "--:|" * len(SHOWN))
    worst = 0.0
    for host in FOLDERS:
        alone, whole = (measure(farebox, host, with_core) for with_core in (False, True))
        cells = [
            f"{statistics.median(alone[name]):.2f} ({statistics.median(whole[name]):.2f})"
            if name in alone
            else ""
            for name in SHOWN
        ]
        print(f"| {host} | " + " | ".join(cells) + " |")
        worst = max(worst, *(statistics.quantiles(times, n=20)[-1] for times in alone.values()))
    print(f"\nThe highest 95th percentile of an adapter alone: {worst:.2f} ms (target {TARGET_MS:g})")
    return int(worst >= TARGET_MS)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--hermes"]:
        play_hermes(Path(sys.argv[2]))
    else:
        sys.exit(main())
