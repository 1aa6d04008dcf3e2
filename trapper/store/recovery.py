"""Who is writing, and what to do about a run that was cut short.

A run holds a lock named for it. Runs start, and dead ones are settled, one at a time: behind the
gate.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from trapper.store import layout, runs
from trapper.store.catalog import Catalog
from trapper.store.database import Locks
from trapper.store.errors import StoreBusy
from trapper.store.files import Files
from trapper.store.records import Run

_LONGEST_WAIT = 600  # seconds


@contextmanager
def gate(locks: Locks, wait: float = _LONGEST_WAIT) -> Iterator[None]:
    lock = locks.take("gate", wait)
    if lock is None:
        raise StoreBusy("Another process is repairing or tidying the store. Try again later.")
    try:
        yield
    finally:
        lock.release()


def settle_dead_runs(files: Files, catalog: Catalog, locks: Locks) -> list[Run]:
    """Behind the gate, settle each run whose process has gone. Returns those that are alive."""
    alive = []
    for run_id in catalog.open_runs():
        if locks.is_held(run_id):
            alive.append(runs.read_run(files, run_id))
        elif run_id in catalog.open_runs():  # it may have ended since the list was made
            _settle(files, catalog, run_id)
            locks.forget(run_id)
    if not alive:
        files.tidy()
    return alive


def _settle(files: Files, catalog: Catalog, run_id: str) -> None:
    if not files.children(f"{layout.RUNS}/{run_id}"):
        catalog.forget_run(run_id)
        return
    run = runs.read_run(files, run_id)
    if runs.is_settled(files, run):  # by another index: this one stopped following it
        catalog.rebuild()
        return
    pending = runs.read_pending(files, run_id)
    _log_unannounced_versions(files, run_id, pending)
    catalog.catch_up(run_id, set(pending.folders))
    if run.status == runs.RUNNING:
        counts: Counter[str] = Counter()
        for _, check in runs.read_checks(files, run_id):
            counts[check.outcome] += 1
            run.ended = max(run.ended, check.at)
        run.status, run.summary = runs.CUT_SHORT, {"counts": dict(counts)}
        runs.write_run(files, run)
    catalog.note_run(run, settled=True)
    files.delete(runs.pending_path(run_id))


def _log_unannounced_versions(files: Files, run_id: str, pending: runs.Pending) -> None:
    """A version that landed without its check would be a change that nobody is ever told of."""
    if any(number >= pending.logged for number, _ in runs.read_checks(files, run_id)):
        return
    landed = [
        check
        for check in pending.checks
        if files.size(layout.record_path(layout.source_folder(check.url), check.version or 0))
    ]
    files.put(runs.CheckLog(run_id, pending.logged).extend(landed))
