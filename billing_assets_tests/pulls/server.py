"""A local HTTP server that plays a vendor, and can be told to misbehave."""

import json
import threading
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

TOKEN = "made-up-secret-0123456789"


@dataclass
class Request:
    path: str
    query: dict
    headers: dict
    body: object

    def get(self, name, default=None):
        return self.query.get(name, [default])[0]


@dataclass
class Answer:
    body: object = None  # text is sent as it is
    status: int = 200
    headers: dict = field(default_factory=dict)


HANG_UP = Answer()
STALL = Answer()  # says nothing until the client gives up


class Vendor:
    """Subclasses answer as the vendor documents. `faults` replaces the answers to requests, by their number from 1."""

    def __init__(self):
        self.requests = []
        self.faults = {}
        self.url = None

    def respond(self, request):
        self.requests.append(request)
        return self.faults.get(len(self.requests)) or self.answer(request)

    def answer(self, request):
        raise NotImplementedError

    def fail_from(self, number, answer):
        """Answer this way for good, from the given request of the next pull on."""
        first = len(self.requests) + number
        self.faults = dict.fromkeys(range(first, first + 100), answer)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        headers = {name.lower(): value for name, value in self.headers.items()}
        answer = self.server.vendor.respond(Request(url.path, parse_qs(url.query), headers, json.loads(body or "null")))
        if answer is STALL:
            self.rfile.read()
        if answer is STALL or answer is HANG_UP:
            return
        content = (answer.body if isinstance(answer.body, str) else json.dumps(answer.body)).encode()
        self.send_response(answer.status)
        for name, value in {
            "content-type": "application/json",
            "content-length": len(content),
            **answer.headers,
        }.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    do_POST = do_GET

    def log_message(self, *_):
        pass


@contextmanager
def serving(vendor):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.vendor = vendor
        vendor.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield vendor
        finally:
            server.shutdown()
