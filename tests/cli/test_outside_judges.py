"""Judges that the user names, against a loopback server."""

import json
import shutil
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import npm
from support.prompts import HARD, LARGE_OFFER, OPUS, TINY, UNREADABLE

KEY = "made-up-judge-key-1234"
LABELLED = {
    "text": HARD,
    "previous_reply": "é" + LARGE_OFFER,
    "bucket": "hard",
    "correction": True,
    "tool_calls": 3,
}


def name_judge(home, server, name="typesafe", path="", **env):
    flags = ["--host", "claude", "--preset", "auto", "--judge", name, "--url", server.url + path]
    return home.ok("init", *flags, stdin=f"y\n{KEY}\n", **env)


@pytest.fixture
def judged(home, server):
    home.ok("config", "briefs", "off")
    name_judge(home, server)
    return home


def spawn(home, prompt=HARD, env=None):
    return home.hook("PreToolUse", env, model=OPUS, tool_name="Agent", tool_input={"prompt": prompt})


def routed_to(answer):
    return answer["hookSpecificOutput"]["updatedInput"].get("model")


def decide(home, text=HARD, question="bucket"):
    return json.loads(home.ok("decide", question, stdin=json.dumps({"text": text})))


def test_its_answer_routes_and_status_shows_its_share_delay_and_cost(judged, server):
    answer = spawn(judged)
    assert routed_to(answer) == "haiku"
    assert "says typesafe" in answer["systemMessage"]
    assert len(server.requests) == 1
    [judge] = judged.report("status")["judges"]
    assert (judge["judge"], judge["share"], judge["calls"], judge["failed"]) == ("typesafe", 1, 1, 0)
    assert judge["usd"] == pytest.approx(0.000042) and judge["mean_delay_ms"] > 0
    assert decide(judged)["confidence"] == pytest.approx((4 * 0.93 / 0.99 - 1) / 3, abs=1e-5)


SDK_CLIENT = """
const { TypeSafeClient, choice, noul, score } = await import(process.argv[1])
const { state, questions: { bucket, correction, work } } = JSON.parse(process.argv[2])
const questions = {
  bucket: choice(bucket.instructions, bucket.criteria),
  correction: noul(correction.instructions),
  work: score(work.instructions, work.criteria),
}
await new TypeSafeClient().systemOne({ state, questions })
"""


def test_the_official_sdk_sends_an_equivalent_request(judged, server):
    (judged.project / "cases.jsonl").write_text(json.dumps(LABELLED))
    judged.ok("selftest", "--cases", "cases.jsonl", "--judge", "typesafe")
    sdk = npm.installed("@typesafe-ai/sdk", "0.7.0") / "dist/index.mjs"
    command = [
        shutil.which("node"),
        "--input-type=module",
        "-e",
        SDK_CLIENT,
        sdk,
        json.dumps(server.requests[0]["body"]),
    ]
    subprocess.run(command, env={"TYPESAFE_API_KEY": KEY, "TYPESAFE_BASE_URL": server.url}, check=True)
    ours, theirs = server.requests
    assert (ours["path"], ours["body"]) == (theirs["path"], theirs["body"])
    assert ours["body"]["state"] == {"message": HARD, "previous_reply": LABELLED["previous_reply"]}
    for header in ("authorization", "content-type", "accept"):
        assert ours["headers"][header] == theirs["headers"][header]


@pytest.mark.parametrize(
    ("name", "given", "path", "model", "key"),
    [
        ("openrouter", "/api/", "/api/v1/systemone", "~typesafe/jev-latest", KEY),
        ("laya", "", "/v1/systemone", "english", None),
        ("system-one", "/v1", "/v1/systemone", "default", KEY),
        ("openai", "", "/v1/chat/completions", "default", KEY),
        ("openai", "/v1beta/openai", "/v1beta/openai/chat/completions", "default", KEY),
    ],
)
def test_each_service(home, server, name, given, path, model, key):
    name_judge(home, server, name, given)
    assert routed_to(spawn(home)) == "haiku"
    [request] = server.requests
    assert (request["path"], request["body"]["model"]) == (path, model)
    assert request["headers"]["authorization"] == (key and f"Bearer {key}")
    usd = home.report("status")["judges"][0]["usd"]
    assert usd == {"openrouter": pytest.approx(0.000042), "laya": 0}.get(name)


FAULTS = [
    ((400, {"detail": {"error_type": "max_tokens_exceeded"}}), "HTTP 400: max_tokens_exceeded"),
    ((401, {"detail": f"bad key {KEY}"}), "HTTP 401: the key was not accepted"),
    ((403, {"detail": "Not authenticated"}), "HTTP 403: the key was not accepted"),
    ((403, "<html>Blocked</html>"), "blocked this prompt's content; the key is not at fault"),
    ((422, {"detail": [{"loc": ["body", "model"], "msg": "bad", "input": HARD}]}), "HTTP 422"),
    ((429, {"detail": "slow down"}), "HTTP 429: rate limited"),
    ((529, ""), "HTTP 529: overloaded"),
    ((307, ""), "a redirect, which is never followed"),
    ((200, '{"answers": {"buck'), "cut off, or not JSON"),
    ((200, " " * (2 << 20)), "larger than 1 MiB"),
    ("hang", "timed out: no answer in 300 ms"),
    ("cut", "the reply was cut off"),
    ("close", "the reply was cut off"),
]


