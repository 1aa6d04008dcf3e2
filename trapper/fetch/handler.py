"""Scrapy's aiohttp download handler, with the address guard and bounded reading.

Every private name of that handler which trapper uses is in this file.
"""

import ssl
from collections.abc import Callable
from functools import cache
from socket import socket
from typing import Any, ClassVar

import aiohttp
from scrapy import Request
from scrapy.core.downloader.handlers import _aiohttp
from scrapy.core.downloader.handlers._base_http import _auto_connection_limit
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.utils._ssl import _make_ssl_context

from trapper.fetch.body import decode_body
from trapper.fetch.failures import CutOff, too_large
from trapper.fetch.guard import guarded_socket
from trapper.fetch.reply import Reply

MAX_HEADER_SIZE = 64 * 1024  # real Content-Security-Policy headers pass aiohttp's 8 KB
MAX_HEADERS = 1000
IDLE_CONNECTIONS = 384  # each new connection scans the pool, so a large one is slow


@cache
def connection_limit() -> int:
    """What the limit on open files leaves for one handler; there may be two."""
    return (_auto_connection_limit() or 2**16) // 2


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
        self._session = aiohttp.ClientSession(
            connector=_aiohttp._TCPConnector(
                resolver=self._resolver,
                ttl_dns_cache=300,
                socket_factory=type(self).socket_factory,
                local_addr=self._bind_address,
                limit=min(wanted, connection_limit()),
                keepalive_timeout=self._keepalive_timeout,
            ),
            cookie_jar=aiohttp.DummyCookieJar(),
            auto_decompress=False,
            skip_auto_headers=("Accept", "Accept-Encoding", "Content-Type", "User-Agent"),
            max_line_size=MAX_HEADER_SIZE,
            max_field_size=MAX_HEADER_SIZE,
            max_headers=MAX_HEADERS,
        )

    async def _read_response(self, response: aiohttp.ClientResponse, request: Request) -> Response:
        meta = request.meta
        peek: int | None = meta.get("peek")
        limit: int = peek or meta.get("download_maxsize") or self._default_maxsize or 2**40
        share = meta.get("share")
        declared = 0 if response.content.at_eof() else response.content_length or 0
        if declared > limit and not peek:
            raise too_large(limit)
        chunks = []
        size, whole = 0, True
        try:
            while size <= limit and not response.content.at_eof():
                if share:
                    share.reserve(max(size, declared))
                chunks.append(await response.content.readany())
                size += len(chunks[-1])
        except aiohttp.ClientPayloadError:
            whole = False
        if size > limit and not peek:
            raise too_large(limit)
        encodings = ",".join(response.headers.getall("Content-Encoding", ()))
        body, decoded_whole = decode_body(b"".join(chunks), encodings, limit)
        if len(body) > limit and not peek:
            raise too_large(limit)
        result = Response(request.url, response.status, response.raw_headers, body[:limit])
        if not (peek or (whole and decoded_whole)):
            raise CutOff(Reply(request.url, result))
        return result


class GuardedHandler(Handler):
    socket_factory = guarded_socket
