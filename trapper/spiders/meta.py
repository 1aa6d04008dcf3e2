"""`scrapy crawl meta`: title, author, image and the rest, from URLs or saved files."""

import json
from collections.abc import Iterator

from trapper.errors import RowFailure
from trapper.extract.metadata import FIELDS, MetaKeys, check_meta_keys
from trapper.fetch.failures import status_failure
from trapper.fetch.visit import Visit
from trapper.items import MetaItem
from trapper.options.pages import MetaOptions
from trapper.run.spool import Plan, Task
from trapper.spiders.inputs import open_table, plan_rows
from trapper.spiders.pages import PageSpider
from trapper.store.identity import without_credentials
from trapper.tables.reader import InputRow
from trapper.urls import host_of, page_url

COLUMNS = ("input", "status", "reason", "detail")
FILE = "file"


class MetaSpider(PageSpider[MetaOptions]):
    name = "meta"
    options_class = MetaOptions
    custom_settings = {  # noqa: RUF012
        "ITEM_PIPELINES_BASE": {
            "trapper.pipelines.describe.DescribePipeline": 100,
            "trapper.pipelines.rows.RowsPipeline": 900,
        }
    }
    meta_keys: MetaKeys | None = None

    async def prepare(self) -> Iterator[Plan]:
        if self.options.meta_keys:
            self.meta_keys = check_meta_keys(self.options.meta_keys)
        columns = list(dict.fromkeys([*COLUMNS, *FIELDS, *(self.meta_keys or ())]))
        return plan_rows(self, open_table(self, saved_pages=True), columns, self._plan)

    def _plan(self, row: InputRow) -> Plan:
        if row.value == row.file:  # named by the user; a path in a table's cell is never opened
            # As JSON, since a key is UTF-8 and a file's name need not be.
            return Plan({"input": row.value}, json.dumps(row.value), detail=FILE)
        cells = {"input": without_credentials(row.value)}
        try:
            url = page_url(row.value)
        except RowFailure as failure:
            return Plan(cells | self.failure_cells(failure))
        return Plan(cells, url, host_of(url))

    def new_item(self, task: Task, visit: Visit) -> MetaItem:
        if FILE in task.details:
            return MetaItem(key=task.key, visit=visit, url=json.loads(task.key), is_file=True)
        return MetaItem(key=task.key, visit=visit, url=task.key)

    async def fetch(self, item: MetaItem) -> None:
        if not item.is_file:
            item.reply = await item.visit.page(item.url)
            if not item.reply.is_whole_page:
                raise status_failure(item.reply.status)
