"""What `meta`, `archive` and `update` share: they fetch whole pages and read them in workers."""

from typing import TYPE_CHECKING, Any

from trapper.extract.body import Body
from trapper.items import PageItem
from trapper.options.pages import PageOptions
from trapper.spiders.base import JobSpider
from trapper.workers.pool import Pool

if TYPE_CHECKING:
    from trapper.fetch.browser import Browser


class PageSpider[OptionsT: PageOptions](JobSpider[OptionsT]):
    _pool: Pool | None = None
    _browser: Browser | None = None

    async def in_worker(self, function: str, *arguments: object) -> Any:
        if self._pool is None:
            size = self.settings.getint("TRAPPER_WORKERS")
            self._pool = Pool(size, self.settings.getfloat("TRAPPER_WORKER_TIMEOUT"))
            self.resources.callback(self._pool.close)
        size = sum(len(each.data) for each in arguments if isinstance(each, Body))
        with self.fetcher.memory.reading(size):
            return await self._pool.run(function, *arguments)

    async def render(self, item: PageItem) -> None:
        """Let the served page's scripts run in a browser, and keep the result on the item."""
        assert item.reply
        if self._browser is None:
            from trapper.fetch.browser import Browser

            self._browser = Browser(self.crawler, self.fetcher)
            self.resources.push_async_callback(self._browser.close)
        item.rendered = await self._browser.render(item.reply, item.visit)
