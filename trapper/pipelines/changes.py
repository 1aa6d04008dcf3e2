"""Decide what a reading means: a new version, or none. Only the site's edits are changes."""

import asyncio
from typing import Any

from trapper.errors import RowFailure
from trapper.extract.reading import Reading
from trapper.fetch.reply import Reply
from trapper.items import SourceItem
from trapper.pipelines.stage import Stage
from trapper.spiders.tracking import NOT_MODIFIED, TrackingSpider
from trapper.store import text_file
from trapper.store.errors import DamagedFile
from trapper.store.records import Cause, SavedImage
from trapper.tracking.keeper_folder import is_imported_page
from trapper.tracking.versions import Draft, Saved, basis_of, body_of, is_comparable, load_version

ENDS_EARLY = "the page stops before its closing tags, which the saved version has"
TINY_FILE = 64  # bytes: a blank pixel, or a few stray bytes


class ChangesPipeline(Stage[TrackingSpider[Any], SourceItem]):
    async def process(self, item: SourceItem) -> None:
        check, state, reading, last = item.check, item.state, item.reading, item.state.last_good
        assert item.reply
        if item.rendered is not None:  # the served bytes say nothing of what scripts will add
            check.raw_hash = ""
        elif item.reply.status == NOT_MODIFIED and last:
            check.etag, check.last_modified = last.etag, last.last_modified
        else:
            check.etag, check.last_modified = item.reply.validators()
        if check.etag or check.last_modified:
            check.validated_url = item.reply.url
        check.basis = basis_of(item.source.scope)
        check.outcome = "unchanged"
        if reading is None:  # the same bytes, or a 304
            assert last
            check.raw_hash, check.page_hash = last.raw_hash, last.page_hash
            check.outline_hash = last.outline_hash
            if state.kind == "pdf":  # why it has no text
                check.reason, check.detail = last.reason, last.detail
            return
        check.page_hash, check.outline_hash = reading.page_hash, reading.outline_hash
        check.reason, check.detail = reading.no_text, reading.no_text_detail
        if reading.no_text not in ("", "password"):
            check.basis = ""  # read it again next time: there may be OCR then
        if not state.version:
            self._draft(item, "site")
            check.outcome = "new"
        elif reading.fingerprint != state.content_hash or not is_comparable(item.source, state):
            await self._compare_like_with_like(item)
        if not item.drafts or item.drafts[-1].reading is not reading:
            before = last.page_hash if last else ""
            item.edited_outside = bool(reading.page_hash) and reading.page_hash != before

    async def _compare_like_with_like(self, item: SourceItem) -> None:
        """Read the current version again as this fetch was read, and compare the two readings."""
        assert item.reading and item.reply
        fingerprint = item.state.content_hash
        try:
            saved = await asyncio.to_thread(
                load_version, self.spider.store, item.source.url, item.state.version
            )
        except DamagedFile:
            self._draft(item, "site")  # what was lost can at least be saved anew
            if item.reading.fingerprint != fingerprint:
                item.check.outcome = "changed"
            return
        if item.reading.fingerprint != fingerprint:
            stand_in = _stand_in(item, item.reading, saved)
            if stand_in and stand_in.detail not in item.source.accepted:
                raise stand_in
        if is_imported_page(saved.record) and saved.record.scope == item.source.scope:
            if item.reading.fingerprint != fingerprint and await self._differs_from(saved, item):
                self._draft(item, "site")
                item.check.outcome = "changed"
            return
        again = await self._read_again(item, saved)
        if again:
            fingerprint = again.reading.fingerprint
            lost_ocr = again.reading.no_text and not saved.record.no_text
            if again.text_file() != saved.text_file and not lost_ocr:
                item.drafts.append(again)
        if item.reading.fingerprint == fingerprint:
            return
        if _ends_early(item.reply, saved.raw) and ENDS_EARLY not in item.source.accepted:
            raise RowFailure("cut_off", ENDS_EARLY)
        if await self._only_the_browser_is_new(item, saved, again):
            self._draft(item, "settings")
        else:
            self._draft(item, "site")
            item.check.outcome = "changed"

    async def _differs_from(self, imported: Saved, item: SourceItem) -> bool:
        """An imported page was re-indented, so it cannot be read again as it was served."""
        copy = body_of(imported.record.exchange, imported.raw)
        compare = "trapper.tracking.keeper_pages.is_same_page"
        return not await self.spider.in_worker(compare, copy, item.body(), item.source.scope)

    async def _read_again(self, item: SourceItem, saved: Saved) -> Draft | None:
        """None when the saved copy lacks the new phrases, so that the page must have changed."""
        record = saved.record
        rendered = saved.rendered if item.rendered is not None else None
        body = body_of(record.exchange, saved.raw, rendered)
        try:
            reading = await self.spider.read(body, item.source, judge_walls=False)
        except RowFailure as failure:
            if failure.reason.startswith("extraction_"):
                raise
            return None
        same_settings = record.scope == item.source.scope and rendered is saved.rendered
        cause: Cause = "extractor" if same_settings and not record.no_text else "settings"
        images = {image.url: image for image in record.images if image.filename}
        images |= {url: SavedImage(url, name) for url, name in item.source.late_images.items()}
        return Draft(cause, record.exchange, saved.raw, rendered, reading, images)

    async def _only_the_browser_is_new(
        self, item: SourceItem, saved: Saved, again: Draft | None
    ) -> bool:
        """Whether the served page is as it was, and differs only for being rendered now."""
        assert item.reply
        if item.rendered is None or saved.rendered is not None:
            return False
        if item.reply.body == saved.raw:
            return True
        body = body_of(item.reply.exchange(item.check.at), item.reply.body)
        try:
            served = await self.spider.read(body, item.source, judge_walls=False)
        except RowFailure:
            return again is None
        return again is not None and served.fingerprint == again.reading.fingerprint

    def _draft(self, item: SourceItem, cause: Cause) -> None:
        assert item.reply and item.reading
        exchange = item.reply.exchange(item.check.at)
        draft = Draft(cause, exchange, item.reply.body, item.rendered, item.reading)
        draft.raw_hash = item.check.raw_hash
        item.drafts.append(draft)


def _stand_in(item: SourceItem, reading: Reading, saved: Saved) -> RowFailure | None:
    """The failure, if stock words replace something much larger. "Down" may rightly become "OK"."""
    from trapper.extract.walls.stand_ins import LONGEST, judge_stand_in

    is_chosen = reading.kind == "html" and not item.source.scope.automatic
    if is_chosen or reading.kind == "pdf" or len(reading.text) > LONGEST:
        return None
    size, saved_size = len(item.body().data), len(saved.rendered or saved.raw)
    saved_text = text_file.clean_text(saved.text_file.decode(errors="replace"))
    if saved_size < 2 * size + 80 and len(saved_text) < 2 * len(reading.text) + 80:
        return None
    if reading.kind == "file" and size <= TINY_FILE:
        return RowFailure("empty_page", f"The site served only {size} bytes that are not text")
    return judge_stand_in(reading.text, saved_text)


def _ends_early(reply: Reply, saved: bytes) -> bool:
    """A server that dies in mid-page may still close the response properly."""

    def is_closed(html: bytes) -> bool:
        lower = html.lower()
        return b"</html>" in lower or b"</body>" in lower

    body = reply.body
    marks_its_end = reply.header("Content-Length") or reply.header("Transfer-Encoding")
    is_suspect = b"<body" in body.lower() and (len(body) < len(saved) or not marks_its_end)
    return is_suspect and is_closed(saved) and not is_closed(body)
