import shlex
from typing import TYPE_CHECKING, Any

import click

from trapper.cli.declared import declared, given
from trapper.cli.telling import tell
from trapper.cluster.shards import JOBS, ShardedJob
from trapper.errors import UsageError

if TYPE_CHECKING:
    from trapper.cluster.nodes import Node

SHARD = click.IntRange(1, 9999)


@click.command("schedule", context_settings={"ignore_unknown_options": True})
@click.option(
    "--node", "addresses", multiple=True, required=True, metavar="URL", help="A Scrapyd. Repeat it."
)
@click.option("--shards", type=SHARD, metavar="N", help="How many parts. Default: one a node.")
@click.option(
    "--only", type=SHARD, multiple=True, metavar="I", help="Schedule just this shard again."
)
@click.option("--wait", is_flag=True, help="Stay until the jobs end, and exit as they did.")
@click.option("--project", default="trapper", metavar="NAME", help="Default: trapper.")
@click.argument("words", nargs=-1, type=click.UNPROCESSED, metavar="[JOB [ITS ARGUMENTS]...]")
def command(
    addresses: tuple[str, ...],
    shards: int | None,
    only: tuple[int, ...],
    wait: bool,
    project: str,
    words: tuple[str, ...],
) -> None:
    """Run a job's shards on Scrapyd nodes. Without a JOB, show how the nodes' jobs stand.

    JOB is links, meta, archive or update, with the arguments that it takes as a command. Its
    paths are paths on the nodes. SCRAPYD_USERNAME and SCRAPYD_PASSWORD are sent to every node.
    """
    if not words and (shards or only):
        raise UsageError(f"--shards and --only need a job: {', '.join(JOBS)}.")
    if only and max(only) > (shards or 0):
        raise UsageError("--only I needs --shards N as it was the first time, with I from 1 to N.")
    job = _job(words, shards or len(set(addresses))) if words else None
    from trapper.cli.nodes import exit_after, look

    async def errand(nodes: list[Node]) -> int:
        return await (_run(job, nodes, only, wait) if job else look(nodes, wait=wait))

    exit_after(errand, addresses, project)


def _job(words: tuple[str, ...], shards: int) -> ShardedJob:
    spider, *rest = words
    if spider not in JOBS:
        raise UsageError(f"The job comes before its arguments, and is one of {', '.join(JOBS)}.")

    @click.command(add_help_option=False)
    @declared(JOBS[spider])
    def parser(**_: Any) -> None: ...

    return ShardedJob(spider, given(parser.make_context(f"trapper {spider}", rest).params), shards)


async def _run(job: ShardedJob, nodes: list[Node], only: tuple[int, ...], wait: bool) -> int:
    from trapper.cli.nodes import show_jobs
    from trapper.cluster import states

    jobs = await states.start(job, nodes, only)
    await show_jobs(jobs, nodes, wait=wait)
    if job.output:
        parts = [job.output_of(shard) for shard in range(1, job.shards + 1)]
        merge = shlex.join(["trapper", "merge", *parts, "-o", job.output])
        tell(f"Each shard writes its rows on its node. To join them: {merge}")
    return states.exit_status(jobs)
