"""A loopback stand-in for a model API that keeps every request body."""

from __future__ import annotations

import json
import re
import sys
import threading
from collections.abc import Callable, Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

NO_REQUEST = 3  # a recorder's exit status when the agent never called its model

Reply = tuple[int, str, str]  # status, content type, body


def refuse(path: str, body: Any) -> Reply:
    return (
        400,
        "application/json",
        '{"error": {"type": "invalid_request_error", "message": "mock"}}',
    )


def serve(answer: Callable[[str, Any], Reply] = refuse) -> tuple[str, list[tuple[str, Any]]]:
    """Start the mock. Returns its URL and the growing list of (path, JSON body) it was sent."""
    requests: list[tuple[str, Any]] = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            raw = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            body = json.loads(raw) if raw else None
            requests.append((self.path, body))
            status, kind, text = answer(self.path, body)
            self.send_response(status)
            self.send_header("Content-Type", kind)
            self.send_header("Content-Length", str(len(text.encode())))
            self.end_headers()
            self.wfile.write(text.encode())

        def do_GET(self) -> None:
            self.do_POST()

        def log_message(self, *args: object) -> None:
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}", requests


def report(request: Any) -> int:
    """Print a request's strings. Half a surrogate pair becomes U+FFFD, as in `ctxline render`."""
    text = re.sub("[\ud800-\udfff]", "\ufffd", "\n".join(strings(request)))
    sys.stdout.buffer.write(text.encode())
    return 0


def strings(value: Any) -> Iterator[str]:
    """Every string in a JSON value, in order."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        for item in value.values():
            yield from strings(item)
    elif isinstance(value, list):
        for item in value:
            yield from strings(item)
