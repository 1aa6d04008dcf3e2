"""What every scenario uses: sizes, a scratch folder, checked runs and tables."""

import csv
import json
import os
import shlex
import sys
import sysconfig
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from benchmarks.process import Measured, measure
from tests.support.command import environment

QUICK = 0.001
ROWS = "rows.csv"
INTERFACES = ("command", "scrapy crawl", "library")
LOOPBACK = {"allow_private": True, "delay": 0}
# Real pages name images and scripts on real hosts.
PAGES_ONLY = LOOPBACK | {"no_images": True, "render": "never"}


class Unfinished(Exception):
    """A run did not do its work, so its time means nothing."""


def require(condition: object, otherwise: str) -> None:
    if not condition:
        raise Unfinished(otherwise)


def program(name: str) -> str:
    return os.path.join(sysconfig.get_path("scripts"), name)


@dataclass(frozen=True)
class Job:
    """One of the four spiders' jobs, spelt for any interface."""

    name: str
    inputs: Sequence[str]
    options: Mapping[str, object]

    def command(self, interface: str) -> list[str]:
        options = {**self.options, "output": ROWS}
        if interface == "library":
            script = str(Path(__file__).with_name("library.py"))
            return [sys.executable, "-P", script, self.name, json.dumps(options), *self.inputs]
        if interface == "scrapy crawl":
            options |= {"input": json.dumps(self.inputs)} if self.inputs else {}
            pairs = (f"-a{name}={'true' if v is True else v}" for name, v in options.items())
            return [program("scrapy"), "crawl", self.name, *pairs]
        flags = (
            f"--{name.replace('_', '-')}{'' if value is True else f'={value}'}"
            for name, value in options.items()
        )
        return [program("trapper"), self.name, *self.inputs, *flags]


@dataclass
class Bench:
    folder: Path
    scale: float = 1
    corpus: Path | None = None
    variables: dict[str, str] = field(default_factory=dict)

    @property
    def quick(self) -> bool:
        return self.scale <= QUICK

    def size(self, full: int, least: int = 2) -> int:
        return max(least, round(full * self.scale))

    def write(self, name: str, lines: Iterable[str]) -> str:
        with open(self.folder / name, "w", encoding="utf-8") as file:
            file.writelines(f"{line}\n" for line in lines)
        return name

    def serve_file(self, name: str, body: bytes) -> str:
        """Put a file where the server finds it, and return its path there."""
        (self.folder / "files").mkdir(exist_ok=True)
        (self.folder / "files" / name).write_bytes(body)
        return f"/files/{name}"

    def run(
        self, command: Sequence[str], statuses: Sequence[int] = (0,), *, log: bool = True
    ) -> Measured:
        if not self.quick:
            os.sync()  # or a run that syncs pays for what was written before it
        done = measure(command, self.folder, environment(**self.variables))
        shown = shlex.join([Path(command[0]).name, *command[1:]])[:140]
        require(
            done.status in statuses and "Traceback" not in done.output,
            f"`{shown}` ended with {done.status}:\n{done.output[-2000:]}",
        )
        if log and not self.quick:
            print(f"{done.seconds:8.2f} s  {shown}", file=sys.stderr)
        return done

    def trapper(self, *arguments: str) -> Measured:
        return self.run([program("trapper"), *arguments])

    def job(
        self, job: Job, rows: int, good: Sequence[str], interface: str = "command", failed: int = 0
    ) -> Measured:
        """Run a job that must give `rows` rows: all `good`, but for at most `failed` of them."""
        (self.folder / ROWS).unlink(missing_ok=True)
        done = self.run(job.command(interface), (0, 1, 3) if failed else (0,))
        require((self.folder / ROWS).exists(), f"{job.name} wrote no rows:\n{done.output[-2000:]}")
        found = Counter(row.get("outcome") or row["status"] for row in self.rows())
        require(
            found.total() == rows and sum(found[each] for each in good) >= rows - failed,
            f"{job.name} ({interface}) gave {dict(found)}, not {rows:,} {' or '.join(good)}:\n"
            + done.output[-2000:],
        )
        return done

    def rows(self, name: str = ROWS) -> Iterable[dict[str, str]]:
        csv.field_size_limit(2**31 - 1)
        with open(self.folder / name, encoding="utf-8-sig", newline="") as file:
            yield from csv.DictReader(file)


def median(runs: Iterable[Measured]) -> Measured:
    ordered = sorted(runs, key=lambda run: run.seconds)
    return ordered[len(ordered) // 2]


def duration(seconds: float) -> str:
    if seconds >= 0.1:
        return f"{seconds:,.{2 if seconds < 10 else 1}f} s"
    return f"{seconds * 1e3:.3g} ms" if seconds >= 1e-3 else f"{seconds * 1e6:.3g} µs"


def against(figure: float, limit: float | None, shown: str) -> str:
    """A figure for a table, in bold where it is over its target."""
    return f"**{shown}**" if limit is not None and figure > limit else shown


def print_header(introduction: str, *columns: str) -> None:
    print(f"\n{introduction}\n")
    print_row(*columns)
    print_row(*["---"] * len(columns))


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)
