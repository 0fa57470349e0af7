"""The MCP tool browser_task."""

import json
import subprocess

from support import sites
from support.browsing import Browsing
from support.mcp_client import call_first_tool
from support.scratch import FAREBOX
from support.waiting import wait_until


def request(method, **params):
    return json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}) + "\n"


def call(**arguments):
    return request("tools/call", name="browser_task", arguments=arguments)


def test_it_is_off_until_enabled_and_checks_its_arguments(home):
    assert json.loads(home.ok("mcp", stdin=request("tools/list")))["result"]["tools"] == []
    assert "error" in json.loads(home.ok("mcp", stdin=call(goal="Look")))
    home.ok("config", "browser.enabled", "on")
    result = json.loads(home.ok("mcp", stdin=call(goal="Look")))["result"]
    assert result["isError"] and "`url` must be" in result["content"][0]["text"]


def test_the_official_client_runs_a_task(home):
    browsing = Browsing(home)
    browsing.write(index="<a href=prices.html>Prices</a>", prices="<title>Prices</title><h1>Prices</h1>")
    home.ok("config", "browser.enabled", "on")
    with sites.serve(browsing.pages) as site:
        seen = call_first_tool(home, home.env, goal="Click Prices", url=site.url)
    assert [tool["name"] for tool in seen["tools"]] == ["browser_task"] and seen["progress"]
    result = json.loads(seen["result"]["content"][0]["text"])
    assert (result["status"], result["url"]) == ("done", f"{site.url}/prices.html")
    assert "untrusted" in result["warning"]


def test_a_thread_starts_no_late_writer(home, server):
    """A fork would carry the connections of other calls to the ledger with it."""
    browsing = Browsing(home)
    browsing.write(index="<a href=prices.html>Prices</a>")
    judge = ["--judge", "openai", "--url", server.url, "--model", "claude-haiku-4-5"]
    home.ok("init", "--host", "claude", *judge, stdin="y\nmade-up-key\n")
    home.ok("config", "browser.enabled", "on")
    for path in home.data.glob("ledger.db-*"):
        path.unlink()
    (home.data / "ledger.db").write_text("no ledger" * 99)
    with sites.serve(browsing.pages) as site:
        call_first_tool(home, home.env, goal="Open the 2019 edition", url=site.url)
    assert not (home.data / "late-writers").exists()
    assert home.failures()["ledger"]["count"] == 2  # the call's, and the mending


def test_cancelling_ends_the_browser(home):
    browsing = Browsing(home)
    home.ok("config", "browser.enabled", "on")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with (
        sites.serve(browsing.pages) as site,
        subprocess.Popen([FAREBOX, "mcp"], env=home.env, **pipes) as server,
    ):
        print(call(goal="Look", url=f"{site.url}/never"), end="", file=server.stdin, flush=True)
        wait_until(lambda: site.requests)
        cancel = {"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 1}}
        print(json.dumps(cancel), file=server.stdin, flush=True)
        browsing.wait_until_gone()
        assert server.communicate(timeout=60)[0] == ""
