"""Run a spider to its end, any number of times, whether or not an event loop is running."""

import asyncio
import threading
from collections.abc import Mapping
from concurrent.futures import Future, wait
from contextlib import suppress
from typing import Any, cast

from scrapy.crawler import Crawler
from scrapy.settings import Settings
from scrapy.utils.misc import load_object
from scrapy.utils.reactor import is_reactor_installed

from trapper.errors import TrapperError
from trapper.run.caller import Caller
from trapper.run.spool import Cells
from trapper.spiders.base import JobSpider
from trapper.tables.reader import Table


def project_settings() -> Settings:
    settings = Settings()
    settings.setmodule("trapper.settings", priority="project")
    return settings


def crawl[SpiderT: JobSpider[Any]](
    spider: type[SpiderT], arguments: Mapping[str, object], settings: Settings | None = None
) -> SpiderT:
    """The crawl has a thread and a loop of its own, and touches no signal handler.

    On KeyboardInterrupt it is stopped in good order before the exception goes on.
    """
    if is_reactor_installed():
        raise TrapperError(
            "trapper cannot fetch in a process that has installed a Twisted reactor, as importing"
            " twisted.internet.reactor or running another Scrapy crawl does. Call it from a process"
            " of its own, or run the trapper command."
        )
    crawler = Crawler(spider, settings or project_settings())
    loop_class = crawler.settings["ASYNCIO_EVENT_LOOP"]
    loop = load_object(loop_class)() if loop_class else asyncio.new_event_loop()
    ended: Future[None] = Future()

    def run() -> None:
        try:
            with asyncio.Runner(loop_factory=lambda: loop) as runner:
                runner.run(crawler.crawl_async(**arguments))
        except BaseException as error:
            ended.set_exception(error)
        else:
            ended.set_result(None)

    async def stop() -> None:
        while not crawler.spider:
            await asyncio.sleep(0.01)
        await crawler.stop_async()

    threading.Thread(target=run, name="trapper", daemon=True).start()
    try:
        ended.result()
    except KeyboardInterrupt:
        with suppress(RuntimeError):  # the loop has just closed
            asyncio.run_coroutine_threadsafe(stop(), loop)
        while not (ended.done() or getattr(crawler.spider, "is_opening_input", False)):
            wait([ended], timeout=0.05)
        raise
    return cast(SpiderT, crawler.spider)


def rows_from(
    spider: type[JobSpider[Any]], options: Mapping[str, object], table: Table | None = None
) -> list[Cells]:
    """Run a job for a library call. Rows that failed are returned; a failed run raises."""
    rows: list[Cells] = []
    if error := crawl(spider, {**options, "caller": Caller(rows.append, table)}).error:
        raise error
    return rows
