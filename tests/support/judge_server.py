"""A loopback judge that speaks System One and OpenAI-style chat, or misbehaves as told."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

BULK_ODDS = {"tiny": 0.03, "bulk": 0.93, "standard": 0.02, "hard": 0.01}


def answer_to(question, odds):
    if question["type"] == "noul":
        return {"type": "noul", "noul": 0.91}
    if question["type"] == "score":
        return {"type": "score", "score": 1.1, "probabilities": {"0": 0.1, "1": 0.7, "2": 0.2, "3": 0}}
    return {"type": "choice", "choice": max(odds, key=odds.get), "confidence": 0.123, "probabilities": odds}


class JudgeServer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        self.odds = BULK_ODDS
        self.answer = None  # in place of the bucket's: System One's answer, or the chat model's words
        self.fault = None  # (status, body), "hang", "cut" or "close"
        self.before_reply = lambda: None
        self.closing = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        pass  # a client that has given up has hung up


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def reply(self, status, body, missing_bytes=0):
        data = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        self.send_header("content-type", "text/html" if data.startswith(b"<") else "application/json")
        self.send_header("content-length", str(len(data) + missing_bytes))
        self.send_header("location", self.server.url + "/elsewhere")
        self.end_headers()
        self.wfile.write(data)

    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        server.requests.append({"path": self.path, "headers": self.headers, "body": body})
        server.before_reply()
        if server.fault == "hang":
            server.closing.wait(60)
        elif server.fault == "cut":
            self.reply(200, '{"answers": {"buck', missing_bytes=100)
        elif isinstance(server.fault, tuple):
            self.reply(*server.fault)
        elif server.fault is None and "messages" in body:
            message = {"role": "assistant", "content": server.answer or json.dumps({"bucket": server.odds})}
            self.reply(
                200,
                {"choices": [{"message": message}], "usage": {"prompt_tokens": 400, "completion_tokens": 30}},
            )
        elif server.fault is None:
            answers = {name: answer_to(question, server.odds) for name, question in body["questions"].items()}
            answers |= {"bucket": server.answer} if server.answer else {}
            self.reply(
                200,
                {
                    "model": "jev-1.16",
                    "answers": answers,
                    "usage": {"input_tokens": 1000, "output_tokens": 0},
                },
            )
