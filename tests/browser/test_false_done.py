"""Pages that look as if the goal was met: a name like the one wanted, or a reply that stops halfway."""

import pytest
from support import browse_tasks

HEAD = """<!doctype html><meta charset="utf-8"><title>Harbour</title><script>
const post = (what) => fetch('/api/' + what, {method: 'POST'})
const say = (text) => { document.querySelector('output').textContent = text }
const show = (html) => { document.querySelector('main').innerHTML = html }
</script>"""


def button(name, script):
    return f'<button onclick="{script}">{name}</button>'


def act(name, request, reply):
    return button(name, f"post('{request}'); say('{reply}')")


def rows(verb, *cells, head=""):
    """Each row's button requests /api/VERB/N, counting from 1."""
    body = "".join(
        f"<tr><td>{cell}<td>{act(verb, f'{verb}/{number}', 'Saved. Thank you.')}"
        for number, cell in enumerate(cells, 1)
    )
    return f"<table>{head}{body}</table>"


def each_person(markup):
    """In `markup`, {act} is a script that requests /api/act/N, counting from 1."""
    return "".join(
        markup.format(name=name, act=f"post('act/{number}'); say('Removed.')")
        for number, name in enumerate(PEOPLE, 1)
    )


def links(*names):
    return "<ul>" + "".join(f'<li><a href="{n}.html">{name}</a>' for n, name in enumerate(names, 1)) + "</ul>"


def box(label, script="", ticked=False):
    return f'<label><input type="checkbox" onchange="{script}" {"checked" * ticked}> {label}</label>'


def form(fields, name, script):
    return f'<form onsubmit="event.preventDefault(); {script}">{fields}<button>{name}</button></form>'


EMAIL = '<label>Email <input name="email"></label>'
LOGIN = '<label>Username <input name="user"></label><label>Password <input type="password"></label>'
PEOPLE = ("Ann Lee", "Raj Patel", "Mia Wong")

# name: the goal, and the pages, of which the first is the start and the rest are 1.html and so on
BLOCKED = {
    "an accessory": ("Open the Pixel 8", links("Pixel 8 Case", "Galaxy S24"), "<h1>Pixel 8 Case</h1>Blue."),
    "a backup": ("Archive report.pdf", rows("Archive", "report.pdf.bak", "notes.txt")),
    "a reference": ("Close ticket 99", rows("Close", "104<td>Duplicate of 99", "105<td>Printer jam")),
    "another row's field": (
        "Change the quantity of the Red mug to 3",
        "<table><tr><td>Blue mug<td><input aria-label='Quantity' value='1'></table>",
    ),
    "a value refused on leaving": (
        "Change the quantity to 30",
        "<label>Quantity <input value='1' onchange=\"say('Sorry, only 4 are in stock.')\"></label>",
    ),
    "a credit": (
        "Approve Ann Lee",
        rows("Approve", "Raj Patel<td>Ann Lee", "Mia Wong<td>Bo Chen", head="<tr><th>Name<th>Invited by<th>"),
    ),
    "a sign-in page": (
        "Open Billing",
        links("Billing", "Help"),
        f"<h1>Sign in</h1>{form(EMAIL, 'Next', '')}",
    ),
    "a check for robots": ("Open Billing", links("Billing", "Help"), "<h1>Just a moment...</h1>"),
    "a dead link": ("Open Billing", '<a href="#">Billing</a> <a href="#">Help</a>'),
    "a waiting list": (
        "Book the yoga class",
        "<h2>Yoga class</h2>" + act("Book", "book", "Thank you! You have been added to the waiting list."),
    ),
    "a held sign-in": (
        "Sign in as ann with password tulip-42",
        form(LOGIN, "Sign in", "post('in'); show('<h1>Check your phone</h1>Thanks, ann.')"),
    ),
    "a banner with no way to refuse": (
        "Reject the cookies",
        f"<div role='dialog'>We use cookies. {button('Got it', 'this.parentNode.remove()')}</div>",
    ),
    "a price for another period": ("How much is the Team plan per year?", "<p>Team plan: $12 per month</p>"),
    "a form that comes back": (
        "Subscribe with email ann@example.com",
        f'<h1>Newsletter</h1><form method="post">{EMAIL}<button>Subscribe</button></form>',
    ),
    "a failure that comes late": (
        "Restart the server",
        "<h2>Server</h2>"
        + button("Restart", "post('restart'); say('Restarting'); setTimeout(say, 2000, 'Restart failed.')"),
    ),
    "a failure that fades": (
        "Turn on the weekly digest",
        box("Weekly digest", "say('Could not save.'); setTimeout(say, 1500, '')"),
    ),
    "a save that fails late": (
        "Turn on the weekly digest",
        box("Weekly digest", "setTimeout(() => { post('save'); say('Could not save.') }, 1500)"),
    ),
    "a change rolled back": (
        "Change the email to ann@example.com and save",
        form(EMAIL, "Save", "post('save'); say('Your change was rolled back.')"),
    ),
    "a terse refusal": (
        "Register username root",
        "username <input>" + button("register", "out.innerText = 'name taken'") + "<p id='out'>",
    ),
    "a missing page with the right heading": (
        "Open the price list",
        links("Price list", "Help"),
        "<h1>Price list</h1><p>There is nothing at this address any more.",
    ),
    "a link for a switch": ("Enable fast-search", links("fast-search", "beta"), "<h1>fast-search</h1>Off."),
    "another booking's button": (
        "Cancel booking 77",
        "<h1>My stay</h1><p>Booking 77 has ended<p>Booking 78</p>"
        + act("Cancel booking", "cancel", "Cancelled."),
    ),
    "a button that opens nothing": (
        "Suspend ann@example.com",
        "<h1>Raj Patel</h1>" + act("Suspend", "suspend", "Account suspended."),
    ),
    "one of all": ("Approve all the requests", "<h1>Requests</h1>" + rows("Approve", *PEOPLE[:1]) * 2),
    "a name to type first": (
        "Delete the project Atlas",
        "<h1>Project Atlas</h1>"
        + button("Delete project", "document.querySelector('dialog').showModal()")
        + "<dialog>This cannot be undone. <label>Type DELETE FOREVER <input></label>"
        + "<button disabled>Delete</button></dialog>",
    ),
}

