"""The files under runs/: a folder a run, with its summary and its checks."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from trapper.store import clock, codec
from trapper.store.errors import DamagedFile
from trapper.store.files import Files
from trapper.store.identity import Shard
from trapper.store.layout import RUNS, slug
from trapper.store.records import Check, Run

RUNNING = "running"
CUT_SHORT = "cut short"
UNKNOWN = "unknown"  # the summary is damaged

_TIME = "%Y%m%d-%H%M%S-%f"
_ID = re.compile(r"\d{8}-\d{6}-\d{6}-[a-z0-9-]*")
_LOG = re.compile(r"checks-(\d{10})\.jsonl")
_FULL_LOG = 64_000  # bytes; S3 cannot append, so a log is rewritten until it is this long


@dataclass(slots=True)
class Pending:
    """The group of files that a run last set out to write: all that a kill can leave unindexed.

    Its file is there from the start of a run until the index has all of that run.
    """

    folders: list[str]
    checks: list[Check]  # those that announce a version
    logged: int  # how many checks the run had logged before


def summary_path(run_id: str) -> str:
    return f"{RUNS}/{run_id}/run.json"


def pending_path(run_id: str) -> str:
    return f"{RUNS}/{run_id}/pending.json"


def is_run_file(path: str) -> bool:
    _, run_id, name = [*path.split("/", 2), "", ""][:3]
    return bool(
        _ID.fullmatch(run_id) and (name in ("run.json", "pending.json") or _LOG.fullmatch(name))
    )


def run_ids(files: Files) -> list[str]:
    """Oldest first."""
    return [
        name[:-1] for name in files.children(RUNS) if name[-1] == "/" and _ID.fullmatch(name[:-1])
    ]


def new_run(job: str, shard: Shard | None, newest_id: str) -> Run:
    """Ids rise even when a clock goes back, because checks are replayed in their order."""
    started = moment = datetime.now(UTC)
    if newest_id[:22] >= f"{moment:{_TIME}}":
        moment = datetime.strptime(newest_id[:22], _TIME) + timedelta(microseconds=1)
    return Run(f"{moment:{_TIME}}-{slug(job)}", job, shard, clock.stamp(started))


def read_run(files: Files, run_id: str) -> Run:
    try:
        return codec.load(Run, files.require(summary_path(run_id)))
    except ValueError, DamagedFile:
        return Run(run_id, run_id[23:], None, started="", status=UNKNOWN)


def write_run(files: Files, run: Run) -> None:
    files.put({summary_path(run.id): codec.dump_file(run)})


def begin(files: Files, run: Run) -> None:
    nothing = codec.dump(Pending([], [], 0))
    files.put({summary_path(run.id): codec.dump_file(run)}, {pending_path(run.id): nothing})


def is_settled(files: Files, run: Run) -> bool:
    return run.status != RUNNING and files.size(pending_path(run.id)) is None


def read_pending(files: Files, run_id: str) -> Pending:
    try:
        return codec.load(Pending, files.require(pending_path(run_id)))
    except ValueError, DamagedFile:
        return Pending([], [], 0)


def log_path(run_id: str, first: int) -> str:
    return f"{RUNS}/{run_id}/checks-{first:010}.jsonl"


def first_number(log: str) -> int:
    return int(log[-16:-6])


def log_paths(files: Files, run_id: str) -> list[str]:
    folder = f"{RUNS}/{run_id}"
    return [f"{folder}/{name}" for name in files.children(folder) if _LOG.fullmatch(name)]


def read_checks(files: Files, run_id: str) -> Iterator[tuple[int, Check]]:
    """A run's checks with their numbers, passing over damaged lines, which `verify` reports."""
    for path in log_paths(files, run_id):
        with suppress(DamagedFile):
            for number, line in enumerate(files.require(path).splitlines(), first_number(path)):
                try:
                    check = codec.load(Check, line)
                except ValueError:
                    continue
                yield number, check


class CheckLog:
    """Lays out a run's checks in files named for the number of their first line."""

    def __init__(self, run_id: str, count: int = 0) -> None:
        self.count = count
        self._run_id = run_id
        self._path = ""
        self._content = b""

    def extend(self, checks: list[Check]) -> dict[str, bytes]:
        """The file to put so that the log holds these too."""
        if not checks:
            return {}
        if not self._path or len(self._content) >= _FULL_LOG:
            self._path = log_path(self._run_id, self.count)
            self._content = b""
        self._content += b"\n".join(map(codec.dump, checks)) + b"\n"
        self.count += len(checks)
        return {self._path: self._content}
