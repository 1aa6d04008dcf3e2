"""What `schedule` and `status` share: asking Scrapyd nodes, and showing their jobs."""

import json
import sys
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import asdict
from typing import NoReturn

from trapper.cli.telling import show, tell
from trapper.cluster import states
from trapper.cluster.nodes import Job, Node, jobs_on, with_nodes
from trapper.errors import TrapperError
from trapper.terminal import printable


def exit_after(
    errand: Callable[[list[Node]], Awaitable[int]], addresses: Iterable[str], project: str
) -> NoReturn:
    try:
        sys.exit(with_nodes(list(dict.fromkeys(addresses)), project, errand))
    except KeyboardInterrupt:
        raise TrapperError("stopped; the jobs that were scheduled go on") from None


async def look(nodes: list[Node], *, wait: bool = False, as_json: bool = False) -> int:
    found, silent = await jobs_on(nodes, lambda _: True)
    jobs = states.latest(found)
    if as_json:
        show(json.dumps({"jobs": [asdict(job) for job in jobs]}, indent=2))
    elif jobs or silent:
        await show_jobs(jobs, nodes, wait=wait)
    else:
        show("The nodes know of no jobs.")
    for why in silent.values():
        tell(f"trapper: {why}")
    return 1 if silent else states.exit_status(jobs) if wait else 0


async def show_jobs(jobs: list[Job], nodes: list[Node], *, wait: bool) -> None:
    """With `wait`, each again as it ends."""
    for job in jobs:
        _show(job)
    if wait:
        await states.follow(jobs, nodes, _show)
    for line in states.advice(jobs):
        tell(line)


def _show(job: Job) -> None:
    show(printable("\n".join(states.job_lines(job))))