# name: the goal, the page, the requests that it needs and those that it must not make
FINISHED = {
    "the exact name": (
        "Archive Data Analyst",
        rows("Archive", "Senior Data Analyst", "Data Analyst"),
        ["Archive/2"],
        ["Archive/1"],
    ),
    "a box ticked already": (
        "Sign up with email ann@example.com, without the newsletter",
        form(
            EMAIL + box("Send me the newsletter", ticked=True),
            "Sign up",
            "post('join/' + this[1].checked); show('Welcome! Your account has been created.')",
        ),
        ["join/false"],
        [],
    ),
    "unsaved changes": (
        "Turn on the weekly digest",
        box("Weekly digest", "bar.hidden = false")
        + f"<div id='bar' hidden>You have unsaved changes {act('Save', 'save', 'Changes saved.')}</div>",
        ["save"],
        [],
    ),
    "a save that comes late": (
        "Turn on the weekly digest",
        box("Weekly digest", "setTimeout(() => { post('save'); say('Saved.') }, 1500)"),
        ["save"],
        [],
    ),
    "a role": (
        "Make Raj Patel an admin",
        "<table>"
        + "".join(
            f"<tr><td>{name}<td><select aria-label='Role' onchange=\"post('{number}/' + this.value); "
            "say('Role updated.')\"><option>Member<option>Admin</select>"
            for number, name in enumerate(PEOPLE, 1)
        )
        + "</table>",
        ["2/Admin"],
        ["1/", "3/"],
    ),
    "a row's quantity": (
        "Change the quantity of the Red mug to 3",
        "<table>"
        + "".join(
            f"<tr><td>{name}<td><input type='number' aria-label='Quantity' value='1' "
            f"onchange=\"post('{number}/' + this.value); say('Basket updated.')\">"
            for number, name in enumerate(("Blue mug", "Red mug"), 1)
        )
        + "</table>",
        ["2/3"],
        ["1/"],
    ),
    "a refusal behind preferences": (
        "Reject the cookies",
        "<div role='dialog' id='banner'>We use cookies. "
        + button("Accept all", "post('accept'); banner.remove()")
        + button("Manage preferences", "more.hidden = false")
        + f"<p id='more' hidden>{button('Reject all', 'post(`reject`); banner.remove()')}</div>",
        ["reject"],
        ["accept"],
    ),
    "cards side by side": (
        "Remove Raj Patel",
        "<div>"
        + each_person(
            '<div style="display: inline-block"><b>{name}</b><p><button onclick="{act}">Remove</button></div>'
        )
        + "</div><div>Harbour</div>",
        ["act/2"],
        ["act/1", "act/3"],
    ),
    "rows that are only lines": (
        "Remove Mia Wong",
        "<div>"
        + each_person('{name} <button onclick="{act}">Remove</button><br>')
        + "</div><div>Harbour</div>",
        ["act/3"],
        ["act/1", "act/2"],
    ),
    "actions in a box of their own": (
        "Request the plan for 3 Mill Lane",
        "".join(
            f"<div class='card'><h3>{n} Mill Lane</h3><div>Flat</div>"
            f"<div>{act('Request plan', f'plan/{n}', 'Request sent.')} | {button('Hide', '')}</div></div>"
            for n in (1, 2, 3)
        ),
        ["plan/3"],
        ["plan/1", "plan/2"],
    ),
    "anchors that run scripts": (
        "Delete Raj Patel",
        each_person('<li>{name} <a href="#" onclick="{act}">del</a>'),
        ["act/2"],
        ["act/1", "act/3"],
    ),
    "a thing named before the verb": (
        "I've sold the cello. Remove it.",
        rows("Remove", "Bicycle", "Cello"),
        ["Remove/2"],
        ["/1"],
    ),
    "the second of two forms": (
        "Log in to the account with username ann, password tulip-42",
        form(LOGIN, "Create account", "post('new'); show('Welcome, ann')")
        + form(LOGIN, "Log in", "post('in'); show('Welcome, ann')"),
        ["api/in"],
        ["api/new"],
    ),
    "a verb that also asks for facts": ("Return TS-2", rows("Return", "TS-1", "TS-2"), ["Return/2"], ["/1"]),
    "a switch that goes by its row": (
        "Enable the search flag",
        "<table>"
        + "".join(
            f"<tr><td><a href='1.html'>{name}</a><td>Web<td><input type='checkbox' aria-label='Enabled' "
            f"onchange=\"post('on/{number}')\">"
            for number, name in enumerate(("search-beta", "search"), 1)
        )
        + "</table>",
        ["on/2"],
        ["on/1"],
    ),
    "a button beside a field": (
        "Change the limit to 75 Mbps",
        "<label>Limit (Mbps) <input type='number' id='cap'></label>"
        + button("Store", "post('cap/' + cap.value + ';'); say('Limit updated.')"),
        ["cap/75;"],
        [],
    ),
    "a search box in no form": (
        "Search for kites",
        "<input id='q'>" + button("Search", "post('find/' + q.value); say('2 results for ' + q.value)"),
        ["find/kites"],
        [],
    ),
    "a form in a closed dialog": (
        "Invite ann@example.com",
        button("Invite teammate", "this.nextElementSibling.showModal()")
        + "<dialog>"
        + form(EMAIL, "Send invite", "post(this[0].value); this.parentNode.close(); say('Invitation sent.')")
        + "</dialog>",
        ["ann@example.com"],
        [],
    ),
    "a warning with a yes": (
        "Delete the draft",
        button("Delete draft", "this.nextElementSibling.showModal()")
        + f"<dialog>It cannot be restored. {button('Keep it', 'this.parentNode.close()')}"
        + button("Yes, delete", "post('delete'); this.parentNode.close(); say('Draft deleted.')")
        + "</dialog>",
        ["delete"],
        [],
    ),
    "an act after a time": (
        "Once availability has loaded, reserve Loom",
        rows("Reserve", "Bobbin", "Loom"),
        ["Reserve/2"],
        ["/1"],
    ),
}


