"""Items: one distinct piece of work each, on its way through the pipelines."""

import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Self

from itemadapter import ItemAdapter

from trapper.errors import RowFailure, TrapperError
from trapper.extract.body import Body, rendered_body
from trapper.extract.reading import Reading
from trapper.fetch.reply import Reply
from trapper.fetch.visit import Visit
from trapper.run.spool import Cells
from trapper.store.records import Check, Source, SourceState
from trapper.tracking.versions import Draft

logger = logging.getLogger(__name__)
CHECK_COLUMNS = ("url", "outcome", "reason", "version", "detail", "capture")


@dataclass(kw_only=True)
class Item:
    key: str = field(repr=False)
    visit: Visit = field(repr=False)
    failure: RowFailure | None = None  # later stages pass a failed item on untouched
    fatal: TrapperError | None = None  # ends the whole run
    reported: bool = False

    def cells(self) -> Cells:
        """The result, for every row that has this key."""
        raise NotImplementedError

    async def attempt(self, stage: Callable[[Self], Awaitable[None]]) -> None:
        """Run one stage. Whatever goes wrong stays on the item, so that no row is lost."""
        try:
            await stage(self)
        except RowFailure as failure:
            self.failure = failure.with_traceback(None)
        except TrapperError as error:
            self.fatal = error
        except Exception as error:
            logger.exception("An internal error failed one row")
            self.failure = RowFailure("internal_error", repr(error))


@dataclass(kw_only=True)
class PageItem(Item):
    url: str = field(repr=False)  # it may hold credentials, and Scrapy logs items
    reply: Reply | None = field(default=None, repr=False)
    rendered: bytes | None = field(default=None, repr=False)  # the browser's DOM, in UTF-8

    def body(self) -> Body:
        """What there is to read: the browser's DOM if there is one, or else what was served."""
        assert self.reply
        asked = self.reply.hops[0].url if self.reply.hops else self.reply.url
        if self.rendered is not None:
            return rendered_body(self.rendered, asked, self.reply.url)
        return Body(self.reply.body, self.reply.content_type, asked, self.reply.url)


@dataclass(kw_only=True)
class MetaItem(PageItem):
    is_file: bool = False
    fields: dict[str, str] = field(default_factory=dict)

    def cells(self) -> Cells:
        if self.failure:
            return {"status": "failed", **self.failure.cells()}
        return {**self.fields, "status": "ok"}


@dataclass(kw_only=True)
class SourceItem(PageItem):
    """One check of a tracked source."""

    source: Source
    state: SourceState  # as the store had it before this check
    check: Check
    render: str  # "auto", "always" or "never"
    source_changed: bool = False
    reading: Reading | None = field(default=None, repr=False)  # None when nothing was read
    drafts: list[Draft] = field(default_factory=list, repr=False)  # the versions to save
    edited_outside: bool = False
    unrecorded: bool = False  # the row is at fault, not the source, so the store hears nothing

    def cells(self) -> Cells:
        check = ItemAdapter(self.check)
        cells = {column: check[column] for column in CHECK_COLUMNS}
        if self.failure and self.check.outcome != "gone":
            cells |= {"outcome": "failed", **self.failure.cells()}
        return cells
