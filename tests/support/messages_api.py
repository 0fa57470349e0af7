"""A loopback stand-in for the Anthropic Messages API. It records what it is sent."""

import hashlib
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
    fault: str | None = None  # why the real API would not take it

    @property
    def model(self):
        return self.body["model"]

    @property
    def choice(self):
        return self.model, self.body.get("output_config", {}).get("effort")

    @property
    def text(self):
        return json.dumps(self.body, ensure_ascii=False)

    def results(self):
        blocks = [block for message in self.body["messages"] for block in blocks_of(message["content"])]
        return [block for block in blocks if block["type"] == "tool_result"]


def blocks_of(content):
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def texts_of(message):
    return [block["text"] for block in blocks_of(message["content"]) if block["type"] == "text"]


def signature(body, message_count):
    """Binds a thinking block to the tools, system prompt and messages before it, cache marks aside."""

    def unmarked(content):
        return [
            {key: value for key, value in block.items() if key != "cache_control"}
            for block in blocks_of(content)
        ]

    # Claude Code's first block is for billing, and is no part of the prompt.
    system = [
        block for block in unmarked(body.get("system", [])) if not block["text"].startswith("x-anthropic-")
    ]
    messages = [(each["role"], unmarked(each["content"])) for each in body["messages"][:message_count]]
    prefix = json.dumps([unmarked(body.get("tools", [])), system, messages], sort_keys=True)
    return hashlib.sha256(prefix.encode()).hexdigest()


def fault_in(body):
    """The message of the 400 that a conversation deserves, if any."""
    calls = set()
    for index, message in enumerate(body["messages"]):
        if message["role"] == "system":
            continue
        blocks = blocks_of(message["content"])
        results = {block["tool_use_id"] for block in blocks if block["type"] == "tool_result"}
        if calls - results:
            return f"messages.{index}: `tool_use` ids without `tool_result` blocks: {calls - results}"
        if results - calls:
            return f"messages.{index}: `tool_result` blocks without a `tool_use`: {results - calls}"
        if any(each["type"] == "thinking" and each["signature"] != signature(body, index) for each in blocks):
            return f"messages.{index}: Invalid `signature` in `thinking` block"
        calls = {block["id"] for block in blocks if block["type"] == "tool_use"}
    return f"`tool_use` ids without `tool_result` blocks: {calls}" if calls else None


class MessagesApi(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        self.script = {}  # a phrase of the prompt -> its turn's replies: text, {"tool", "input"} or a list
        self.refusals = {}  # a part of a model's id -> HTTP status
        self.substitute = None  # the model that answers, whatever was asked for
        self.before_reply = lambda request: None
        self.pause_after_start = 0
        self.pause_after_text = 0
        self.retry_after = None
        self.headers = {}
        self.breaks = {}  # a part of a model's id -> the event after which its stream ends in an error
        self.side_reply = "ok"
        self.thinks = False  # each reply starts with a signed thinking block
        self.usage = lambda request: USAGE
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def turns(self, agents=False):
        """The requests of the conversation's loop or of its agents'. Side calls have no tools."""
        return [each for each in self.requests if each.body.get("tools") and bool(each.agent) == agents]

    def status_for(self, model):
        return next((status for part, status in self.refusals.items() if part in model), 200)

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
        for name, value in self.server.headers.items():
            self.send_header(name, value)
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
        status = api.status_for(body["model"])
        fault = fault_in(body)
        status = 400 if fault else status
        request = Request(body, self.headers.get("x-claude-code-agent-id"), status, fault)
        api.requests.append(request)
        api.before_reply(request)
        if status != 200:
            return self.send_json(
                status, {"type": "error", "error": {"type": ERROR_TYPES[status], "message": fault or "no"}}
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
            blocks, stop = blocks_of(reply), "end_turn"
        else:
            calls = reply if isinstance(reply, list) else [reply]
            blocks = [
                {"type": "text", "text": call}
                if isinstance(call, str)
                else {
                    "type": "tool_use",
                    "id": f"toolu_{serial}_{n}",
                    "name": call["tool"],
                    "input": call["input"],
                }
                for n, call in enumerate(calls)
            ]
            stop = "tool_use"
        if api.thinks and body.get("tools"):
            signed = signature(body, len(body["messages"]))
            blocks.insert(0, {"type": "thinking", "thinking": "Let me see.", "signature": signed})
        message = {"id": f"msg_{serial}", "type": "message", "role": "assistant", "usage": api.usage(request)}
        message["model"] = api.substitute or body["model"]
        if body.get("stream"):
            return self.stream(message, blocks, stop)
        return self.send_json(200, message | {"content": blocks, "stop_reason": stop})

    def stream(self, message, blocks, stop):
        self.begin(200, "text/event-stream")
        self.send_event("message_start", message=message | {"content": [], "stop_reason": None})
        time.sleep(self.server.pause_after_start)
        for index, block in enumerate(blocks):
            empty, deltas = in_pieces(block)
            self.send_event("content_block_start", index=index, content_block=block | empty)
            for delta in deltas:
                self.send_event("content_block_delta", index=index, delta=delta)
            time.sleep(self.server.pause_after_text)
            self.send_event("content_block_stop", index=index)
        self.send_event(
            "message_delta", delta={"stop_reason": stop}, usage={"output_tokens": USAGE["output_tokens"]}
        )
        self.send_event("message_stop")


def in_pieces(block):
    """What is empty when a block starts to stream, and the deltas that fill it."""
    if block["type"] == "tool_use":
        return {"input": {}}, [{"type": "input_json_delta", "partial_json": json.dumps(block["input"])}]
    fields = ["thinking", "signature"] if block["type"] == "thinking" else ["text"]
    return dict.fromkeys(fields, ""), [{"type": f"{field}_delta", field: block[field]} for field in fields]