@pytest.mark.parametrize(("fault", "cause"), FAULTS, ids=range(len(FAULTS)))
def test_each_fault_fails_open_after_one_try_and_is_named(judged, server, fault, cause):
    judged.ok("config", "judge.timeout_ms", "300" if fault == "hang" else "4000")
    server.fault = fault
    assert spawn(judged, TINY) is None
    assert len(server.requests) == 1
    assert cause in judged.failures()["judge"]["cause"]
    assert judged.report("status")["judges"][0]["failed"] == 1
    for path in judged.data.glob("ledger*"):
        assert KEY.encode() not in path.read_bytes() and b"deadlock" not in path.read_bytes()


def choice(name="bulk", **more):
    return {"type": "choice", "choice": name} | more


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ({"type": "noul", "noul": 1}, "not a choice"),
        (choice("easy"), "choice was not offered"),
        (choice(probabilities={"bulk": 0.9, "easy": 0.1}), "option that was not offered"),
        (choice(probabilities={"bulk": 1.5, "hard": -0.5}), "from 0 to 1"),
        (choice(probabilities={"bulk": "0.9"}), "from 0 to 1"),
        (choice(probabilities={"bulk": 0.4}), "do not sum to 1"),
        (choice(probabilities={"bulk": 0.1, "hard": 0.9}), "not its likeliest"),
        (choice(confidence=7), "confidence"),
    ],
)
def test_answers_are_validated(judged, server, answer, cause):
    server.answer = answer
    decision = decide(judged)
    assert decision["tier"] is None and cause in decision["error"]


@pytest.mark.parametrize(
    ("answer", "tier"),
    [
        (choice(confidence=0.9), "light"),
        (choice(confidence=0.1), None),
        (choice("tiny", probabilities={"tiny": 0.49, "bulk": 0.5}), "light"),
        (choice(probabilities={"tiny": 0.25, "bulk": 0.26, "standard": 0.25, "hard": 0.25}), None),
    ],
)
def test_the_quirks_of_real_servers_are_accepted(judged, server, answer, tier):
    server.answer = answer
    decision = decide(judged)
    assert (decision["tier"], decision.get("error")) == (tier, None)


@pytest.mark.parametrize(
    ("words", "tier"),
    [
        ('```json\n{"bucket": {"standard": 0.9, "hard": 0.1}}\n```', "standard"),
        ('<think>{not this}</think>{"bucket": "tiny"}', "light"),
        ("**Hard.**", "heavy"),
        ("It is not hard, I think", None),
    ],
)
def test_a_chat_models_words_are_read_with_care(home, server, words, tier):
    name_judge(home, server, "openai")
    server.answer = words
    assert decide(home)["tier"] == tier


def test_one_interface_serves_every_type_of_question(home, server):
    assert decide(home, "no, that is wrong, it still fails", "correction")["probability"] > 0.5
    assert decide(home, "thanks", "work")["score"] < decide(home, HARD, "work")["score"]
    assert decide(home, UNREADABLE, "needs_tools") == {"probability": None}
    name_judge(home, server)
    assert decide(home, question="needs_outside") == {"probability": pytest.approx(0.91)}
    assert decide(home, question="work") == {"score": pytest.approx(1.1)}


def test_it_is_paused_after_three_failures_running(judged, server):
    server.fault = (529, "")
    assert [spawn(judged, TINY) for _ in range(3)] == [None] * 3
    assert routed_to(spawn(judged, TINY)) == "haiku", "the built-in judge stands in"
    assert len(server.requests) == 3
    assert "paused for" in judged.ok("status")
    judged.ok("reset")
    spawn(judged)
    assert len(server.requests) == 4


def test_the_text_sent_is_limited(judged, server):
    adapter = judged.serve()
    adapter.send("prompt", text="start " + "é😀 " * 50_000 + "end", previous_reply="word " * 1000 + "done?")
    state = server.requests[0]["body"]["state"]
    assert (len(state["message"]), len(state["previous_reply"])) == (6000, 1200)
    assert state["message"].startswith("start") and state["message"].endswith("end")
    assert state["previous_reply"].endswith("done?")


def test_text_that_holds_a_secret_is_not_sent(judged, server):
    secret = "ghp_" + "a1B2" * 9
    adapter = judged.serve()
    adapter.ask(f"{'log line ' * 3000} {secret} {'log line ' * 3000}")
    adapter.send("prompt", text=TINY, previous_reply=f"Your token is {secret}")
    adapter.close()
    assert server.requests == []
    assert judged.rows("decisions")[0]["judge"] == "built-in"


