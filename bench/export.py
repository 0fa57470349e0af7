"""Times `farebox export` on a made-up ledger in a scratch HOME: python3 bench/export.py [REQUESTS]..."""

import os
import sqlite3
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import closing
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

FAREBOX = str(Path(__file__).resolve().parent.parent / "build/farebox")
FILL = """
WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < {count} / 200)
INSERT INTO threads (id, host, session, mixed) SELECT i, 'claude', hex(randomblob(18)), 0 FROM n;
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {count})
INSERT INTO requests (key, at, thread, model, usd, input, output, cache_read, write_5m, write_1h,
    web_searches, fast, us_only, is_sum, seen)
SELECT i, 1790000000000 + i * 9001, i / 200, 'claude-opus-5', i % 977 / 7e3, 3, i % 900, i % 150000, i % 4000,
    0, 0, 0, 0, 0, 0 FROM n;
"""


class Acceptor(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        self.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n")


def measure(label: str, args: list[str], home: str) -> None:
    started = time.perf_counter()
    quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
    child = os.posix_spawn(FAREBOX, [FAREBOX, "export", *args], {"HOME": home}, file_actions=quiet)
    _, status, usage = os.wait4(child, 0)
    assert status == 0, args
    seconds, processor = time.perf_counter() - started, usage.ru_utime + usage.ru_stime
    mb = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    print(f"  {label:12} {seconds:6.2f} s, {processor:5.2f} s of processor, at most {mb:.0f} MB", flush=True)


def main() -> None:
    server = HTTPServer(("127.0.0.1", 0), Acceptor)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    for count in map(int, sys.argv[1:] or ["100000", "1000000"]):
        with tempfile.TemporaryDirectory() as home:
            subprocess.run([FAREBOX, "export"], env={"HOME": home}, check=True)
            # In a process of its own, as a child's peak memory starts at its parent's.
            if not os.fork():
                with closing(sqlite3.connect(f"{home}/.local/share/farebox/ledger.db")) as ledger:
                    ledger.executescript(FILL.format(count=count))
                os._exit(0)
            os.wait()
            subprocess.run([FAREBOX, "export", "--only", "decisions"], env={"HOME": home}, check=True)
            print(f"{count:,} requests")
            measure("JSON lines", [], home)
            measure("CSV", ["--csv"], home)
            measure("appended", ["--append", f"{home}/spend.jsonl"], home)
            measure("nothing new", ["--append", f"{home}/spend.jsonl"], home)
            measure("OTLP", ["--otlp", f"http://127.0.0.1:{server.server_port}"], home)


if __name__ == "__main__":
    main()
