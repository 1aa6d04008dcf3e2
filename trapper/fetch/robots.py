"""robots.txt, for `--obey-robots`, as RFC 9309 reads it."""

import asyncio
from collections.abc import Awaitable, Callable

from protego import Protego

from trapper.errors import RowFailure
from trapper.fetch.pacing import Hosts
from trapper.fetch.reply import Reply
from trapper.fetch.target import Target

AGENT = "trapper"
MAX_SIZE = 512 * 1024
MAX_CRAWL_DELAY = 120


class Robots:
    def __init__(self, fetch: Callable[[str], Awaitable[Reply]], hosts: Hosts) -> None:
        self._fetch = fetch
        self._hosts = hosts
        self._rules: dict[str, asyncio.Task[Protego | RowFailure]] = {}

    async def check(self, target: Target) -> None:
        if target.origin not in self._rules:
            self._rules[target.origin] = asyncio.create_task(self._read(target.origin))
        rules = await self._rules[target.origin]
        if isinstance(rules, RowFailure):
            raise RowFailure(rules.reason, rules.detail)
        if not rules.can_fetch(target.url, AGENT):
            raise RowFailure("robots", f"the robots.txt of {target.host} disallows this address")
        host = self._hosts[target.host]
        if (delay := min(rules.crawl_delay(AGENT) or 0, MAX_CRAWL_DELAY)) > host.delay:
            host.delay = delay
            host.pause(delay)

    async def _read(self, origin: str) -> Protego | RowFailure:
        try:
            reply = await self._fetch(f"{origin}/robots.txt")
        except RowFailure as failure:
            return failure
        if reply.status >= 500 or reply.status == 429:
            return RowFailure("robots", f"robots.txt answered {reply.status}, which disallows all")
        return Protego.parse(reply.body.decode("utf-8-sig", "replace") * (reply.status < 300))
