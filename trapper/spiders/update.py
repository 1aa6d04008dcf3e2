"""`scrapy crawl update`: fetch every tracked URL again."""

from collections.abc import Iterator
from datetime import UTC, datetime

from trapper.errors import TrapperError
from trapper.fetch.visit import Visit
from trapper.items import CHECK_COLUMNS, SourceItem
from trapper.options.pages import UpdateOptions
from trapper.run.spool import Plan, Task
from trapper.spiders.tracking import TrackingSpider
from trapper.store import clock
from trapper.store.identity import shard_of
from trapper.tables.writer import check_output
from trapper.tracking.places import require_collection
from trapper.urls import host_of


class UpdateSpider(TrackingSpider[UpdateOptions]):
    name = "update"
    options_class = UpdateOptions
    columns = CHECK_COLUMNS

    async def prepare(self) -> Iterator[Plan]:
        check_output(self.options.output, ())
        self.open_store(create=False)
        require_collection(self.store, self.options.collection)
        return self._plans()

    def _plans(self) -> Iterator[Plan]:
        age, shard = self.options.older_than, self.options.shard
        for state in self.store.states(
            collection=self.options.collection,
            tracked_only=True,
            checked_before=clock.stamp(datetime.now(UTC) - age) if age else "",
        ):
            url = state.source.url
            host = host_of(url)
            if not shard or shard_of(host, shard[1]) == shard[0]:
                yield Plan({"url": url, "version": state.version or None}, url, host)

    def new_item(self, task: Task, visit: Visit) -> SourceItem:
        if (state := self.store.state(task.key)) is None:
            raise TrapperError(f"{task.key} vanished from the store during the run")
        return self.source_item(task.key, visit, task.key, state.source, state)
