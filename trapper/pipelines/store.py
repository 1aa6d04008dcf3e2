"""Commit a check and its versions. A row is reported only after this."""

from typing import Any

from trapper.extract.kinds import identify
from trapper.items import SourceItem
from trapper.pipelines.stage import Stage
from trapper.spiders.tracking import TrackingSpider
from trapper.store import clock
from trapper.store.records import Capture, Check, Entry
from trapper.tracking.rulings import DOM_SUFFIX
from trapper.tracking.versions import version_entry


class StorePipeline(Stage[TrackingSpider[Any], SourceItem]):
    takes_failed_items = True

    async def process(self, item: SourceItem) -> None:
        if item.unrecorded:
            return
        source, state = item.source, item.state
        if failure := item.failure:
            gone = failure.reason == "not_found" and state.version
            item.drafts = []
            item.check = Check(
                source.url,
                item.check.at or clock.now(),
                "gone" if gone else "failed",
                failure.reason,
                failure.detail,
                state.version or None,
            )
        entries = [
            version_entry(source, state, number, draft)
            for number, draft in enumerate(item.drafts, state.next_version)
        ] or [Entry(source.url)]
        entries[0].source = source if item.source_changed else None
        entries[-1].check = item.check
        if item.failure or item.edited_outside:
            entries[-1].capture = _capture(item)
        await self.spider.committer.commit(*entries)


def _capture(item: SourceItem) -> Capture | None:
    if not item.reply or not (body := item.body()).data:
        return None
    suffix = DOM_SUFFIX
    if item.rendered is None:
        _, suffix = identify(body.data, body.content_type, body.final_url)
    exchange = item.reply.exchange(item.check.at)
    return Capture(
        "failed" if item.failure else "outside", body.data, suffix, exchange, item.check.reason
    )
