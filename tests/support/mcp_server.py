"""A small MCP server on standard input and output, with one tool.

Its argument is how many instead, or a JSON object of descriptions by name.
"""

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
        wanted = json.loads(sys.argv[1]) if sys.argv[1:] else 1
        if isinstance(wanted, dict):
            return {"tools": [TOOL | {"name": name, "description": about} for name, about in wanted.items()]}
        return {"tools": [TOOL, *(TOOL | {"name": f"look_up_{n}"} for n in range(1, wanted))]}
    return {"content": [{"type": "text", "text": "found"}]}


if __name__ == "__main__":
    for request in map(json.loads, sys.stdin):
        if "id" in request:
            print(
                json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result_of(request)}), flush=True
            )
