"""Scrapyd calls every job that ends "finished", so a job leaves its own word on how it went."""

import logging
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from trapper.store import clock, codec, recovery, runs
from trapper.store.identity import Shard
from trapper.store.store import Store
from trapper.tables.atomic import replacing

logger = logging.getLogger(__name__)
SUFFIX = ".json"  # in place of the log's


@dataclass(slots=True)
class Result:
    status: str = runs.RUNNING  # then "done", "done, with failures" or "stopped"
    exit_status: int | None = None
    counts: dict[str, int] = field(default_factory=dict)
    reasons: dict[str, int] = field(default_factory=dict)
    message: str = ""
    scrapyd_job: str = ""

    def summary(self) -> dict[str, Any]:
        """For the store's record of the run, which has a status of its own."""
        return {name: value for name, value in asdict(self).items() if name != "status"}


def leave_beside_log(log: str, result: Result) -> None:
    """There Scrapyd serves it, and removes it with the old logs."""
    try:
        with replacing(Path(log).with_suffix(SUFFIX)) as file:
            file.write(codec.dump_file(result))
    except OSError as error:
        logger.warning("The job's result could not be written beside its log: %s", error)


def leave_in_store(store: Store, job: str, shard: Shard | None, result: Result) -> None:
    """Record a run that never got to write, even while another run has its shard."""
    catalog = store.catalog
    store.refuse_unfinished_copy()
    with recovery.gate(store.write_locks(), wait=60):
        run = runs.new_run(job, shard, catalog.newest_run())
        run.status, run.summary, run.ended = result.status, result.summary(), clock.now()
        catalog.note_run(run, settled=False)
        runs.write_run(store.files, run)
        catalog.note_run(run, settled=True)
