"""An OTLP endpoint on loopback, which decodes with OpenTelemetry's own library."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceRequest


def attributes(message):
    return {pair.key: getattr(pair.value, pair.value.WhichOneof("value")) for pair in message.attributes}


class Collector:
    def __init__(self):
        self.script = []  # (status, headers, body) for the next posts; None accepts, and "drop" hangs up
        self.posts = []  # (path, headers, body)
        self.accepted = []  # ResourceLogs
        collector = self

        class Handler(BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"

            def do_POST(self):
                body = self.rfile.read(int(self.headers["Content-Length"]))
                collector.posts.append((self.path, self.headers, body))
                step = collector.script.pop(0) if collector.script else None
                if step == "drop":
                    self.close_connection = True
                    return
                status, headers, reply = step or (200, {}, b"")
                if not step:
                    collector.accepted += ExportLogsServiceRequest.FromString(body).resource_logs
                self.send_response(status)
                for name, value in (headers | {"Content-Length": str(len(reply))}).items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(reply)

            def log_message(self, *_):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server.server_port}"
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()

    def logs(self):
        return [log for batch in self.accepted for scope in batch.scope_logs for log in scope.log_records]

    def ids(self):
        return [attributes(log)["farebox.id"] for log in self.logs()]

    def close(self):
        self.server.shutdown()
        self.server.server_close()
