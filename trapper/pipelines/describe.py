"""Read a page's metadata in a worker."""

from trapper.errors import RowFailure
from trapper.items import MetaItem
from trapper.pipelines.stage import Stage
from trapper.spiders.meta import MetaSpider

DESCRIBE = "trapper.extract.description.describe"
DESCRIBE_FILE = "trapper.extract.description.describe_file"


class DescribePipeline(Stage[MetaSpider, MetaItem]):
    async def process(self, item: MetaItem) -> None:
        spider, keys = self.spider, self.spider.meta_keys
        if item.is_file:
            limit = spider.settings.getint("DOWNLOAD_MAXSIZE")
            item.fields, wall = await spider.in_worker(DESCRIBE_FILE, item.url, limit, keys)
        else:
            if spider.options.render == "always":
                await spider.render(item)
            item.fields, wall = await spider.in_worker(DESCRIBE, item.body(), keys)
            if spider.options.render == "auto" and _tells_little(item, wall):
                await spider.render(item)
                item.fields, wall = await spider.in_worker(DESCRIBE, item.body(), keys)
        if wall and not (item.fields["title"] or item.fields["content"]):
            raise wall


def _tells_little(item: MetaItem, wall: RowFailure | None) -> bool:
    """Many shells carry their page's tags for link previews, and need no browser."""
    described = item.fields["title"] and (item.fields["image"] or item.fields["content"])
    return bool(wall and wall.reason == "script_shell" and not described)
