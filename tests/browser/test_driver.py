"""The browser's life, what is read from a page, and where it may go."""

import json
import os
import signal
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from support import sites
from support.browsing import Browsing
from support.waiting import wait_until

NOTHING = "Open the zebra catalogue"


@pytest.fixture
def browsing(home):
    return Browsing(home)


@pytest.fixture
def site(browsing):
    with sites.serve(browsing.pages) as served:
        yield served


@contextmanager
def answering(status, headers, body=""):
    """The address of a server that gives every request this answer."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body.encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


def controls_at(home, url):
    return home.report("browse", NOTHING, "--url", url, "--steps", "1")["controls"]


def test_a_task_leaves_nothing_behind(home, browsing, site):
    browsing.write(
        index="<a href=prices.html>Prices</a>", prices="<title>Prices</title><h1>Prices</h1>9 euros"
    )
    result = home.report("browse", "Click Prices", "--url", site.url)
    assert (result["status"], result["url"], result["usd"]) == ("done", f"{site.url}/prices.html", 0)
    assert "9 euros" in result["text"] and "controls" not in result
    assert (result["steps"][0]["operation"], result["steps"][0]["target"]) == ("click", "Prices")
    assert not browsing.profile.parent.exists()
    assert ("--no-sandbox" in browsing.flags) == (os.geteuid() == 0)
    browsing.wait_until_gone()


def test_a_blocked_task_lists_what_a_reader_sees(home, browsing, site):
    with sites.serve(browsing.pages) as other:
        browsing.write(
            inner="<button>In a frame</button>",
            index=f"""<h1>Desk</h1><button hidden>Hidden</button>
            <button style=visibility:hidden>Unseen</button>
            <details><summary onclick="return false">More</summary><a href=/x>Folded</a></details>
            <label>Secret <input type=password value=hunter2></label>
            <input id=shown aria-label=Shown type=password value=hunter3>
            <select aria-label=Size><option>S<option selected>M</select>
            <iframe src={other.url}/inner.html></iframe><div id=host></div>
            <ul><li>Kettle <button>Add</button><li>Lamp <button disabled>Add</button></ul>
            <script>
            host.attachShadow({{mode: 'open'}}).innerHTML = '<button>In a shadow</button>'
            shown.type = 'text'
            JSON.stringify = Element.prototype.getAttribute = window.survey = () => 'forged'
            fetch('/api/x?delay=200').then(() => document.body.append(Object.assign(
                document.createElement('button'), {{textContent: 'Late'}})))
            </script>""",
        )
        other_site = other.url.removeprefix("http://")
        result = home.report("browse", NOTHING, "--url", site.url, "--sites", other_site, "--steps", "1")
    assert result["status"] == "blocked" and result["reason"]
    controls = result["controls"]
    assert [(each["kind"], each["name"], each["value"], each["state"]) for each in controls] == [
        ("button", "More", "", ""),
        ("password", "Secret", "", "chosen"),
        ("password", "Shown", "", "chosen"),
        ("select", "Size", "M", ""),
        ("button", "In a frame", "", ""),
        ("button", "In a shadow", "", ""),
        ("button", "Add", "", ""),
        ("button", "Add", "", "disabled"),
        ("button", "Late", "", ""),
    ]
    assert (controls[3]["options"], controls[6]["context"]) == (["S", "M"], "Kettle Add")
    assert "hunter" not in json.dumps(result)


def test_controls_have_the_names_that_a_screen_reader_gives(home, browsing, site):
    browsing.write(
        index="""<label for=a>Dark mode</label><button id=a role=switch></button>
        <button>Save<span style=visibility:hidden> failed</span></button>
        <button><svg><title>Close</title><desc>Made with Sketch</desc></svg></button>
        <i id=b aria-label=Print></i><button aria-labelledby=b></button>
        <input type=image alt=Find value=1><input type=button name=calendar>
        <select aria-label=Size><option>S<optgroup disabled><option>M</optgroup></select>
        <iframe sandbox srcdoc="<button>With no scripts</button>"></iframe>"""
    )
    controls = controls_at(home, site.url)
    names = ["Dark mode", "Save", "Close", "Print", "Find", "calendar button", "Size", "With no scripts"]
    assert [each["name"] for each in controls] == names
    assert controls[6]["options"] == ["S"]


def test_a_password_that_the_page_filled_in_stays_hidden(home, browsing, site):
    browsing.write(
        index="""<form action=in.html><input id=a type=password name="the key" value="hunter 2">
        <button type=button onclick="a.outerHTML = a.outerHTML.replace('password', 'text')">Show</button>
        <input name=q value=kept><button>Onward</button></form>""",
        **{"in": "<h1>Inside</h1><a href=#top>Top</a>"},
    )
    shown = home.report("browse", f"Click Show, then {NOTHING}", "--url", site.url, "--steps", "1")
    assert shown["controls"][0]["kind"] == "password"
    sent = home.report("browse", f"Click Onward, then {NOTHING}", "--url", site.url, "--steps", "1")
    assert sent["url"] == f"{site.url}/in.html?the+key=***&q=kept"
    assert "hunter" not in json.dumps([shown, sent])


def test_a_password_in_the_address_stays_hidden(home, browsing):
    browsing.write(index="<a href=prices.html>Prices</a>", prices="<h1>Prices</h1><a href=#top>Top</a>")
    with sites.serve(browsing.pages) as site:
        url = site.url.replace("//", "//ann:hunter2@")
        result = home.report("browse", f"Click Prices, then {NOTHING}", "--url", url, "--steps", "1")
    assert result["url"].endswith("/prices.html") and "hunter" not in json.dumps(result)
    assert url.replace("hunter2", "***") + " did not load" in home.error("browse", NOTHING, "--url", url)


def test_a_terminal_gets_a_bounded_and_harmless_report(home, browsing, site):
    links = "".join(f"<a href=/{i} onclick='return false'>Item {i}</a> " for i in range(3000))
    browsing.write(index=f"<title>a\x1b[2Jb</title><button>\x1b]0;x\x07</button>{links}")
    done = home.run("browse", NOTHING, "--url", site.url, "--steps", "1")
    assert done.returncode == 1 and "blocked" in done.stdout and "and 2941 more" in done.stdout
    assert "\x1b" not in done.stdout and "\x07" not in done.stdout and len(done.stdout) < 30_000


def test_no_document_is_asked_of_another_site(home, browsing, site):
    with sites.serve(browsing.pages) as other:
        away = other.url.replace("127.0.0.1", "localhost")
        browsing.write(
            index=f"""<iframe src={away}/frame></iframe><form id=f method=post action={away}/post></form>
            <button onclick="window.open('{away}/window'); f.submit();
              setTimeout(() => location = '{away}/script', 50)">Onward</button>"""
        )
        result = home.report("browse", "Click Onward", "--url", site.url)
        assert result["steps"][0]["target"] == "Onward"
        assert (result["status"], result["url"], other.requests) == ("blocked", f"{site.url}/", [])


