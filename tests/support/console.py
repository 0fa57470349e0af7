"""Runs `farebox console` in a scratch HOME, and talks to it as its page does."""

import json
import signal
import subprocess
from contextlib import closing
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPMessage
from urllib.parse import urlsplit

from support.scratch import FAREBOX


@dataclass
class Reply:
    status: int
    headers: HTTPMessage
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


class Client:
    def __init__(self, address):
        self.address = address
        self.port = urlsplit(address).port
        self.root = urlsplit(address).path

    def request(self, path, body=None, method=None, headers=None):
        """`path` is under the token, unless it starts with a slash. A body makes it a POST of JSON."""
        usual = {} if body is None else {"Content-Type": "application/json"}
        data = body if body is None or isinstance(body, bytes) else json.dumps(body)
        target = path if path.startswith("/") else self.root + path
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=60)) as http:
            http.request(method or ("GET" if body is None else "POST"), target, data, usual | (headers or {}))
            response = http.getresponse()
            return Reply(response.status, response.headers, response.read())

    def api(self, name, body=None):
        reply = self.request(f"api/{name}", body)
        assert reply.status == 200, reply.body
        return reply.json


class Console(Client):
    """Closed with `home`."""

    def __init__(self, home, *args, program=FAREBOX, **env):
        self.child = subprocess.Popen(
            [program, "console", *(args or ["--no-open"])],
            stdout=subprocess.PIPE,
            text=True,
            cwd=home.project,
            env=home.env | env,
        )
        home.children.append(self)
        super().__init__(self.child.stdout.readline().strip())

    def close(self):
        self.child.send_signal(signal.SIGINT)
        self.child.stdout.close()
        assert self.child.wait(timeout=30) == 0