def test_nothing_is_sent_unless_named_on_and_of_use(home, server):
    env = {"TYPESAFE_API_KEY": KEY, "TYPESAFE_BASE_URL": server.url, "LAYA_BASE_URL": server.url}
    home.ok("init", "--yes", "--host", "claude", "--preset", "auto", **env)
    spawn(home, env=env)
    name_judge(home, server)
    home.hook("UserPromptSubmit", prompt="<task-notification>done</task-notification>")
    home.ok("preset", "max")
    spawn(home)
    home.ok("preset", "auto")
    home.ok("off", "--here")
    spawn(home)
    home.ok("pick", TINY)
    home.ok("on", "--here")
    home.ok("init", "--yes", "--host", "claude", "--judge", "built-in")
    spawn(home)
    assert server.requests == []


def test_a_local_judge_never_falls_back_to_a_remote_one(home, server):
    name_judge(home, server, "laya")
    home.ok("config", "judge.second_opinion", "always")
    server.fault = (500, "")
    adapter = home.serve(can_ask=True)
    assert not any("ask" in adapter.send("prompt", text=UNREADABLE) for _ in range(5))


def test_a_hosts_variables_cannot_redirect_it(judged, server):
    elsewhere = server.url + "/elsewhere"
    spawn(judged, env={"TYPESAFE_BASE_URL": elsewhere, "TYPESAFE_API_KEY": "other", "http_proxy": server.url})
    [request] = server.requests
    assert (request["path"], request["headers"]["authorization"]) == ("/v1/systemone", f"Bearer {KEY}")


def test_a_typed_key_is_saved_privately_for_that_address_alone(home, server):
    assert KEY not in name_judge(home, server) + home.ok("config") + home.ok("status") + home.ok("doctor")
    assert home.config.with_name("keys.json").stat().st_mode & 0o077 == 0
    home.ok("config", "judges.typesafe.url", server.url + "/other")
    assert spawn(home) is None
    assert "no key; set TYPESAFE_API_KEY" in home.failures()["judge"]["cause"]
    assert server.requests == []


def test_a_key_is_read_from_its_usual_place(home, server):
    init = ["init", "--yes", "--host", "claude", "--judge", "typesafe"]
    assert "needs a key" in home.error(*init)
    assert list(home.path.iterdir()) == []
    (home.path / ".config/typesafe").mkdir(parents=True)
    (home.path / ".config/typesafe/key").write_bytes(f"\ufeff{KEY}\r\n".encode())
    assert "~/.config/typesafe/key" in home.ok(*init, TYPESAFE_BASE_URL=server.url)
    assert "typesafe answered in" in home.ok("doctor", "--deep")
    assert server.requests[0]["headers"]["authorization"] == f"Bearer {KEY}"
    assert "a line break" in home.error("pick", TINY, TYPESAFE_API_KEY="a\r\nX-Injected: 1")
    assert not home.config.with_name("keys.json").exists()


@pytest.mark.parametrize(
    ("flags", "says"),
    [
        (["--judge", "jev"], "the judges are built-in, typesafe"),
        (["--judge", "system-one"], "needs --url"),
        (["--judge", "laya", "--url", "http://me:hunter2@localhost"], "no password"),
        (["--url", "http://localhost"], "go with --judge"),
    ],
)
def test_a_bad_choice_of_judge_changes_nothing(home, flags, says):
    message = home.error("init", "--yes", "--host", "claude", *flags)
    assert says in message and "hunter2" not in message
    assert list(home.path.iterdir()) == []


def test_parallel_subagents_are_judged_at_the_same_time(judged, server):
    judged.ok("config", "judge.timeout_ms", "4000")
    server.before_reply = threading.Barrier(3, timeout=4).wait
    with ThreadPoolExecutor(3) as pool:
        assert [routed_to(answer) for answer in pool.map(lambda _: spawn(judged), range(3))] == ["haiku"] * 3


def test_selftest_compares_judges_on_a_file(judged, server):
    cases = [LABELLED, {"text": TINY, "bucket": "Tiny"}, {"text": "password=hunter2hunter2", "label": "tiny"}]
    (judged.project / "cases.jsonl").write_text("\ufeff" + "\r\n".join(map(json.dumps, cases)))
    scores = judged.report("selftest", "--cases", "cases.jsonl")["judges"]
    assert scores["built-in"]["hard_to_light"] == 0 and scores["built-in"]["confusion"][3]["hard"] == 1
    theirs = scores["typesafe"]
    assert [
        theirs[key] for key in ("right", "hard_to_light", "correction_right", "work_right", "withheld")
    ] == [0, 1, 1, 1, 1]
    assert theirs["usd"] == pytest.approx(0.000084) == judged.report("status")["usd"]


def test_selftest_checks_the_whole_file_before_it_sends_any(judged, server):
    (judged.project / "cases.jsonl").write_text(json.dumps(LABELLED) + '\n{"text": "x", "bucket": "easy"}')
    assert 'cases.jsonl, line 2: "bucket" must be' in judged.error("selftest", "--cases", "cases.jsonl")
    assert server.requests == []
