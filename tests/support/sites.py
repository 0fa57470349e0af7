"""Serves a folder of pages on loopback, and keeps what a browser asked of it."""

import threading
from contextlib import contextmanager, suppress
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import parse_qs, unquote_plus, urlsplit

CASES = Path(__file__).parents[1] / "cases" / "browse"
PYTHON_DOCS = Path("/usr/share/doc/python3/html")


def folder_of(site, cases=CASES):
    return PYTHON_DOCS if site == "python-docs" else cases / "sites" / site


@contextmanager
def serve(folder):
    """Gives `url`, and `requests` as decoded "METHOD /path?query body" strings.

    A POST is answered as a GET is, `?delay=MS` late, /api/... with an empty object, and /never not at all.
    """
    requests = []
    closing = threading.Event()

    class Handler(SimpleHTTPRequestHandler):
        def __init__(self, *args):
            with suppress(ConnectionError):  # browsers hang up whenever they like
                super().__init__(*args, directory=folder)

        def do_GET(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode(errors="replace")
            requests.append(unquote_plus(f"{self.command} {self.path} {body}".rstrip()))
            address = urlsplit(self.path)
            delay_ms = int(parse_qs(address.query).get("delay", [0])[0])
            if closing.wait(None if address.path == "/never" else delay_ms / 1000):
                return
            if address.path.startswith("/api/"):
                self.send_response(200)
                self.send_header("Content-Type", "application/json")
                self.end_headers()
                self.wfile.write(b"{}")
            else:
                super().do_GET()

        def do_POST(self):
            self.do_GET()

        def log_message(self, *_):
            pass

    class Server(ThreadingHTTPServer):
        request_queue_size = 64  # a page's burst of connections overflows the default

    with Server(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield SimpleNamespace(url=f"http://127.0.0.1:{server.server_port}", requests=requests)
        finally:
            closing.set()
            server.shutdown()
