"""Send one request through Scrapy's downloader: guarded, paced and retried."""

import asyncio
import time
from collections.abc import Callable, Coroutine, Mapping
from functools import partial
from typing import Any
from urllib.request import getproxies_environment, proxy_bypass_environment  # type: ignore

from scrapy import Request
from scrapy.crawler import Crawler

from trapper import settings as project
from trapper.errors import RowFailure, UsageError
from trapper.fetch import failures
from trapper.fetch.guard import check_host_name
from trapper.fetch.handler import connection_limit
from trapper.fetch.headers import headers_of
from trapper.fetch.memory import Memory, PutOff, Share
from trapper.fetch.pacing import ASKED, Host, Hosts
from trapper.fetch.reply import Reply
from trapper.fetch.target import Target
from trapper.options.common import JobOptions, proxies

FIRST_RETRY_DELAY = 0.5  # seconds; it doubles


def settings_from(options: JobOptions) -> dict[str, object]:
    """The Scrapy settings that the options stand for."""
    named = {
        "DOWNLOAD_DELAY": options.delay,
        "CONCURRENT_REQUESTS": options.concurrency,
        "DOWNLOAD_TIMEOUT": options.timeout,
        "ROBOTSTXT_OBEY": options.obey_robots or None,
    }
    return {**(options.set or {}), **{k: v for k, v in named.items() if v is not None}}


class Fetcher:
    """What all the rows of a run share. A row fetches through a `Visit` of its own."""

    def __init__(self, crawler: Crawler, options: JobOptions) -> None:
        settings = crawler.settings
        self.crawler = crawler
        self.options = options
        self.memory = Memory()
        defaults = {
            **settings.getdict("DEFAULT_REQUEST_HEADERS"),
            "User-Agent": settings["USER_AGENT"],
        }
        self.default_headers = {k.title(): str(v) for k, v in defaults.items() if v is not None}
        try:
            concurrency = settings.getint("CONCURRENT_REQUESTS") or 2**16
            concurrency = min(concurrency, connection_limit())
            per_host = settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN") or 2**16
            self.connections = min(per_host, max(1, concurrency // 2))  # the host may hang
            self.hosts = Hosts(self.connections, settings.getfloat("DOWNLOAD_DELAY"))
            self.max_hops = settings.getint("REDIRECT_MAX_TIMES")
            self.timeout = settings.getfloat("DOWNLOAD_TIMEOUT")
            self._retries = settings.getint("RETRY_TIMES") * settings.getbool("RETRY_ENABLED")
            self._retry_statuses = frozenset(map(int, settings.getlist("RETRY_HTTP_CODES")))
            self._max_retry_after = settings.getfloat("TRAPPER_MAX_RETRY_AFTER")
            for name, default in vars(project).items():  # now, and not once for every row
                if name.isupper() and type(default) is int:
                    settings.getfloat(name)
            self._permits = asyncio.Semaphore(concurrency)
        except ValueError as error:
            raise UsageError(f"a setting has a bad value: {error}") from None
        self._environment = {} if options.proxy else getproxies_environment()
        self._proxies = options.proxy or _proxies_in(self._environment)

    async def send(
        self,
        target: Target,
        headers: Mapping[str, str],
        method: str = "GET",
        body: bytes = b"",
        **meta: Any,
    ) -> Reply:
        """Any status is a reply; RowFailure means that there was none."""
        meta |= self._route(target)
        request = Request(target.url, method=method, body=body, meta=meta)
        request.headers = headers_of([(k.encode(), v.encode()) for k, v in headers.items()])
        host = self.hosts[target.host]
        host.users += 1
        ASKED.set(host)
        try:
            for attempt in range(self._retries):
                delay = FIRST_RETRY_DELAY * 2**attempt
                try:
                    reply = await self._ask(host, target, request)
                    if reply.status not in self._retry_statuses or host.refusal:
                        return reply
                    if reply.status == 429:
                        host.pause(2 * delay)
                except RowFailure as failure:
                    if failure.reason not in failures.WORTH_A_RETRY:
                        raise
                await asyncio.sleep(delay)
            return await self._ask(host, target, request)
        finally:
            host.users -= 1

    def _route(self, target: Target) -> dict[str, Any]:
        meta: dict[str, Any] = {"download_timeout": self.timeout, "verbatim_url": True}
        proxy = self._proxies.get(target.scheme)
        if proxy and not proxy_bypass_environment(target.host, self._environment):
            meta["proxy"] = proxy
        if not self.options.allow_private:
            check_host_name(target.host)
        if self.options.allow_private or "proxy" in meta:
            meta["download_handler"] = "unguarded"
        return meta

    async def _ask(self, host: Host, target: Target, request: Request) -> Reply:
        share: Share | None = request.meta.get("share")
        expected = 0  # bytes, once the body is known to be large
        while True:
            if share:
                await share.wait_for(expected)
            async with host:
                await host.turn(target.port, self._permits)
                try:
                    if share and not (expected or share.memory.room.is_set()):
                        continue
                    reply = await self._download(request)
                except PutOff as put_off:
                    expected = put_off.size
                    continue
                except failures.DOWNLOAD_ERRORS as error:
                    failure = failures.download_failure(error, target.host, self.timeout)
                    if failure.reason in failures.NO_CONNECTION:
                        host.was_silent(target.port)
                    raise RowFailure(failure.reason, failure.detail) from None  # no cycle either
                finally:
                    self._permits.release()
                asks_for_rest = reply.status == 503 and reply.header("Retry-After")
                host.answered(target.port, rate_limited=bool(reply.status == 429 or asks_for_rest))
                if reply.status in (429, 503):
                    self._obey_retry_after(host, reply)
            if share:
                share.resize(len(reply.body))
            return reply

    async def _download(self, request: Request) -> Reply:
        # The downloader's own slots are left out: they would pace a second time, and its waiting
        # requests count against every host.
        downloader = self.crawler.engine.downloader
        self.crawler.stats.inc_value("downloader/request_count")
        download: Callable[[Request], Coroutine[Any, Any, Any]]
        download = downloader.handlers.download_request_async
        if downloader.middleware.middlewares:  # the user's own
            download = partial(downloader.middleware.download_async, download)
        while True:
            try:
                result = await download(request)
            except (PutOff, RowFailure, *failures.DOWNLOAD_ERRORS) as error:
                # One of Scrapy's frames refers to the error: a cycle that would keep whole bodies.
                error.__traceback__ = None
                raise
            if not isinstance(result, Request):
                return Reply(request.url, result)
            request = result

    def _obey_retry_after(self, host: Host, reply: Reply) -> None:
        asked = reply.header("Retry-After").strip()
        if asked.isascii() and asked.isdigit():
            wait = float(asked)
        else:
            now = reply.header_time("Date") or time.time()
            wait = (reply.header_time("Retry-After") or now) - now
        if wait > self._max_retry_after:
            host.refusal = RowFailure(
                "rate_limited", f"{host.name} asked to be left alone for {wait:,.0f} s"
            )
        else:
            host.pause(wait)


def _proxies_in(environment: Mapping[str, str]) -> Mapping[str, str]:
    named = {s: environment.get(s) or environment.get("all") for s in ("http", "https")}
    try:
        return proxies({scheme: url for scheme, url in named.items() if url})
    except ValueError as error:
        raise UsageError(f"http_proxy, https_proxy or all_proxy: {error}") from None
