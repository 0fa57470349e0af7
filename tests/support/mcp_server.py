"""A small MCP server on standard input and output, with one tool, or as many as its argument says."""

import json
import sys

TOOL = {"name": "look_up", "description": "Looks a word up. " * 20, "inputSchema": {"type": "object"}}


def result_of(request):
    if request["method"] == "initialize":
        return {
            "protocolVersion": request["params"]["protocolVersion"],
            "capabilities": {"tools": {}},
            "serverInfo": {"name": "dictionary", "version": "1"},
            "instructions": "Use this for words. " * 10,
        }
    if request["method"] == "tools/list":
        more = range(1, int(sys.argv[1])) if sys.argv[1:] else []
        return {"tools": [TOOL, *(TOOL | {"name": f"look_up_{n}"} for n in more)]}
    return {"content": [{"type": "text", "text": "found"}]}


if __name__ == "__main__":
    for request in map(json.loads, sys.stdin):
        if "id" in request:
            print(
                json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result_of(request)}), flush=True
            )
