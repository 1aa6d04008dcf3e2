import os
import sys
from collections import Counter

import click

from trapper.cli.store_options import store_options
from trapper.cli.telling import SOME_FAILED, tally, tell
from trapper.errors import UsageError
from trapper.tables.writer import check_output, open_writer
from trapper.terminal import counted
from trapper.tracking.places import is_within
from trapper.tracking.takeover import Imported, take_over


@click.command("import")
@click.argument("folder", metavar="DIR")
@click.option("--collection", default="", metavar="NAME", help="Add every URL to this collection.")
@click.option(
    "--timezone",
    default="",
    metavar="ZONE",
    help="Where the scripts ran, such as America/Chicago. Default: this machine's zone.",
)
@click.option("-o", "--output", default="", metavar="FILE", help="Write a row for each record.")
@store_options
def command(
    folder: str, collection: str, timezone: str, output: str, store: str, catalog: str
) -> None:
    """Take over a Trapper Keeper archive, with its history and dates.

    DIR is the folder that holds url_data/. It is left untouched, and importing it again adds only
    what is new.
    """
    folder, output = os.path.expanduser(folder), os.path.expanduser(output)
    check_output(output, [])
    if output not in ("", "-") and (is_within(output, folder) or is_within(output, store)):
        raise UsageError(f"{output}: this is inside the folder or the store; write it elsewhere")
    rows = take_over(folder, store, catalog, collection=collection, timezone=timezone)
    if output:
        with open_writer(output, Imported._fields) as writer:
            writer.write_all(rows)
    problems = [row for row in rows if row.reason]
    for row in problems:
        tell(f"{row.record}: {row.detail}")
    counts = Counter(row.outcome.replace("_", " ") for row in rows)
    urls = counted(len({row.url for row in rows if row.url}), "URL")
    tell(f"{counted(len(rows), 'record')} of {urls}: {tally(counts)}.")
    if problems:
        sys.exit(SOME_FAILED)