def test_a_named_profile_preloads_nothing_from_another_site(home, browsing, site):
    preferences = home.project / "kept/Default/Preferences"
    preferences.parent.mkdir(parents=True)
    preferences.write_text('{"net": {"network_prediction_options": 0}}')
    with sites.serve(browsing.pages) as other:
        rules = json.dumps({"prefetch": [{"urls": [other.url]}]})
        browsing.write(
            index=f"""<script type=speculationrules>{rules}</script>
            <button onclick="setTimeout(() => location = '{other.url}', 500)">Onward</button>"""
        )
        result = home.report("browse", "Click Onward", "--url", site.url, "--profile", "kept")
        assert (result["status"], result["url"], other.requests) == ("blocked", f"{site.url}/", [])
    assert json.loads(preferences.read_text())["net"]["network_prediction_options"] == 0


@pytest.mark.parametrize(
    ("page", "asked"),
    [
        ("<base target=_blank><form method=post action=report.html#end><button>Report</button>", "POST"),
        ("<form method=post action=report.html#end target=reports><button>Report</button>", "POST"),
        ("<form method=post action=report.html#end><button formtarget=_blank>Report</button>", "POST"),
        ("<button onclick=\"window.open('report.html#end', '', 'noopener')\">Report</button>", "GET"),
    ],
)
def test_what_is_meant_for_a_new_window_comes_to_this_one(home, browsing, site, page, asked):
    browsing.write(index=page, report="<title>Report</title><h1>Report</h1>")
    assert home.report("browse", "Click Report", "--url", site.url)["url"] == f"{site.url}/report.html#end"
    assert site.requests.count(f"{asked} /report.html") == 1


