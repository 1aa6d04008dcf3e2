"""Run a spider as a command."""

import gc
import os
import signal
import sys
from collections.abc import Mapping
from typing import NoReturn

from trapper.cli.declared import given
from trapper.errors import UsageError
from trapper.options.common import JobOptions
from trapper.tables import scratch


def run_job(
    spider: str, options: type[JobOptions], arguments: Mapping[str, object], *worker_modules: str
) -> NoReturn:
    """`spider` is a dotted name: Scrapy is imported only once the options have been checked."""
    typed = given(arguments)
    overrides = options.parse(typed).set or {}
    gc.disable()  # nothing that an import makes is garbage
    _start_worker(worker_modules)
    from scrapy.utils.log import configure_logging
    from scrapy.utils.misc import load_object

    from trapper.api.crawl import crawl, project_settings

    spider_class = load_object(spider)
    _start_worker(worker_modules)  # the first has loaded by now, and the input is yet to be read
    gc.freeze()
    gc.enable()
    settings = project_settings()
    settings.setdict(dict(overrides), priority="cmdline")
    try:
        configure_logging(settings)
        status = crawl(spider_class, typed, settings).exit_status
    except ValueError as error:  # from Scrapy's start: a running job keeps its errors
        raise UsageError(f"a setting has a bad value: {error}") from None
    except KeyboardInterrupt:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, signal.SIG_IGN)
        # The crawl's thread may still be in a read, and Python would abort on its way out.
        scratch.remove_all()
        sys.stderr.flush()
        os._exit(1)
    sys.exit(status)


def _start_worker(modules: tuple[str, ...]) -> None:
    if modules:
        from trapper.workers.pool import start_early

        start_early(*modules)
