"""A loopback stand-in for the Anthropic Messages API. It records what it is sent."""

import json
import threading
import time
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

USAGE = {
    "input_tokens": 3,
    "output_tokens": 50,
    "cache_read_input_tokens": 0,
    "cache_creation_input_tokens": 9000,
}
ERROR_TYPES = {
    400: "invalid_request_error",
    403: "permission_error",
    404: "not_found_error",
    429: "rate_limit_error",
    529: "overloaded_error",
}


@dataclass
class Request:
    body: dict
    agent: str | None
    status: int

    @property
    def model(self):
        return self.body["model"]

    @property
    def choice(self):
        return self.model, self.body.get("output_config", {}).get("effort")

    @property
    def text(self):
        return json.dumps(self.body, ensure_ascii=False)


def texts_of(message):
    content = message["content"]
    return (
        [content]
        if isinstance(content, str)
        else [block["text"] for block in content if block["type"] == "text"]
    )


class MessagesApi(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        self.script = {}  # a phrase of the prompt -> the replies of its turn: text, or {"tool", "input"}
        self.refusals = {}  # a part of a model's id -> HTTP status
        self.substitute = None  # the model that answers, whatever was asked for
        self.before_reply = lambda request: None
        self.pause_after_start = 0
        self.pause_after_text = 0
        self.retry_after = None
        self.breaks = {}  # a part of a model's id -> the event after which its stream ends in an error
        self.side_reply = "ok"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def turns(self, agents=False):
        """The requests of the conversation's loop or of its agents'. Side calls have no tools."""
        return [each for each in self.requests if each.body.get("tools") and bool(each.agent) == agents]

    def reply_to(self, messages):
        step = 0
        for message in reversed(messages):
            step += message["role"] == "assistant"
            texts = texts_of(message) if message["role"] == "user" else []
            for phrase, replies in self.script.items():
                if any(phrase in text for text in texts):
                    return replies[step] if step < len(replies) else "ok"
        return "ok"

    def handle_error(self, request, client_address):
        pass  # a client may hang up at any time


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def begin(self, status, kind="application/json"):
        self.send_response(status)
        self.send_header("content-type", kind)
        if status != 200 and self.server.retry_after:
            self.send_header("retry-after", self.server.retry_after)
        self.end_headers()

    def send_json(self, status, value):
        self.begin(status)
        self.wfile.write(json.dumps(value).encode())

    def send_event(self, kind, **fields):
        self.wfile.write(f"event: {kind}\ndata: {json.dumps({'type': kind} | fields)}\n\n".encode())
        if kind == self.breaks_after:
            self.send_event("error", error={"type": ERROR_TYPES[529], "message": "Overloaded"})
            raise ConnectionError

    def do_POST(self):
        api = self.server
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        if self.path.split("?")[0] != "/v1/messages":
            return self.send_json(404, {})
        status = next((status for part, status in api.refusals.items() if part in body["model"]), 200)
        request = Request(body, self.headers.get("x-claude-code-agent-id"), status)
        api.requests.append(request)
        api.before_reply(request)
        if status != 200:
            return self.send_json(
                status, {"type": "error", "error": {"type": ERROR_TYPES[status], "message": "no"}}
            )

        self.breaks_after = next((event for part, event in api.breaks.items() if part in body["model"]), None)
        if self.breaks_after and not body.get("stream"):
            return self.send_json(
                529, {"type": "error", "error": {"type": ERROR_TYPES[529], "message": "no"}}
            )
        reply, serial = (
            api.reply_to(body["messages"]) if body.get("tools") else api.side_reply,
            time.time_ns(),
        )
        if isinstance(reply, str):
            block, stop = {"type": "text", "text": reply}, "end_turn"
        else:
            block = {
                "type": "tool_use",
                "id": f"toolu_{serial}",
                "name": reply["tool"],
                "input": reply["input"],
            }
            stop = "tool_use"
        message = {"id": f"msg_{serial}", "type": "message", "role": "assistant", "usage": USAGE}
        message["model"] = api.substitute or body["model"]
        if body.get("stream"):
            return self.stream(message, block, stop)
        return self.send_json(200, message | {"content": [block], "stop_reason": stop})

    def stream(self, message, block, stop):
        self.begin(200, "text/event-stream")
        self.send_event("message_start", message=message | {"content": [], "stop_reason": None})
        time.sleep(self.server.pause_after_start)
        if block["type"] == "text":
            empty, delta = {"text": ""}, {"type": "text_delta", "text": block["text"]}
        else:
            empty, delta = (
                {"input": {}},
                {"type": "input_json_delta", "partial_json": json.dumps(block["input"])},
            )
        self.send_event("content_block_start", index=0, content_block=block | empty)
        self.send_event("content_block_delta", index=0, delta=delta)
        time.sleep(self.server.pause_after_text)
        self.send_event("content_block_stop", index=0)
        self.send_event(
            "message_delta", delta={"stop_reason": stop}, usage={"output_tokens": USAGE["output_tokens"]}
        )
        self.send_event("message_stop")