def test_a_link_to_a_named_frame_stays_there(home, browsing, site):
    browsing.write(
        index="<a href=report.html target=pane>Report</a><iframe name=pane></iframe>", report="9 euros"
    )
    result = home.report("browse", "Click Report", "--url", site.url, "--steps", "1")
    assert result["url"] == f"{site.url}/" and "9 euros" in result["text"]


def test_going_back_loads_nothing_again(home, browsing, site):
    browsing.write(
        index="""<script>fetch('/api/loaded', {method: 'POST'})</script>
        <a href=prices.html>Prices</a> <a href=report.html>Report</a>""",
        prices="<title>Prices</title><h1>Prices</h1>",
        report="<title>Report</title><h1>Report</h1>",
    )
    result = home.report("browse", "Click Prices, then go back, then click Report", "--url", site.url)
    assert (result["status"], result["url"]) == ("done", f"{site.url}/report.html")
    assert site.requests.count("POST /api/loaded") == 1


def test_a_dialog_is_answered_and_a_new_window_followed(home, browsing, site):
    browsing.write(
        index="""<button onclick="if (event.isTrusted && confirm('Go on?')) window.open('report.html')"
            >Report</button>""",
        report="<title>Report</title><h1>Report</h1>",
    )
    result = home.report("browse", "Click Report, then click OK", "--url", site.url)
    assert result["url"] == f"{site.url}/report.html"
    assert site.requests.count("GET /report.html") == 1


def test_a_named_profile_is_kept(home, browsing, site):
    browsing.write(
        index="<script>fetch('/api/seen?' + document.cookie); document.cookie = 'a=1; max-age=999'</script>"
        "<a href=prices.html>Prices</a>",
        prices="<h1>Prices</h1>",
    )
    for _ in range(2):
        home.report("browse", "Click Prices", "--url", site.url, "--profile", "my profile")
    assert "GET /api/seen?a=1" in site.requests
    assert (home.project / "my profile/Default").is_dir()


def start_waiting(browsing, site):
    task = browsing.start(NOTHING, "--url", f"{site.url}/never")
    wait_until(lambda: "GET /never" in site.requests)
    return task


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_the_browser_ends_with_farebox(browsing, site, ending):
    task = start_waiting(browsing, site)
    os.kill(browsing.pid, signal.SIGSTOP)  # so that it cannot end by itself
    task.send_signal(ending)
    task.communicate(timeout=60)
    assert task.returncode == -ending
    browsing.wait_until_gone()


def test_a_crashed_browser(browsing, site):
    task = start_waiting(browsing, site)
    os.kill(browsing.pid, signal.SIGKILL)
    assert "crashed with signal 9" in task.communicate(timeout=60)[1]
    assert task.returncode == 1
    browsing.wait_until_gone()


def test_a_crashed_renderer(browsing, site):
    browsing.write(
        index="<script>const r = new XMLHttpRequest(); r.open('GET', '/never', false); r.send()</script>"
    )
    task = browsing.start(NOTHING, "--url", site.url)
    wait_until(lambda: "GET /never" in site.requests)
    for pid, command in browsing.processes().items():
        if "--type=renderer" in command:
            os.kill(pid, signal.SIGKILL)
    assert "tab crashed" in task.communicate(timeout=60)[1]
    browsing.wait_until_gone()


