"""A web of many loopback hosts, served by a process of its own.

/files/NAME    a file of the scenario's folder
/note/N        a small page
/image/NAME    a picture that no other name has
/s/HOST/N      a short link to /story/N on another host
/hang/N        never answers
"""

import asyncio
import multiprocessing
import resource
import signal
import socket
import ssl
import struct
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import trustme
import uvloop
from aiohttp import web

from benchmarks import pages
from benchmarks.bench import Unfinished

AUTHORITY = "authority.pem"
TCP_INFO = struct.Struct("52xI")  # as far as tcpi_last_data_recv, in milliseconds
TICK = 0.01  # seconds; the kernel counts that in ticks, which are no longer than this


def address(host: int) -> str:
    return f"127.240.{host // 250}.{host % 250 + 1}"


def arrival(request: web.BaseRequest) -> float:
    """When the kernel took the request in. A busy server gets round to it later."""
    if (connection := request.get_extra_info("socket")) is None:
        return time.monotonic()
    while True:
        before = time.monotonic()
        info = connection.getsockopt(socket.IPPROTO_TCP, socket.TCP_INFO, TCP_INFO.size)
        if time.monotonic() - before < 0.001:  # or else the process lost its core in between
            return before - int(TCP_INFO.unpack(info)[0]) / 1000


class Responder:
    def __init__(self, folder: Path, latency: float) -> None:
        self.folder = folder
        self.latency = latency
        self.arrivals: defaultdict[str, list[float]] = defaultdict(list)
        self.nonce = b""

    async def __call__(self, request: web.BaseRequest) -> web.Response:
        self.arrivals[request.host].append(arrival(request) if self.latency else time.monotonic())
        if self.latency:
            await asyncio.sleep(self.latency)
        match request.path.split("/")[1:]:
            case ["s", host, number]:
                origin = f"{request.scheme}://{address(int(host))}:{request.host.split(':')[1]}"
                return web.Response(status=301, headers={"Location": f"{origin}/story/{number}"})
            case ["story", _]:
                return self.page(b"<p>A story.</p>")
            case ["note", number]:
                return self.page(pages.note(int(number)))
            case ["files", name] if (file := self.folder / "files" / name).is_file():
                if file.suffix == ".pdf":
                    return web.Response(body=file.read_bytes(), content_type="application/pdf")
                return self.page(file.read_bytes())
            case ["image", name]:
                return web.Response(body=pages.picture(name), content_type="image/png")
            case ["hang", _]:
                await asyncio.Future()
        return web.Response(status=404)

    def page(self, html: bytes) -> web.Response:
        """No ETag or Last-Modified, as with most dynamic pages: every check downloads it all."""
        return web.Response(body=html + self.nonce, content_type="text/html")

    def take_arrivals(self) -> dict[str, list[float]]:
        taken, self.arrivals = self.arrivals, defaultdict(list)
        return dict(taken)

    def change_bytes(self) -> None:
        self.nonce = b"<!-- %d -->" % time.monotonic_ns()


async def _serve(pipe: Connection, folder: Path, hosts: int, tls: bool, latency: float) -> None:
    addresses = [address(host) for host in range(hosts)]
    context = _tls_context(folder, addresses) if tls else None
    responder = Responder(folder, latency)
    factory = web.Server(responder, access_log=None)
    loop, port, listeners = asyncio.get_running_loop(), 0, []
    for each in addresses:
        listeners.append(await loop.create_server(factory, each, port, ssl=context, backlog=1024))
        port = listeners[0].sockets[0].getsockname()[1]
    pipe.send(port)
    while True:
        pipe.send(getattr(responder, await asyncio.to_thread(pipe.recv))())


def _tls_context(folder: Path, addresses: list[str]) -> ssl.SSLContext:
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.cert_pem.write_to_path(str(folder / AUTHORITY))
    authority.issue_cert(*addresses).configure_cert(context)
    return context


def _main(pipe: Connection, *arguments: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))  # a socket for each host
    try:
        uvloop.run(_serve(pipe, *arguments))
    except OSError as error:
        pipe.send(error)


@dataclass
class Server:
    scheme: str
    port: int
    pipe: Connection

    def url(self, host: int, path: str) -> str:
        return f"{self.scheme}://{address(host)}:{self.port}{path}"

    def take_arrivals(self) -> dict[str, list[float]]:
        """When each host was asked, since the last call."""
        self.pipe.send("take_arrivals")
        return dict(self.pipe.recv())

    def take_count(self) -> int:
        return sum(map(len, self.take_arrivals().values()))

    def change_bytes(self) -> None:
        """From now on every page has new bytes and the same content."""
        self.pipe.send("change_bytes")
        self.pipe.recv()


@contextmanager
def serving(folder: Path, hosts: int, *, tls: bool = False, latency: float = 0) -> Iterator[Server]:
    ours, theirs = multiprocessing.Pipe()
    process = multiprocessing.get_context("spawn").Process(
        target=_main, args=(theirs, folder, hosts, tls, latency)
    )
    process.start()
    theirs.close()
    try:
        if isinstance(port := ours.recv(), OSError):
            raise Unfinished(f"cannot serve {hosts:,} hosts (see `ulimit -Hn`): {port}")
        yield Server("https" if tls else "http", port, ours)
    finally:
        process.kill()
        process.join()
