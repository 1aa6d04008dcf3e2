"""`trapper merge`: join the outputs of shards."""

import click

from trapper.cli.telling import tell
from trapper.tables.merge import merge_outputs
from trapper.terminal import counted


@click.command("merge")
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@click.option(
    "-o",
    "--output",
    metavar="FILE",
    help="Where the rows go; the suffix picks the format. Default: CSV on standard output.",
)
def command(files: tuple[str, ...], output: str | None) -> None:
    """Join the outputs of the shards of a links or meta job, in the order of its input."""
    tell(f"Joined {counted(merge_outputs(files, output), 'row')}.")
