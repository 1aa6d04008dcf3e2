"""What the four jobs share: every input row gets exactly one output row, in order."""

import asyncio
import gc
import logging
import sqlite3
import sys
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import AsyncExitStack
from itertools import batched
from pathlib import Path
from typing import Any, ClassVar, Self

from scrapy import Spider, signals
from scrapy.crawler import Crawler

from trapper.errors import RowFailure, TrapperError, UsageError
from trapper.fetch import robots
from trapper.fetch.fetcher import Fetcher, settings_from
from trapper.fetch.visit import Visit
from trapper.items import Item
from trapper.options.common import JobOptions
from trapper.options.store import StoreOptions
from trapper.run.caller import Caller
from trapper.run.dispatch import Dispatcher
from trapper.run.progress import progress_bar
from trapper.run.result import Result, leave_beside_log
from trapper.run.spool import Cells, Plan, Spool, Task
from trapper.run.tally import Tally
from trapper.tables.writer import open_writer, partial_name
from trapper.terminal import printable

logger = logging.getLogger(__name__)
INTERRUPTED = RowFailure("interrupted", "the run stopped before this row was done")


class JobSpider[OptionsT: JobOptions](Spider):
    """A job plans its rows, makes an item for each distinct task, and writes the rows.

    Items go through the job's pipelines, of which `RowsPipeline` is the last.
    """

    options_class: type[OptionsT]
    status_column: ClassVar[str] = "status"
    text_column: ClassVar[str] = ""  # what `-o FILE.txt` writes
    tasks_in_flight: ClassVar[int] = 1024
    tasks_per_host: ClassVar[int] = 16

    options: OptionsT
    fetcher: Fetcher
    columns: Sequence[str] = ()  # of the output; the first names the row
    tally: Tally
    is_opening_input = False  # which blocks the loop, for ever if it is a pipe that stays open

    def __init__(self, caller: Caller | None = None, **arguments: Any) -> None:
        # Scrapyd adds arguments of its own, such as _job.
        super().__init__(**{k: v for k, v in arguments.items() if k.startswith("_")})
        self.caller = caller
        self.scrapyd_job = str(arguments.get("_job", ""))
        self.error: TrapperError | None = None
        self.resources = AsyncExitStack()  # closed last, after the output is written
        self._spool: Spool | None = None  # set once every row is in it
        self._run: asyncio.Task[None] | None = None
        self._advance: Callable[[], None] = lambda: None
        self._robots: robots.Robots | None = None
        self._finished = False
        self.tally = Tally("input", self.status_column)
        try:
            given = {k: v for k, v in arguments.items() if not k.startswith("_")}
            self.options = self.options_class.parse(given)
        except UsageError as error:
            self.options, self.error = self.options_class(), error

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler, *args, **kwargs)
        crawler.settings.setdict(settings_from(spider.options), priority="cmdline")
        return spider

    # What a job fills in.

    async def prepare(self) -> Iterator[Plan]:
        """Check and open what the job needs, set `columns`, and return a plan for each row."""
        raise NotImplementedError

    def new_item(self, task: Task, visit: Visit) -> Item:
        raise NotImplementedError

    async def fetch(self, item: Any) -> None:
        """The spider's part of the work, before the pipelines."""

    async def conclude(self) -> None:
        """Runs after the rows are written, whether or not the run finished: see `error`."""

    def summary(self) -> list[str]:
        return [] if self.options.quiet else self.tally.lines()

    def failure_cells(self, failure: RowFailure) -> Cells:
        return {self.status_column: "failed", **failure.cells()}

    # The run.

    @property
    def exit_status(self) -> int:
        return self.error.exit_status if self.error else 3 * self.tally.failed

    @property
    def prints_alerts_only(self) -> bool:
        """For cron: with `--quiet`, a job that has a store to keep its rows does not print them."""
        return self.options.quiet and isinstance(self.options, StoreOptions)

    def result(self) -> Result:
        status = "stopped" if self.error else "done, with failures" if self.tally.failed else "done"
        counts, reasons = dict(self.tally.statuses), dict(self.tally.reasons)
        message = str(self.error or "")
        return Result(status, self.exit_status, counts, reasons, message, self.scrapyd_job)

    async def start(self) -> AsyncIterator[Any]:
        self._leave(Result(scrapyd_job=self.scrapyd_job))
        # Scrapy cancels this on a signal. `closed` then waits for the run to unwind.
        self._run = asyncio.create_task(self._guarded(self._work_through_rows))
        await self._run
        return
        yield

    async def _work_through_rows(self) -> None:
        if self.error:
            return
        self.fetcher = Fetcher(self.crawler, self.options)
        if self.settings.getbool("ROBOTSTXT_OBEY"):
            self._robots = robots.Robots(
                lambda url: Visit(self.fetcher).follow(url, peek=robots.MAX_SIZE),
                self.fetcher.hosts,
            )
        if not self.caller:
            gc.freeze()
            gc.set_threshold(20_000, 20, 100)
        spool = Spool()
        self.resources.callback(spool.close)
        plans = enumerate(await self.prepare(), 1)
        for batch in batched(plans, 2000, strict=False):
            spool.add(batch)
            for _, plan in batch:
                if plan.key is None:
                    await self.feed(plan.cells)
            await asyncio.sleep(0)  # lets a signal through
        tasks = spool.seal()
        self._spool = spool
        wanted = not (self.caller or self.options.quiet)
        with progress_bar(self.name, tasks, wanted=wanted) as self._advance:
            await Dispatcher(
                spool,
                self._work,
                in_flight=self.tasks_in_flight,
                narrowest=self.fetcher.connections,
                widest=self.tasks_per_host,
            ).run()
        self._finished = True

    async def _work(self, task: Task) -> None:
        visit = Visit(self.fetcher, self._robots)
        try:
            item = self.new_item(task, visit)
            await item.attempt(self.fetch)
            await self.crawler.engine.scraper.start_itemproc_async(item, response=None)
        finally:
            visit.close()
        if item.fatal:
            raise item.fatal
        if not item.reported:
            failure = RowFailure("pipeline_error", "a pipeline dropped this row or raised an error")
            await self.feed(await self.report(item, self.failure_cells(failure)))

    async def report(self, item: Item, result: Cells) -> Cells:
        """Record a task's result. Returns its first row, and feeds the others itself."""
        assert self._spool
        self._spool.finish(item.key, result)
        item.reported = True
        self._advance()
        rows = self._spool.rows_of(item.key)
        first = next(rows) | result
        for row in rows if self._has_feeds else ():
            await self.feed(row | result)
        return self._in_order(first)

    async def feed(self, row: Cells) -> None:
        """Give Scrapy's feeds a row that does not come out of the pipelines."""
        if self._has_feeds:
            await self.crawler.signals.send_catch_log_async(
                signals.item_scraped, item=self._in_order(row), response=None, spider=self
            )

    @property
    def _has_feeds(self) -> bool:
        return bool(self.settings["FEEDS"])

    def _in_order(self, row: Cells) -> Cells:
        return {column: row.get(column, "") for column in self.columns}

    # The end.

    async def closed(self, reason: str) -> None:
        if self._run:
            await asyncio.wait([self._run])
        if not self._finished and not self.error:
            self.error = TrapperError("stopped before the end; what was done is kept")
        if self._spool:
            await self._guarded(self._write_rows)
        await self._guarded(self.conclude)
        await self._guarded(self.resources.aclose)
        self._leave(self.result())
        # In place of CoreStats, whose signal handler costs a task for every item.
        self.crawler.stats.set_value("item_scraped_count", self.tally.statuses.total())
        self.crawler.stats.set_value("finish_reason", reason)
        self.crawler.stats.set_value("finish_reason_error", bool(self.exit_status))  # exits with 1
        if not self.caller:
            self._say(self.summary() if self._spool else [])

    async def _write_rows(self) -> None:
        assert self._spool
        rows = self._spool.rows(self.failure_cells(INTERRUPTED))
        output = self.options.output
        if output and self.error and Path(output).suffix:
            output = partial_name(output)
            self.error.add_note(f"The rows so far are in {output}")
        async with AsyncExitStack() as stack:
            write: Callable[[Sequence[object]], object] | None = None
            if output or not (self.caller or self._has_feeds or self.prints_alerts_only):
                writer = open_writer(output, self.columns, text_column=self.text_column)
                write = stack.enter_context(writer).write
            for row in rows:
                self.tally.count(row)
                if write:
                    write([row.get(column, "") for column in self.columns])
                if self.caller:
                    self.caller.receive(self._in_order(row))

    async def _guarded(self, step: Callable[[], Any]) -> None:
        """Keep the first error for the closing message, where Scrapy would log it and exit 0."""
        try:
            await step()
        except TrapperError as error:
            self.error = self.error or error
        except (OSError, sqlite3.OperationalError) as error:
            self.error = self.error or TrapperError(f"cannot go on: {error}")
        except Exception as error:
            logger.exception("The run failed")
            self.error = self.error or TrapperError(f"an internal error ended the run: {error!r}")

    def _say(self, lines: list[str]) -> None:
        if self.error:
            lines += [f"trapper: {self.error}", *getattr(self.error, "__notes__", ())]
        self.say("\n".join(lines))

    def say(self, text: str) -> None:
        text = printable(text)
        if text and self.settings["LOG_FILE"]:
            logger.warning("%s", text)
        if text:
            print(text, file=sys.stderr, flush=True)

    def _leave(self, result: Result) -> None:
        if self.scrapyd_job and self.settings["LOG_FILE"]:
            leave_beside_log(self.settings["LOG_FILE"], result)
