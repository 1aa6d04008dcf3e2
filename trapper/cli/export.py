import os
import sys

import click

from trapper.cli.store_options import store_options
from trapper.cli.telling import SOME_FAILED, tell
from trapper.errors import UsageError
from trapper.reports.export import export
from trapper.store.store import Store
from trapper.terminal import counted


@click.command("export")
@click.option("--all", "every", is_flag=True, help="Every version.")
@click.option("--current", is_flag=True, help="The current version of each URL.")
@click.option("-e", "which", type=click.Choice(["all", "current"]), help="The same choice.")
@click.option("--collection", default="", metavar="NAME", help="Only this collection.")
@click.option(
    "-o",
    "--output",
    default="",
    metavar="FILE",
    help="A .csv, .xlsx, .jsonl or .warc.gz file. Default: CSV on standard output.",
)
@store_options
def command(
    every: bool, current: bool, which: str, collection: str, output: str, store: str, catalog: str
) -> None:
    """Write a row for each version, or a WARC of the pages, PDFs and images.

    Without --current, every version is written.
    """
    current = current or which == "current"
    if current and (every or which == "all"):
        raise UsageError("export either all versions or the current ones, not both")
    with Store.open(store, catalog) as opened:
        done = export(
            opened, os.path.expanduser(output), current_only=current, collection=collection
        )
    for path in done.damage:
        tell(f"Left out, because it is missing or damaged: {path}")
    tell(f"Exported {counted(done.versions, 'version')}.")
    if done.damage:
        sys.exit(SOME_FAILED)
