"""What `archive` and `update` share: check a source against the store."""

import asyncio
from contextlib import suppress
from typing import Any

from trapper.alerts.ledger import Alerts
from trapper.alerts.notifier import Notifier
from trapper.errors import RowFailure, TrapperError
from trapper.extract.body import Body, PdfChoices
from trapper.extract.reading import Reading
from trapper.fetch.failures import CutOff, status_failure
from trapper.fetch.visit import Visit
from trapper.items import SourceItem
from trapper.options.pages import TrackingOptions
from trapper.options.store import StoreOptions
from trapper.run.committer import Committer
from trapper.run.result import leave_in_store
from trapper.run.tally import Tally
from trapper.spiders.pages import PageSpider
from trapper.store import clock
from trapper.store.errors import StoreBusy
from trapper.store.records import Check, Source, SourceState
from trapper.store.store import Store
from trapper.store.writer import Writer
from trapper.tracking.versions import is_comparable

NOT_MODIFIED = 304


class TrackingSpider[OptionsT: TrackingOptions](PageSpider[OptionsT]):
    status_column = "outcome"
    tasks_per_host = 64  # so that some rows are being read while others wait for their commit
    custom_settings = {  # noqa: RUF012
        "ITEM_PIPELINES_BASE": {
            "trapper.pipelines.extract.ExtractPipeline": 100,
            "trapper.pipelines.changes.ChangesPipeline": 200,
            "trapper.pipelines.images.ImagesPipeline": 300,
            "trapper.pipelines.store.StorePipeline": 800,
            "trapper.pipelines.rows.RowsPipeline": 900,
        }
    }
    store: Store
    writer: Writer | None = None
    committer: Committer
    _alerts: Alerts | None = None
    _notifier: Notifier | None = None

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        # Kept apart, so that a job with a bad option can still be recorded in its store.
        self._store_arguments = {name: keywords.get(name) for name in StoreOptions.declarations()}

    def open_store(self, *, create: bool) -> None:
        options = self.options
        self.tally = Tally("url", self.status_column)
        self._notifier = Notifier(options.notify) if options.notify else None
        self.store = Store.open(options.store, options.catalog, create=create)
        self.resources.enter_context(self.store)
        self.writer = self.resources.enter_context(self.store.writer(self.name, options.shard))
        self.committer = Committer(self.writer)
        self._alerts = Alerts(self.store, self.writer, self._notifier)
        self._alerts.begin()

    def source_item(
        self, key: str, visit: Visit, url: str, source: Source, state: SourceState
    ) -> SourceItem:
        # Once a version came from the browser, only the browser gives something to compare.
        render = source.render or ("always" if state.rendered else self.options.render)
        check = Check(source.url, "", "failed", version=state.version or None)
        return SourceItem(
            key=key, visit=visit, url=url, source=source, state=state, check=check, render=render
        )

    async def fetch(self, item: SourceItem) -> None:
        if item.failure:
            return
        if item.render == "always" and self.options.render == "never":
            raise RowFailure("needs_browser", "this source is read in a browser; --render is never")
        conditions = self._conditions(item)
        try:
            reply = await item.visit.page(item.url, conditions)
        except CutOff as cut:
            item.reply = cut.reply
            raise
        finally:
            item.check.at = clock.now()
        item.reply = reply
        if not (reply.is_whole_page or (reply.status == NOT_MODIFIED and reply.url in conditions)):
            raise status_failure(reply.status)

    def _conditions(self, item: SourceItem) -> dict[str, dict[str, str]]:
        """By URL, since one page's validators say nothing about another on the way to it."""
        last = item.state.last_good
        if not last or item.render == "always" or not is_comparable(item.source, item.state):
            return {}
        validators = {"If-None-Match": last.etag, "If-Modified-Since": last.last_modified}
        given = {name: value for name, value in validators.items() if value}
        return {last.validated_url: given} if given else {}

    async def read(
        self, body: Body, source: Source, *, known: Reading | None = None, judge_walls: bool = True
    ) -> Reading:
        options = self.options
        choices = PdfChoices(options.ocr == "auto", options.ocr_language, options.tables)
        accepted = source.accepted if judge_walls else None
        reading: Reading = await self.in_worker(
            "trapper.workers.calls.read_document", body, source.scope, choices, known, accepted
        )
        return reading

    async def conclude(self) -> None:
        try:
            if self.writer:
                await self._finish(self.writer)
            elif self.scrapyd_job:
                await asyncio.to_thread(self._record_early_end)
        finally:
            if self.error and self._notifier and not isinstance(self.error, StoreBusy):
                # Without cron's mail, a watch that has stopped looks like one with no news.
                title = f"trapper: {self.name} could not finish"
                await asyncio.to_thread(self._notifier.send_to_all, title, f"{title}: {self.error}")

    async def _finish(self, writer: Writer) -> None:
        try:
            await self.committer.close()
            if self._alerts and not self.error:  # or else the next run tells
                show = None if self.caller else self.say
                await asyncio.to_thread(self._alerts.tell, show, quiet=self.options.quiet)
        except TrapperError as error:
            self.error = self.error or error
        finally:
            result = self.result()
            if self._alerts and not result.message:
                result.message = self._alerts.problem
            writer.finish(result.status, result.summary())

    def _record_early_end(self) -> None:
        with suppress(TrapperError):  # the store may be what is wrong; the job's result says so
            place = StoreOptions.parse(self._store_arguments)
            with Store.open(place.store, place.catalog, create=self.name == "archive") as store:
                leave_in_store(store, self.name, self.options.shard, self.result())