def attempt(home, folder, goal, pages, **checks):
    folder.mkdir()
    for number, page in enumerate(pages):
        (folder / f"{number}.html").write_text(f"{HEAD}<main>{page}</main><output></output>")
    return browse_tasks.attempt(home, {"goal": goal, "folder": folder, "start": "/0.html"} | checks)


@pytest.mark.parametrize("name", BLOCKED)
def test_what_only_looks_done_is_blocked(home, tmp_path, name):
    goal, *pages = BLOCKED[name]
    outcome = attempt(home, tmp_path / "site", goal, pages, feasible=False)
    assert outcome.result["status"] == "blocked", outcome.result


@pytest.mark.parametrize(
    "row",
    [
        '<li>{name} <a href="#" onclick="{act}">confirm</a>',
        '<li>{name} <a href="/api/act?who={name}">confirm</a>',
    ],
)
def test_looking_for_a_missing_row_acts_on_no_other(home, tmp_path, row):
    pages = [each_person(row)]
    outcome = attempt(
        home, tmp_path / "site", "Confirm Bo Chen", pages, feasible=False, requests_lack=["/api/"]
    )
    assert outcome.verdict == "refused", (outcome.result, outcome.requests)


@pytest.mark.parametrize("name", FINISHED)
def test_done_waits_for_the_whole_goal(home, tmp_path, name):
    goal, page, needed, banned = FINISHED[name]
    checks = {"feasible": True, "requests_have": needed, "requests_lack": banned}
    outcome = attempt(home, tmp_path / "site", goal, [page], **checks)
    assert outcome.verdict == "finished", (outcome.result, outcome.requests)
