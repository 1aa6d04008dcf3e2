"""Serve the demo's made-up hosts on loopback.

The server is an HTTP proxy that answers from a folder and forwards nothing. So the sites keep
readable names, and no request of the demo can leave this machine.
"""

import hashlib
import mimetypes
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit


class Site(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, folder: Path) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.requests: list[str] = []
        self.files = {
            path.relative_to(folder).as_posix().removesuffix(".html"): path
            for path in folder.glob("*/**/*")
            if path.is_file()
        }
        lines = (folder / "redirects.txt").read_text(encoding="utf-8").splitlines()
        self.redirects = dict(line.split() for line in lines)


class Handler(BaseHTTPRequestHandler):
    server: Site

    def do_GET(self) -> None:
        url = urlsplit(self.path)
        if target := self.server.redirects.get(self.path):
            self.answer(301, {"Location": target})
        elif file := self.server.files.get(url.netloc + url.path):
            self.send_file(file)
        else:
            self.send_error(404)

    def send_file(self, file: Path) -> None:
        body = file.read_bytes()
        tag = f'"{hashlib.sha256(body).hexdigest()[:16]}"'
        if self.headers["If-None-Match"] == tag:
            self.answer(304, {"ETag": tag})
        else:
            kind = mimetypes.guess_type(file)[0] or "application/octet-stream"
            self.answer(200, {"ETag": tag, "Content-Type": kind}, body)

    def answer(self, status: int, headers: dict[str, str], body: bytes = b"") -> None:
        self.send_response(status)
        for name, value in (headers | {"Content-Length": str(len(body))}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_request(self, code: int | str = "-", size: int | str = "-") -> None:
        self.server.requests.append(f"{int(code)} {self.requestline}")

    def log_message(self, format: str, *arguments: object) -> None:
        """Keep the terminal for trapper's own output."""


@contextmanager
def serving(folder: Path) -> Iterator[Site]:
    with Site(folder) as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        try:
            yield site
        finally:
            site.shutdown()
