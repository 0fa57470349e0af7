"""`farebox export` to a collector."""

import json

import pytest
from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceResponse
from support.claude_history import response, write_lines
from support.collector import Collector, attributes
from support.faults import with_fault


@pytest.fixture
def collector(home):
    started = Collector()
    home.ok("config", "export.url", started.url)
    yield started
    started.close()


def history(home, count, **fields):
    write_lines(home.path / ".claude/projects/-app/s.jsonl", [response(id, **fields) for id in range(count)])


def all_ids(home):
    return [json.loads(line)["id"] for line in home.ok("export").splitlines()]


def status_message(text):
    return bytes([0x08, 16, 0x12, len(text)]) + text.encode()


def test_the_official_library_decodes_both_kinds(auto, collector):
    history(auto, 1, model="claude-opus-5", read=200)
    auto.ok("config", "export.user", "Zoë " * 50)
    auto.serve().ask("rename x to y")
    report = auto.report("export", "--send")
    assert (report["requests"], report["decisions"], report["rejected"]) == (1, 1, 0)
    ((path, headers, _),) = collector.posts[:1]
    assert (path, headers["Content-Type"]) == ("/v1/logs", "application/x-protobuf")
    assert attributes(collector.accepted[0].resource)["service.name"] == "farebox"
    request, decision = collector.logs()
    assert (request.event_name, request.time_unix_nano) == ("farebox.request", 1_790_000_000 * 10**9)
    assert request.observed_time_unix_nano == request.time_unix_nano
    expected = {
        "gen_ai.response.model": "claude-opus-5",
        "gen_ai.conversation.id": "s",
        "gen_ai.usage.input_tokens": 1203,
        "gen_ai.usage.output_tokens": 50,
        "gen_ai.usage.cache_read.input_tokens": 200,
        "gen_ai.usage.cache_creation.input_tokens": 1000,
        "farebox.usd": auto.rows("requests")[0]["usd"],
        "user.name": "Zoë " * 50,
    }
    assert attributes(request) | expected == attributes(request)
    assert attributes(decision)["farebox.model"] == auto.rows("decisions")[0]["model"]
    assert attributes(decision)["farebox.applied"] is True and collector.ids() == all_ids(auto)
    auto.ok("export", "--otlp", collector.url + "/v1/logs/")
    assert len(collector.logs()) == 2


def test_unpriced_has_no_cost_and_bad_bytes_do_not_spoil_a_batch(home, collector):
    history(home, 1, model="acme-X")
    file = home.path / ".claude/projects/-app/s.jsonl"
    file.write_bytes(file.read_bytes().replace(b"acme-X", b"acme-\xff"))
    home.ok("export", "--send")
    (log,) = map(attributes, collector.logs())
    assert log["gen_ai.response.model"] == "acme-\ufffd" and "farebox.usd" not in log


def test_the_environment_names_no_collector(home, collector):
    history(home, 1)
    assert home.ok("export", OTEL_EXPORTER_OTLP_ENDPOINT=collector.url).startswith("{")
    assert collector.posts == []


@pytest.mark.parametrize(
    "failure", [(400, {}, b""), (500, {}, b""), (302, {}, b""), (200, {}, b"<html>Log in")]
)
def test_a_refused_batch_is_not_retried_and_the_next_export_resumes(home, collector, failure):
    history(home, 4000)
    collector.script = [None, failure]
    assert "goes on from here" in home.error("export", "--send")
    assert len(collector.posts) == 2 and 0 < len(collector.ids()) < 4000
    home.ok("export", "--send")
    assert collector.ids() == all_ids(home)
    assert max(len(body) for _, _, body in collector.posts) < 2**20


@pytest.mark.parametrize("failure", ["drop", *((status, {}, b"") for status in (429, 502, 503, 504))])
def test_retryable_failures(home, collector, failure):
    history(home, 3)
    collector.script = [failure, failure]
    home.error("export", "--send", "--retry", "0")
    home.ok("export", "--send")
    assert len(collector.posts) == 3 and collector.ids() == all_ids(home)


