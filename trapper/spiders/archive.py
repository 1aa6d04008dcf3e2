"""`scrapy crawl archive`: start tracking URLs and save them now."""

import json
from collections.abc import Iterator

from trapper.errors import RowFailure
from trapper.fetch.visit import Visit
from trapper.items import CHECK_COLUMNS, SourceItem
from trapper.options.pages import ArchiveOptions
from trapper.run.spool import Cells, Plan, Task
from trapper.run.tally import Tally
from trapper.spiders.inputs import open_table, plan_rows
from trapper.spiders.tracking import TrackingSpider
from trapper.store import clock
from trapper.store.identity import source_key, without_credentials
from trapper.store.records import Source, SourceState
from trapper.tables.reader import InputRow
from trapper.tracking.sources import SCOPE_COLUMNS, Wish, collection_names, granted, render_wish
from trapper.urls import host_of, page_url


class ArchiveSpider(TrackingSpider[ArchiveOptions]):
    name = "archive"
    options_class = ArchiveOptions

    async def prepare(self) -> Iterator[Plan]:
        self._unusable = Tally("url", self.status_column)
        table = open_table(self).headed()  # unnamed columns could be phrases, or only notes
        scope_columns = [table.column(name) for name in SCOPE_COLUMNS]
        collection_column = table.column("collection", "collections")
        render_column = table.column("render")
        for_all = collection_names(self.options.collection)

        def plan(row: InputRow) -> Plan:
            typed = without_credentials(row.value)
            cells: Cells = {"url": typed, "input": typed, "version": None}
            try:
                wish = Wish(
                    page_url(row.value),
                    [row.cell(column) for column in scope_columns],
                    [*collection_names(row.cell(collection_column)), *for_all],
                    render_wish(row.cell(render_column)),
                )
            except RowFailure as failure:
                cells |= self.failure_cells(failure)
                self._unusable.count(cells)
                return Plan(cells)
            return Plan(cells, source_key(wish.url), host_of(wish.url), json.dumps(wish))

        plans = plan_rows(self, table, [*CHECK_COLUMNS, "input"], plan)
        self.open_store(create=True)
        return plans

    def new_item(self, task: Task, visit: Visit) -> SourceItem:
        wishes = [Wish(*json.loads(detail)) for detail in task.details]
        url = wishes[0].url
        known = self.store.state(url)
        state = known or SourceState(Source(without_credentials(url), clock.now()), "")
        try:
            source = granted(state.source, wishes)
        except RowFailure as failure:
            item = self.source_item(task.key, visit, url, state.source, state)
            item.failure, item.unrecorded = failure, True
            self._unusable.count(item.cells())
            return item
        item = self.source_item(task.key, visit, url, source, state)
        item.source_changed = not known or source != state.source
        return item

    def summary(self) -> list[str]:
        """Alerts come from the store, which never hears of a row that could not be used."""
        if self.options.quiet and self._unusable.failed:
            return ["Rows that are not tracked:", *self._unusable.failures()]
        return super().summary()
