"""Save the images of new versions, and try again those that the current one still lacks."""

import asyncio
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from trapper.errors import RowFailure
from trapper.extract.kinds import image_suffix
from trapper.fetch.failures import status_failure
from trapper.fetch.memory import Memory, Share
from trapper.items import SourceItem
from trapper.pipelines.stage import Stage
from trapper.spiders.tracking import TrackingSpider
from trapper.store.layout import media_path
from trapper.store.records import Entry, SavedImage

AT_ONCE = 8  # for one page
REMEMBERED = 20_000  # image URLs, so that one which many pages show is fetched once a run
EAGER_TRIES = 10  # after these, a missing image is tried on every tenth check
ACCEPT = "image/webp,image/png,image/svg+xml,image/*;q=0.8,*/*;q=0.5"


class ImagesPipeline(Stage[TrackingSpider[Any], SourceItem]):
    def __init__(self, spider: TrackingSpider[Any]) -> None:
        super().__init__(spider)
        self._seen: dict[str, asyncio.Task[SavedImage]] = {}
        self._memory = Memory()  # not the pages': they wait for their images

    async def process(self, item: SourceItem) -> None:
        if self.spider.options.no_images:
            return
        for draft in item.drafts:
            wanted = (url for url in draft.reading.images if url not in draft.images)
            draft.images |= await self._save_all(item, wanted)
        tries = item.state.image_tries
        if not item.drafts and (tries < EAGER_TRIES or tries % EAGER_TRIES == 0):
            tried = await self._save_all(item, item.state.missing_images)
            if late := {url: image.filename for url, image in tried.items() if image.filename}:
                item.source = replace(item.source, late_images=item.source.late_images | late)
                item.source_changed = True

    async def _save_all(self, item: SourceItem, urls: Iterable[str]) -> dict[str, SavedImage]:
        images = {url: SavedImage(url, reason="too_many_images") for url in urls}
        waiting = list(images)[: self.spider.settings.getint("TRAPPER_MAX_IMAGES")][::-1]

        async def take_turns() -> None:
            while waiting:
                url = waiting.pop()
                if url not in self._seen:
                    if len(self._seen) >= REMEMBERED:
                        self._seen.clear()
                    self._seen[url] = asyncio.create_task(self._save(item, url))
                images[url] = await self._seen[url]

        if waiting:
            await asyncio.gather(*(take_turns() for _ in range(min(AT_ONCE, len(waiting)))))
        return images

    async def _save(self, item: SourceItem, url: str) -> SavedImage:
        share = Share(self._memory)
        try:
            return await self._fetch_and_commit(item, url, share)
        finally:
            share.resize(0)

    async def _fetch_and_commit(self, item: SourceItem, url: str, share: Share) -> SavedImage:
        assert item.reply
        limit = self.spider.settings.getint("TRAPPER_MAX_IMAGE_SIZE")
        # Only the origin, as a browser sends it: many image hosts refuse a request without it.
        headers = {"Accept": ACCEPT, "Referer": "/".join(item.reply.url.split("/")[:3]) + "/"}
        try:
            reply = await item.visit.follow(
                url, headers=headers, download_maxsize=limit, share=share
            )
            if not reply.is_whole_page:
                raise status_failure(reply.status)
        except RowFailure as failure:
            return SavedImage(url, reason=failure.reason)
        if not (suffix := image_suffix(reply.body)):
            return SavedImage(url, reason="not_an_image")
        path = media_path(reply.body, suffix)
        source = item.source if item.source_changed else None
        await self.spider.committer.commit(Entry(item.source.url, source, media={path: reply.body}))
        return SavedImage(url, path, content_type=reply.content_type)
