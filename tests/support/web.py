"""Real servers on loopback: a site, and a proxy that plays any host name under a test CA."""

import itertools
import os
import ssl
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import trustme

_addresses = itertools.count()


@dataclass
class Page:
    body: str | bytes = ""
    status: int = 200
    headers: dict = field(default_factory=dict)
    content_type: str = "text/html; charset=utf-8"
    delay: float = 0


def redirect(to, status=302, **headers):
    return Page(status=status, headers={"Location": to, **headers})


@dataclass
class Seen:
    method: str
    url: str
    path: str
    headers: dict
    body: bytes
    at: float


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    tunnel = None

    def do_GET(self):
        site = self.server.site
        url = self.path
        if url.startswith("/"):
            url = f"{'https' if self.tunnel else site.scheme}://{self.headers['Host']}{url}"
        parts = urlsplit(url)
        path = parts.path + "?" * bool(parts.query) + parts.query
        body = self.rfile.read(int(self.headers.get("Content-Length") or 0))
        self.seen = Seen(self.command, url, path, dict(self.headers), body, time.monotonic())
        site.requests.append(self.seen)
        keys = (url, url.partition("?")[0], path, parts.path, "*")
        page = next((site.pages[key] for key in keys if key in site.pages), Page("No", 404))
        if isinstance(page, list):  # one answer after another; the last repeats
            page = page.pop(0) if len(page) > 1 else page[0]
        if callable(page):
            page = page(self)
        if page is None:  # the function wrote its own answer
            self.close_connection = True
        else:
            self.send_page(page if isinstance(page, Page) else Page(page))

    do_POST = do_GET

    def send_page(self, page):
        self.server.site.stopped.wait(page.delay)
        body = page.body.encode() if isinstance(page.body, str) else page.body
        self.send_response_only(page.status)
        usual = {"Date": self.date_time_string(), "Content-Length": len(body)}
        if page.content_type:
            usual["Content-Type"] = page.content_type
        for name, value in (usual | page.headers).items():
            self.send_header(name, str(value).encode().decode("latin-1"))
        self.end_headers()
        self.wfile.write(body)

    def do_CONNECT(self):
        self.server.site.tunnels.append((self.path, dict(self.headers)))
        self.send_response(200)
        self.end_headers()
        self.tunnel = self.path.rpartition(":")[0]
        self.request = server_context(self.tunnel).wrap_socket(self.request, server_side=True)
        self.setup()
        self.close_connection = False

    def finish(self):
        super().finish()
        if self.tunnel:
            self.request.close()

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 512
    block_on_close = False

    def handle_error(self, request, client_address):
        with suppress(OSError):  # clients hang up, on purpose too
            raise


@cache
def authority():
    return trustme.CA()


@cache
def server_context(host):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority().issue_cert(host).configure_cert(context)
    return context


class Site:
    """Serves `pages`, and also works as a proxy for any host name.

    A key is a path, a whole URL (with or without its query), or "*". A value is HTML, a Page, a
    function of the request handler, or a list of these.
    """

    def __init__(self, *, tls=False):
        number = next(_addresses)
        self.host = f"127.{3 + os.getpid() % 200}.{number // 250 % 250}.{number % 250 + 1}"
        self.scheme = "https" if tls else "http"
        self.pages, self.requests, self.tunnels = {}, [], []
        self.stopped = threading.Event()
        self._server = Server((self.host, 0), Handler)
        self._server.site = self
        if tls:
            self._server.socket = server_context(self.host).wrap_socket(
                self._server.socket, server_side=True, do_handshake_on_connect=False
            )
        self.base = f"{self.scheme}://{self.host}:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def add(self, path, page):
        """Serve a page, and return its URL."""
        self.pages[path] = page
        return self.base + path if path.startswith("/") else path

    def paths(self):
        return [seen.path for seen in self.requests]

    def stop(self):
        self.stopped.set()
        self._server.shutdown()
        self._server.server_close()


def article(subject="water", limit="25", extra="", head=""):
    """A page of our own, with the usual chrome round its text."""
    return f"""<!doctype html><html lang="en"><head><meta charset="utf-8">
<title>Rules on {subject} | Harbour Board</title>{head}</head><body>
<nav><a href="/">Home</a> <a href="/news">News</a> <a href="/contact">Contact</a></nav>
<main><article><h1>Rules on {subject}</h1>
<p>The board sets out below how {subject} is measured in the harbour, who pays for the samples,
and where the results are published for anyone who wants to read them.</p>
<p>Operators must keep every discharge under {limit} milligrams per litre, and report each reading
to the board within five working days of taking the sample.</p>{extra}
<p>A reading above the limit leads to a second sample, taken by an inspector, and the board then
decides in a public meeting whether the permit should stand.</p></article></main>
<footer><p>Harbour Board, 1 Quay Street</p></footer></body></html>"""
