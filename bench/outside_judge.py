"""Times a hook that asks an outside judge on loopback: python3 bench/outside_judge.py [BUILD].

One judge answers at once, which shows Farebox's own share; the other never does, which shows the deadline.
"""

import json
import socket
import statistics
import subprocess
import sys
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

from events import TYPICAL, Bench

ANSWER = {"answers": {"bucket": {"type": "choice", "choice": "tiny", "probabilities": {"tiny": 1}}}}


class PromptJudge(BaseHTTPRequestHandler):
    def log_message(self, format: str, *args: object) -> None:
        pass

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["content-length"]))
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps(ANSWER).encode())


def time_hooks(farebox: Path, name: str, port: int, rounds: int) -> None:
    with tempfile.TemporaryDirectory() as home:
        bench = Bench(farebox, Path(home))
        for key, value in (("judge.name", "laya"), ("judges.laya.url", f"http://127.0.0.1:{port}")):
            subprocess.run([farebox, "config", key, value], env=bench.env, capture_output=True, check=True)
        times = [bench.hook_prompt(TYPICAL) for _ in range(rounds)]
        bench.child.communicate()
    print(f"{name}: median {statistics.median(times):.1f} ms, longest {max(times):.1f} ms")


def main() -> None:
    farebox = Path(sys.argv[1] if len(sys.argv) > 1 else "build").resolve() / "farebox"
    with HTTPServer(("127.0.0.1", 0), PromptJudge) as prompt, socket.create_server(("127.0.0.1", 0)) as hung:
        threading.Thread(target=prompt.serve_forever, daemon=True).start()
        time_hooks(farebox, "A judge that answers at once", prompt.server_port, 100)
        # A fourth call would find it paused.
        time_hooks(farebox, "A judge that hangs, with the default 1,500 ms", hung.getsockname()[1], 3)
        prompt.shutdown()


if __name__ == "__main__":
    main()
