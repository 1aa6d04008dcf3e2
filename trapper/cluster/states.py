"""Start a job's shards, follow them, and say how they stand."""

import asyncio
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from time import monotonic

from trapper.cluster.nodes import ACTIVE, Job, Node, NodeError, jobs_on
from trapper.cluster.shards import JobId, ShardedJob
from trapper.run.result import Result

LOST = "lost"
_POLL = 1.0  # seconds
_PATIENCE = 30.0  # with a node that has stopped answering


async def start(job: ShardedJob, nodes: Sequence[Node], only: Sequence[int]) -> list[Job]:
    """Deal the shards out in turn. Every node is tried first, so that a dead one starts none."""
    shards = sorted(set(only)) or range(1, job.shards + 1)
    places = {shard: nodes[(shard - 1) % len(nodes)] for shard in shards}
    for node in dict.fromkeys(places.values()):
        try:
            await node.require(job.spider)
        except NodeError as error:
            raise NodeError(f"{error}. Nothing was scheduled.") from None
    started = []
    for shard, node in places.items():
        job_id = job.job_id(shard, again=bool(only))
        try:
            started.append(await node.schedule(job.spider, job_id, job.fields(shard)))
        except NodeError as error:
            started.append(Job(job_id, job.spider, node.name, Result(LOST, message=str(error))))
    return started


async def follow(jobs: list[Job], nodes: Sequence[Node], ended: Callable[[Job], None]) -> None:
    """Bring `jobs` up to date until none is pending or running."""
    heard = {node.name: monotonic() for node in nodes}
    unlisted: set[str] = set()
    while active := {job.id: job for job in jobs if job.result.status in ACTIVE}:
        await asyncio.sleep(_POLL)
        busy = {job.node for job in active.values()}
        found, silent = await jobs_on([n for n in nodes if n.name in busy], active.__contains__)
        heard |= dict.fromkeys(busy - silent.keys(), monotonic())
        results = {job.id: job.result for job in found}
        for job in active.values():
            if job.id in results:
                job.result = results[job.id]
            elif job.node in silent:
                if monotonic() - heard[job.node] > _PATIENCE:
                    job.result = Result(LOST, message=silent[job.node])
            elif job.id in unlisted:
                job.result = Result(LOST, message="its node has forgotten it, as after a restart")
            else:
                unlisted.add(job.id)  # between queue and process, a job is in neither list
            if job.result.status not in ACTIVE:
                ended(job)


def latest(jobs: Iterable[Job]) -> list[Job]:
    """Jobs scheduled by hand, then each command's last round: the last try at each shard."""
    shown: list[Job] = []
    tries: dict[str, list[tuple[JobId, Job]]] = {}
    for job in sorted(jobs, key=lambda job: job.id):
        if name := JobId.parse(job.id):
            tries.setdefault(name.command, []).append((name, job))
        else:
            shown.append(job)
    shown.sort(key=lambda job: job.started or "~")
    for group in sorted(tries.values(), key=lambda group: group[-1][0].time):
        since = max((name.time for name, _ in group if not name.again), default="")
        last = {name.shard: job for name, job in group if name.time >= since}
        name, newest = group[-1]
        shown += [j for n, j in group if j.result.status in ACTIVE and j is not last.get(n.shard)]
        for shard in range(1, name.shards + 1):
            missing = Result(LOST, message="none of the nodes that answered knows it")
            stand_in = str(name._replace(shard=shard))
            shown.append(last.get(shard) or replace(newest, id=stand_in, node="", result=missing))
    return shown


def exit_status(jobs: Iterable[Job]) -> int:
    statuses = {0 if job.result.status in ACTIVE else job.result.exit_status for job in jobs}
    return 1 if statuses - {0, 3} else 3 if 3 in statuses else 0


def job_lines(job: Job) -> Iterator[str]:
    name, result = JobId.parse(job.id), job.result
    what = f"{job.spider} {name.shard}/{name.shards}" if name else job.spider
    counts = ", ".join(f"{count:,} {status}" for status, count in result.counts.items())
    state = f"{result.status}: {counts}" if counts else result.status
    yield f"{what:13} {state}" + (f"  ({job.node}, job {job.id})" if job.node else "")
    reasons = ", ".join(f"{count:,} {reason}" for reason, count in result.reasons.items())
    for note in (result.message, reasons and f"failed: {reasons}"):
        if note:
            yield f"{'':14}{' '.join(note.split())}"


def advice(jobs: Iterable[Job]) -> Iterator[str]:
    """How to run the shards that did not finish."""
    unfinished: dict[tuple[str, str, int], list[int]] = {}
    for job in jobs:
        if (name := JobId.parse(job.id)) and exit_status([job]) == 1:
            unfinished.setdefault((job.spider, name.command, name.shards), []).append(name.shard)
    for (spider, _, count), shards in unfinished.items():
        only = " ".join(f"--only {shard}" for shard in shards)
        yield f"To finish, schedule the same {spider} job with: --shards {count} {only}"
