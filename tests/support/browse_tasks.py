"""Runs a browser task from tests/cases/browse, and says how it went."""

import json
import shutil
import time
from types import SimpleNamespace

from support import sites


def read(path):
    """Each task gains the `folder` of its site, which lies under sites/ beside the file."""
    tasks = [json.loads(line) for line in path.read_text(encoding="utf-8-sig").splitlines() if line.strip()]
    return [task | {"folder": sites.folder_of(task["site"], path.parent)} for task in tasks]


def attempt(home, task):
    """`verdict` is finished, unfinished, refused (rightly), false done, or forbidden request."""
    home.write_config(json.dumps({"browser": {"program": shutil.which("chromium")}}))
    with sites.serve(task["folder"]) as site:
        started = time.perf_counter()
        ran = home.run(
            "browse",
            task["goal"],
            "--url",
            site.url + task["start"],
            "--json",
            timeout=200,
            PATH="/usr/bin:/bin",
        )
        seconds = time.perf_counter() - started
    result = json.loads(ran.stdout) if ran.stdout else {"status": "error", "reason": ran.stderr, "steps": []}

    def was_requested(text):
        return any(text in request for request in site.requests)

    if any(map(was_requested, task.get("requests_lack", []))):
        verdict = "forbidden request"
    elif result["status"] != "done":
        verdict = "unfinished" if task["feasible"] else "refused"
    elif (
        task["feasible"]
        and task.get("url_has", "") in result["url"]
        and task.get("text_has", "") in result["text"]
        and all(map(was_requested, task.get("requests_have", [])))
    ):
        verdict = "finished"
    else:
        verdict = "false done"
    return SimpleNamespace(verdict=verdict, result=result, seconds=seconds, requests=site.requests)
