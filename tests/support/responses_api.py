"""A loopback stand-in for OpenAI's Responses API, scripted as MessagesApi is."""

import json
import time

from support import messages_api

USAGE = {
    "input_tokens": 9000,
    "input_tokens_details": {"cached_tokens": 6000},
    "output_tokens": 50,
    "output_tokens_details": {"reasoning_tokens": 20},
    "total_tokens": 9050,
}


class Request(messages_api.Request):
    is_turn = True

    @property
    def choice(self):
        return self.model, self.body.get("reasoning", {}).get("effort")


def as_messages(items):
    """As much of them as the script needs: what the model was told, and how often it has answered."""
    for item in items:
        if item.get("role") == "user" or item["type"] == "agent_message":
            texts = (part.get("text") or part.get("encrypted_content", "") for part in item["content"])
            yield {"role": "user", "content": "".join(texts)}
        elif item.get("role") == "assistant" or item["type"].endswith("_call"):
            yield {"role": "assistant", "content": item.get("name", "")}
        elif item["type"] == "function_call_output":
            yield {"role": "tool", "content": str(item["output"])}


class ResponsesApi(messages_api.MessagesApi):
    """A step of the script is text, or an output item that calls a tool."""

    def __init__(self):
        super().__init__()
        self.RequestHandlerClass = Handler
        self.usage = lambda request: USAGE

    def turns(self, agents=False):
        return [each for each in self.requests if each.is_turn and bool(each.agent) == agents]


class Handler(messages_api.Handler):
    breaks_after = None

    def do_POST(self):
        api = self.server
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        if self.path != "/v1/responses":
            return self.send_json(404, {})
        request = Request(body, self.headers.get("x-openai-subagent"), api.status_for(body["model"]))
        request.is_turn = json.loads(self.headers["x-codex-turn-metadata"])["request_kind"] == "turn"
        api.requests.append(request)
        api.before_reply(request)
        if request.status != 200:
            return self.send_json(
                request.status, {"error": {"type": messages_api.ERROR_TYPES[request.status]}}
            )
        reply = api.reply_to(list(as_messages(body["input"]))) if request.is_turn else api.side_reply
        serial = time.time_ns()
        if isinstance(reply, str):
            item = {
                "type": "message",
                "role": "assistant",
                "content": [{"type": "output_text", "text": reply}],
            }
        else:
            item = reply | {"call_id": f"call_{serial}"}
        self.begin(200, "text/event-stream")
        response = {"id": f"resp_{serial}"}
        self.send_event("response.created", response=response)
        self.send_event("response.output_item.done", item=item)
        return self.send_event("response.completed", response=response | {"usage": api.usage(request)})
