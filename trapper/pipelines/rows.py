"""The last pipeline: an item becomes the row that users and feeds get."""

from typing import Any

from scrapy.exceptions import DropItem

from trapper.items import Item
from trapper.pipelines.stage import Stage
from trapper.run.spool import Cells
from trapper.spiders.base import JobSpider


class RowsPipeline(Stage[JobSpider[Any], Item]):
    async def process_item(self, item: Item) -> Cells:
        if item.fatal:
            raise DropItem("the run is ending", log_level="DEBUG")
        return await self.spider.report(item, item.cells())
