"""What `archive` and `update` share: check a source against the store."""

from typing import TypeVar

from trapper.errors import RowFailure
from trapper.extract.body import Body, PdfChoices
from trapper.extract.reading import Reading
from trapper.fetch.failures import CutOff, status_failure
from trapper.fetch.visit import Visit
from trapper.items import SourceItem
from trapper.options.pages import TrackingOptions
from trapper.run.committer import Committer
from trapper.run.tally import Tally
from trapper.spiders.pages import PageSpider
from trapper.store import clock
from trapper.store.records import Check, Source, SourceState
from trapper.store.store import Store
from trapper.store.writer import Writer
from trapper.tracking.versions import is_comparable

OptionsT = TypeVar("OptionsT", bound=TrackingOptions)

COLUMNS = ("url", "outcome", "reason", "version", "detail", "capture")
NOT_MODIFIED = 304


class TrackingSpider(PageSpider[OptionsT]):
    status_column = "outcome"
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

    def open_store(self, *, create: bool) -> None:
        options = self.options
        self.tally = Tally("url", self.status_column)
        self.store = Store.open(options.store, options.catalog, create=create)
        self.resources.enter_context(self.store)
        self.writer = self.resources.enter_context(self.store.writer(self.name, options.shard))
        self.committer = Committer(self.writer)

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
        self, body: Body, source: Source, *, known: str = "", judge_walls: bool = True
    ) -> Reading:
        options = self.options
        choices = PdfChoices(options.ocr == "auto", options.ocr_language, options.tables)
        accepted = source.accepted if judge_walls else None
        reading: Reading = await self.in_worker(
            "trapper.workers.calls.read_document", body, source.scope, choices, known, accepted
        )
        return reading

    async def conclude(self) -> None:
        if not self.writer:
            return
        try:
            await self.committer.close()
        finally:
            status = (
                "stopped" if self.error else "done, with failures" if self.tally.failed else "done"
            )
            summary = {
                "counts": dict(self.tally.statuses),
                "reasons": dict(self.tally.reasons),
                "exit_status": self.exit_status,
                "message": str(self.error or ""),
                "scrapyd_job": getattr(self, "_job", ""),
            }
            self.writer.finish(status, summary)
