"""Read the fetched body in a worker, unless it is the one that was read last time."""

from typing import Any

from trapper.errors import RowFailure
from trapper.extract.kinds import identify
from trapper.extract.reading import Reading
from trapper.items import SourceItem
from trapper.pipelines.stage import Stage
from trapper.spiders.tracking import NOT_MODIFIED, TrackingSpider
from trapper.store.layout import file_hash
from trapper.tracking.versions import is_comparable

MAY_NEED_SCRIPTS = ("script_shell", "anchors_not_found", "selector_not_found", "selector_empty")


class ExtractPipeline(Stage[TrackingSpider[Any], SourceItem]):
    async def process(self, item: SourceItem) -> None:
        reply, last = item.reply, item.state.last_good
        assert reply
        if reply.status == NOT_MODIFIED:
            return
        item.check.raw_hash = file_hash(reply.body)
        comparable = is_comparable(item.source, item.state)
        known = Reading("html", "html", item.state.content_hash) if comparable else None
        if known and last:
            known.page_hash, known.outline_hash = last.page_hash, last.outline_hash
        if (
            item.render == "always"
            and identify(reply.body, reply.content_type, reply.url)[0] == "html"
        ):
            await self.spider.render(item)
        elif comparable and last and last.raw_hash == item.check.raw_hash:
            return
        try:
            item.reading = await self.spider.read(item.body(), item.source, known=known)
        except RowFailure as failure:
            if item.render != "auto" or failure.reason not in MAY_NEED_SCRIPTS:
                raise
            await self._render_after(failure, item)
            item.reading = await self.spider.read(item.body(), item.source, known=known)

    async def _render_after(self, failure: RowFailure, item: SourceItem) -> None:
        assert item.reply
        if failure.reason == "script_shell":
            await self.spider.render(item)
        elif b"<script" not in item.reply.body.lower():
            raise failure
        else:
            try:
                await self.spider.render(item)
            except RowFailure as trouble:  # lost phrases are still the likelier cause
                detail = f"{failure.detail}. Scripts may add that, but {trouble.detail}"
                raise RowFailure(failure.reason, detail) from None
