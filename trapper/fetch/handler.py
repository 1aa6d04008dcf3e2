"""Scrapy's aiohttp download handler, with the address guard and bounded reading.

Every private name of that handler and of aiohttp which trapper uses is in this file.
"""

import asyncio
import ssl
from collections.abc import Callable
from functools import cache, partial
from io import BytesIO
from socket import socket
from typing import Any, ClassVar

import aiohttp
from aiohttp.client_proto import ResponseHandler
from aiohttp.connector import Connection
from scrapy import Request
from scrapy.core.downloader.handlers import _aiohttp
from scrapy.core.downloader.handlers._base_http import _auto_connection_limit
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.utils._ssl import _make_ssl_context

from trapper.errors import RowFailure
from trapper.fetch.body import decode_body
from trapper.fetch.failures import CutOff, too_large
from trapper.fetch.guard import guarded_socket
from trapper.fetch.headers import headers_of
from trapper.fetch.lenience import LenientProtocol
from trapper.fetch.memory import Share
from trapper.fetch.pacing import ASKED
from trapper.fetch.reply import REDIRECTS, Reply

MAX_HEADER_SIZE = 64 * 1024  # real Content-Security-Policy headers pass aiohttp's 8 KB
MAX_HEADERS = 1000
IDLE_CONNECTIONS = 384  # each new connection scans the pool, so a large one is slow


@cache
def connection_limit() -> int:
    """What the limit on open files leaves for one handler; there may be two."""
    return (_auto_connection_limit() or 2**16) // 2


class PacedRequest(aiohttp.ClientRequest):
    async def send(self, conn: Connection) -> aiohttp.ClientResponse:
        if not (host := ASKED.get(None)):
            return await super().send(conn)
        await host.before_sending()
        response = await super().send(conn)  # no other task runs during this
        host.sent()
        return response

    def update_body_from_data(self, body: Any, _stacklevel: int = 3) -> None:
        # Scrapy passes b"" for no body, for which aiohttp sends Content-Length and starts a task.
        super().update_body_from_data(body or None, _stacklevel)


class Handler(_aiohttp.AiohttpDownloadHandler):
    """Reads two `meta` keys of its own: `peek` (read only so many bytes) and `share`."""

    experimental = False
    socket_factory: ClassVar[Callable[[Any], socket] | None] = None

    def __init__(self, crawler: Crawler) -> None:
        # The parent's constructor would build a session that cannot be given these arguments.
        super(_aiohttp.AiohttpDownloadHandler, self).__init__(crawler)
        self._ssl_context: ssl.SSLContext = _make_ssl_context(crawler.settings)
        self._resolver = _aiohttp._AsyncResolver()
        wanted = crawler.settings.getint("CONCURRENT_REQUESTS") + IDLE_CONNECTIONS
        connector = _aiohttp._TCPConnector(
            resolver=self._resolver,
            ttl_dns_cache=300,
            socket_factory=type(self).socket_factory,
            local_addr=self._bind_address,
            limit=min(wanted, connection_limit()),
            keepalive_timeout=self._keepalive_timeout,
        )
        protocol: type[ResponseHandler] = LenientProtocol
        connector._factory = partial(protocol, loop=asyncio.get_running_loop())
        self._session = aiohttp.ClientSession(
            connector=connector,
            request_class=PacedRequest,
            cookie_jar=aiohttp.DummyCookieJar(),
            auto_decompress=False,
            skip_auto_headers=("Accept", "Accept-Encoding", "Content-Type", "User-Agent"),
            max_line_size=MAX_HEADER_SIZE,
            max_field_size=MAX_HEADER_SIZE,
            max_headers=MAX_HEADERS,
        )

    def _utf8_request_headers(self, request: Request) -> list[tuple[str, str]]:
        """As the parent's, without copying them twice."""
        return [
            (name.decode(), value.decode(errors="replace"))
            for name, values in dict.items(request.headers)
            if name.lower() != b"proxy-authorization"
            for value in values
        ]

    async def _read_response(self, response: aiohttp.ClientResponse, request: Request) -> Response:
        meta = request.meta
        peek: int | None = meta.get("peek")
        limit: int = peek or meta.get("download_maxsize") or self._default_maxsize or 2**40
        body, whole = b"", True
        # A redirect's body is read only to keep the connection, so not if it has to be waited for.
        redirects = response.status in REDIRECTS and "Location" in response.headers
        try:
            if response.content.is_eof() or not redirects:
                body, whole = await _read_body(response, limit, bool(peek), meta.get("share"))
        except RowFailure:
            if response.status < 300:
                raise
        result = Response(request.url, response.status, body=body)
        result.headers = headers_of(response.raw_headers)
        # A redirect or an error says what it has to say in its head.
        if not (whole or peek or response.status >= 300):
            raise CutOff(Reply(request.url, result))
        return result


async def _read_body(
    response: aiohttp.ClientResponse, limit: int, peek: bool, share: Share | None
) -> tuple[bytes, bool]:
    """The decoded body, and whether it is whole."""
    declared = 0 if response.content.at_eof() else response.content_length or 0
    if declared > limit and not peek:
        raise too_large(limit)
    whole = True
    with BytesIO() as received:
        try:
            while received.tell() <= limit and not response.content.at_eof():
                if share:
                    share.reserve(max(received.tell(), declared), may_grow=not declared)
                received.write(await response.content.readany())
        except aiohttp.ClientPayloadError:
            whole = False
        if received.tell() > limit and not peek:
            raise too_large(limit)
        encodings = ",".join(response.headers.getall("Content-Encoding", ()))
        body, decoded_whole = decode_body(received.getvalue(), encodings, limit)
    try:
        if len(body) > limit and not peek:
            raise too_large(limit)
        if share:
            share.reserve(len(body))
        return body[:limit], whole and decoded_whole
    finally:
        del body  # an error keeps this frame while other bodies are being inflated


class GuardedHandler(Handler):
    socket_factory = guarded_socket