def test_a_collector_that_hangs_up_does_not_kill_it(home, collector):
    """The signal is injected, as it comes only over TLS and with some builds of libcurl."""
    history(home, 1)
    child = with_fault(home, "sendto:error=EPIPE:signal=PIPE", "export", "--send", "--retry", "0")
    assert "goes on from here" in child.communicate(timeout=60)[1] and child.returncode == 1


def test_a_short_loopback_address_goes_by_no_proxy(home, collector):
    history(home, 1)
    proxy = Collector()
    home.ok("export", "--otlp", collector.url.replace("127.0.0.1", "127.1"), http_proxy=proxy.url)
    proxy.close()
    assert (len(collector.posts), proxy.posts) == (1, [])


def test_a_pause_is_not_prolonged_by_putting_the_clock_back(home, collector):
    history(home, 1)
    collector.script = [(503, {"Retry-After": "3600"}, b"")]
    (home.root / "clock").write_text(str(365 * 24 * 3600_000))
    assert "asked for a pause" in home.error("export", "--send", FAREBOX_CLOCK=str(home.root / "clock"))
    home.ok("export", "--send")
    assert collector.ids() == all_ids(home)


@pytest.mark.parametrize("when", ["3600", "Fri, 01 Jan 2100 00:00:00 GMT"])
def test_retry_after_holds_for_the_next_export_too(home, collector, when):
    history(home, 1)
    collector.script = [(503, {"Retry-After": when}, b"")]
    for _ in range(2):
        assert "asked for a pause" in home.error("export", "--send")
    assert len(collector.posts) == 1
    (home.root / "clock").write_text(str(25 * 3600_000))
    home.ok("export", "--send", FAREBOX_CLOCK=str(home.root / "clock"))
    assert collector.ids() == all_ids(home)


@pytest.mark.parametrize(
    "body",
    [
        ExportLogsServiceResponse(
            partial_success={"rejected_log_records": 2, "error_message": "too old"}
        ).SerializeToString(),
        b'{"partialSuccess": {"rejectedLogRecords": "2", "errorMessage": "too old"}}',
    ],
)
def test_partial_success_is_reported_and_not_retried(home, collector, body):
    history(home, 3)
    collector.script = [(200, {}, body)]
    done = home.run("export", "--send", "--json")
    report = json.loads(done.stdout)
    assert (done.returncode, report["rejected"], report["remark"]) == (1, 2, "too old")
    assert home.report("export", "--send")["requests"] == 0 and len(collector.posts) == 1


def test_headers_are_sent_and_never_shown(home, collector):
    history(home, 1)
    env = {"OTEL_EXPORTER_OTLP_HEADERS": "Authorization=Bearer%20made-up, x-org = a=b"}
    collector.script = [(401, {}, status_message("bad key made-up")), (403, {}, status_message("no quota"))]
    assert "made-up" not in home.error("export", "--send", **env)
    assert "HTTP 403: no quota" in home.error("export", "--send", **env)
    assert [collector.posts[0][1][name] for name in ("Authorization", "x-org")] == ["Bearer made-up", "a=b"]
    for bad in ("made-up", "a=made-up%0D%0Ab: c"):
        message = home.error("export", "--send", OTEL_EXPORTER_OTLP_LOGS_HEADERS=bad)
        assert "NAME=VALUE" in message and "made-up" not in message

    file = home.config.with_name("export-headers.json")
    file.write_text(
        json.dumps({collector.url: {"x-key": "mine"}, collector.url + "/b": {"x-other": "theirs"}})
    )
    file.chmod(0o644)
    assert "chmod 600" in home.error("export", "--send")
    file.chmod(0o600)
    home.ok("export", "--send", **env)
    assert [collector.posts[-1][1][name] for name in ("x-key", "x-other", "x-org")] == ["mine", None, None]