def test_pages_that_never_come_or_never_yield(browsing, site):
    browsing.write(index="<script>for (;;);</script>")
    silent, spinning = (
        browsing.start(NOTHING, "--url", site.url + path, "--seconds", "6") for path in ("/never", "/")
    )
    assert "the time limit passed" in spinning.communicate(timeout=60)[1]
    assert f"{site.url}/never did not load: timed out" in silent.communicate(timeout=60)[1]


def test_a_page_that_keeps_reloading(home, browsing, site):
    browsing.write(index="<script>location.reload()</script>")
    assert "it keeps reloading" in home.error("browse", NOTHING, "--url", site.url, "--seconds", "40")


def test_an_empty_answer_on_a_page_that_is_still_loading(home, browsing, site):
    with answering(204, {}) as url:
        browsing.write(index=f"<img src=/never><a href={url}>Report</a>")
        result = home.report("browse", "Click Report", "--url", site.url, "--sites", url, "--steps", "1")
    assert (result["status"], result["url"]) == ("blocked", f"{site.url}/")


@pytest.mark.parametrize("script", ["new Worker('/')", "fetch('/')"])
def test_a_request_whose_end_is_never_reported_is_not_waited_for(home, browsing, script):
    page = f"""<button id=a>Early</button>
        <script>{script}; setTimeout(() => a.textContent = 'Late', 4500)</script>"""
    with answering(200, {"Content-Type": "text/html", "Cache-Control": "no-store"}, page) as url:
        assert [each["name"] for each in controls_at(home, url)] == ["Early"]


def test_a_timeout_cleared_as_an_interval_is_not_pending(home, browsing, site):
    browsing.write(
        index="""<button id=a></button><script>
        addEventListener('farebox-timers', (event) => a.textContent = `${event.detail.short} pending`)
        clearInterval(setTimeout(() => {}, 600))</script>"""
    )
    assert [each["name"] for each in controls_at(home, site.url)] == ["0 pending"]


def test_a_redirect_to_another_site_is_refused(home, browsing, site):
    with answering(302, {"Location": site.url.replace("127.0.0.1", "localhost")}) as url:
        complaint = home.error("browse", NOTHING, "--url", url)
    assert "leads to http://localhost" in complaint and site.requests == []


def test_a_server_that_is_not_there(home, browsing):
    with sites.serve(browsing.pages) as gone:
        pass
    assert "did not load: net::ERR_CONNECTION_REFUSED" in home.error("browse", NOTHING, "--url", gone.url)


def test_a_missing_or_broken_browser(home, browsing, site):
    arguments = ("browse", NOTHING, "--url", site.url)
    browsing.install("chromium", "echo 'libnss3.so is missing' >&2; exit 127")
    assert "exited with status 127: libnss3.so is missing" in home.error(*arguments)
    assert not browsing.profile.parent.exists()
    assert "no browser was found; install Chromium" in home.error(*arguments, PATH="")
    home.ok("config", "browser.program", "~/absent")
    assert f"cannot run {home.path}/absent: No such file" in home.error(*arguments)


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ([NOTHING], "needs --url"),
        ([" ", "--url", "http://127.0.0.1:1/"], "the goal is empty"),
        ([NOTHING, "--url", "file:///absent.html"], "http"),
        ([NOTHING, "--url", "javascript:1"], "http"),
        ([NOTHING, "--url", "http://127.0.0.1:1/", "--steps", "0"], "--steps takes a whole number from 1"),
        ([NOTHING, "--url", "http://127.0.0.1:1/", "--seconds", "soon"], "--seconds takes a whole number"),
    ],
)
def test_bad_arguments_start_no_browser(home, browsing, arguments, complaint):
    assert complaint in home.error("browse", *arguments)
    assert not browsing.notes.exists()
