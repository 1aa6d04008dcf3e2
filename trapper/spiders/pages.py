"""What `meta`, `archive` and `update` share: they fetch whole pages and read them in workers."""

from functools import cached_property
from typing import Any, TypeVar

from trapper.items import PageItem
from trapper.options.pages import PageOptions
from trapper.spiders.base import JobSpider
from trapper.workers.pool import Pool

OptionsT = TypeVar("OptionsT", bound=PageOptions)


class PageSpider(JobSpider[OptionsT]):
    @cached_property
    def pool(self) -> Pool:
        settings = self.settings
        pool = Pool(settings.getint("TRAPPER_WORKERS"), settings.getfloat("TRAPPER_WORKER_TIMEOUT"))
        self.resources.callback(pool.close)
        return pool

    @cached_property
    def browser(self) -> Any:
        from trapper.fetch.browser import Browser

        browser = Browser(self.crawler, self.fetcher)
        self.resources.push_async_callback(browser.close)
        return browser

    async def render(self, item: PageItem) -> None:
        """Let the served page's scripts run in a browser, and keep the result on the item."""
        assert item.reply
        item.rendered = await self.browser.render(item.reply, item.visit)
