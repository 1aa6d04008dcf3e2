"""The base of trapper's pipelines."""

from typing import Any, ClassVar, Self, cast

from scrapy.crawler import Crawler

from trapper.items import Item


class Stage[SpiderT, ItemT: Item]:
    """`process` raises RowFailure to fail the row, or TrapperError to end the run."""

    takes_failed_items: ClassVar[bool] = False

    def __init__(self, spider: SpiderT) -> None:
        self.spider = spider

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(cast(SpiderT, crawler.spider))

    async def process_item(self, item: ItemT) -> Any:
        if not item.fatal and (self.takes_failed_items or not item.failure):
            await item.attempt(self.process)
        return item

    async def process(self, item: ItemT) -> None:
        raise NotImplementedError
