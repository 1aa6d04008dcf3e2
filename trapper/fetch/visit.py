"""One row's trip to the network: its cookies and credentials end with it."""

from collections.abc import Awaitable, Callable, Mapping
from functools import partial
from typing import Any

from aiohttp import CookieJar
from yarl import URL

from trapper.errors import RowFailure
from trapper.fetch.fetcher import Fetcher
from trapper.fetch.forwarding import forwarding
from trapper.fetch.memory import Share
from trapper.fetch.reply import Reply
from trapper.fetch.robots import Robots
from trapper.fetch.target import Target, target_of
from trapper.store.records import Hop


class Visit:
    def __init__(self, fetcher: Fetcher, robots: Robots | None = None) -> None:
        self._fetcher = fetcher
        self._robots = robots
        self._jar: CookieJar | None = None
        self._authorizations: dict[str, str] = {}  # by origin
        self._secure_hosts: set[str] = set()
        self._share = Share(fetcher.memory)

    def close(self) -> None:
        self._share.resize(0)

    async def request(
        self,
        url: str,
        *,
        headers: Mapping[str, str] | None = None,
        method: str = "GET",
        body: bytes = b"",
        **meta: Any,
    ) -> Reply:
        """One hop. Any status is a reply; RowFailure means that there was none.

        `peek=N` reads no more than the first N bytes of the body; `download_maxsize=N` refuses a
        longer one.
        """
        target = target_of(url)
        if self._robots:
            await self._robots.check(target)
        sent = self._headers_for(target, headers or {})
        reply = await self._fetcher.send(target, sent, method, body, **meta)
        if cookies := reply.header_values("Set-Cookie"):
            if self._jar is None:
                self._jar = CookieJar(unsafe=True, quote_cookie=False)
            self._jar.update_cookies_from_headers(cookies, URL(target.url, encoded=True))
        return reply

    async def follow(
        self, url: str, *, headers: Mapping[str, str] | None = None, **meta: Any
    ) -> Reply:
        """GET a URL and follow its HTTP redirects."""
        return await self._chain(
            url, partial(self.request, headers=headers, **meta), Reply.redirect
        )

    async def page(
        self, url: str, headers_by_url: Mapping[str, Mapping[str, str]] | None = None
    ) -> Reply:
        """The page that the row will hold, once there is room for it in memory.

        As a browser does, it also passes through pages that only forward to another.
        """

        def ask(url: str) -> Awaitable[Reply]:
            headers = headers_by_url.get(target_of(url).url) if headers_by_url else None
            return self.request(url, headers=headers, share=self._share)

        return await self._chain(url, ask, lambda reply: reply.redirect() or forwarding(reply))

    async def _chain(
        self, url: str, ask: Callable[[str], Awaitable[Reply]], next_url: Callable[[Reply], str]
    ) -> Reply:
        trail = Trail(self)
        hops: list[Hop] = []
        while True:
            trail.enter(url)
            reply = await ask(url)
            if not (url := next_url(reply)):
                reply.hops = hops
                return reply
            hops.append(Hop(reply.url, reply.status))

    @property
    def max_hops(self) -> int:
        return self._fetcher.max_hops

    def cookies(self, url: str) -> str:
        """The Cookie header that this row has earned for a URL."""
        if self._jar is None:
            return ""
        morsels = self._jar.filter_cookies(URL(target_of(url).url, encoded=True)).values()
        # The jar would take the quotes off a value; servers expect it back as they wrote it.
        written = {(morsel.key, morsel.value): morsel.coded_value for morsel in self._jar}
        return "; ".join(f"{m.key}={written.get((m.key, m.value), m.value)}" for m in morsels)

    def _headers_for(self, target: Target, extra: Mapping[str, str]) -> dict[str, str]:
        headers = self._fetcher.default_headers | {k.title(): v for k, v in extra.items()}
        if target.scheme == "https":
            self._secure_hosts.add(target.host)
        # A redirect from https to http must not put the user's secrets on the wire in clear.
        downgraded = target.scheme == "http" and target.host in self._secure_hosts
        if self._fetcher.options.headers and not downgraded:
            headers |= self._fetcher.options.headers.get(target.host, {})
        if target.authorization:
            self._authorizations[target.origin] = target.authorization
        if self._authorizations and (authorization := self._authorizations.get(target.origin)):
            headers["Authorization"] = authorization
        if earned := self.cookies(target.url):
            headers["Cookie"] = "; ".join(filter(None, (headers.get("Cookie"), earned)))
        return headers


class Trail:
    """The hops of one chain. An address met again with new cookies is a bounce, not a loop."""

    def __init__(self, visit: Visit) -> None:
        self._visit = visit
        self._seen: set[tuple[str, str]] = set()

    def enter(self, url: str) -> None:
        """Call before each request."""
        step = (url, self._visit.cookies(url))
        if step in self._seen:
            raise RowFailure("redirect_loop", "the redirects go round in a circle")
        if len(self._seen) > self._visit.max_hops:
            raise RowFailure("too_many_hops", f"more than {self._visit.max_hops} redirects")
        self._seen.add(step)
