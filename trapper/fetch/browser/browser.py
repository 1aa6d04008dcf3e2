"""The run's browser: started on first need, shared by a few pages, replaced after a crash."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from scrapy.crawler import Crawler

from trapper.errors import RowFailure
from trapper.fetch.browser.cache import StaticCache
from trapper.fetch.browser.chromium import Chromium
from trapper.fetch.browser.documents import is_page, refuse_bot_check
from trapper.fetch.browser.limits import Limits
from trapper.fetch.browser.tab import Crash, Tab
from trapper.fetch.browser.traffic import Traffic
from trapper.fetch.browser.visit import PageVisit
from trapper.fetch.fetcher import Fetcher
from trapper.fetch.reply import Reply
from trapper.fetch.visit import Visit


class Browser:
    def __init__(self, crawler: Crawler, fetcher: Fetcher) -> None:
        self._crawler = crawler
        self._user_agent = fetcher.default_headers["User-Agent"]
        self._limits = Limits.from_settings(crawler.settings)
        self._cache = StaticCache()
        self._chromium: Chromium | None = None
        self._absent = ""  # why no browser can be started
        self._changing = asyncio.Lock()
        self._queue = asyncio.Lock()
        self._places = asyncio.Semaphore(self._limits.pages)

    async def render(self, reply: Reply, visit: Visit) -> bytes | None:
        """The settled DOM, in UTF-8, of the page that was served as `reply`; None for a file."""
        if not is_page(reply):
            return None
        refuse_bot_check(reply)
        # A crash takes the other open pages with it. Alone, only the guilty one crashes again.
        for places in (1, self._limits.pages):
            async with self._taking(places):
                chromium = await self._running()
                guest = PageVisit(visit, reply.url)
                tab = Tab(Traffic(reply, guest, self._cache, self._limits), self._limits)
                try:
                    return await tab.render(chromium, guest.earned_cookies())
                except Crash:
                    pass
                finally:
                    if not await tab.close():
                        await self._discard(chromium)
        raise RowFailure("browser_crash", "the browser crashed on this page, twice")

    async def close(self) -> None:
        if self._chromium:
            await self._discard(self._chromium)

    @asynccontextmanager
    async def _taking(self, places: int) -> AsyncIterator[None]:
        async with AsyncExitStack() as held:
            async with self._queue:
                for _ in range(places):
                    await held.enter_async_context(self._places)
            yield

    async def _running(self) -> Chromium:
        async with self._changing:
            if not self._chromium and not self._absent:
                # Kept before it starts, so that `close` finds one that a signal cut short.
                self._chromium = Chromium(self._crawler, self._user_agent)
                try:
                    await self._chromium.start()
                except RowFailure as failure:
                    self._absent = failure.detail
                    await self._chromium.stop()
                    self._chromium = None
            if not self._chromium:
                raise RowFailure("no_browser", self._absent)
            return self._chromium

    async def _discard(self, chromium: Chromium) -> None:
        async with self._changing:
            if self._chromium is chromium:
                await chromium.stop()
                self._chromium = None
