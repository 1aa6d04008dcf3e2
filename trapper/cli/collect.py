import sys
from collections import Counter

import click

from trapper.cli.store_options import store_options
from trapper.cli.telling import SOME_FAILED, tally, tell
from trapper.reports.collect import DEFAULT_FOLDER, Choices, collect
from trapper.store.store import Store
from trapper.tables.reader import read_inputs


@click.command("collect")
@click.argument("inputs", nargs=-1, metavar="[INPUT]...")
@click.option(
    "-o", "--output", default=DEFAULT_FOLDER, metavar="DIR", help=f"Default: ./{DEFAULT_FOLDER}."
)
@click.option(
    "--collection",
    default="",
    metavar="NAME",
    help="Only this collection. With INPUT: the collection of rows that name none.",
)
@click.option("--snippet", is_flag=True, help="Also the passage as HTML, with its images.")
@click.option("--raw", is_flag=True, help="Also the file as it was served.")
@click.option("--overwrite", is_flag=True, help="Replace delivered files that have been edited.")
@click.option("--column", default="", metavar="NAME", help="The column that holds the URLs.")
@store_options
def command(
    inputs: tuple[str, ...],
    output: str,
    collection: str,
    column: str,
    store: str,
    catalog: str,
    **choices: bool,
) -> None:
    """Copy the current clean texts into a folder for each collection, with a manifest.

    INPUT is a URL, or a table with the columns source_urls and collection. Without it, every
    source goes to the collections that it was archived under.
    """
    with Store.open(store, catalog) as opened:
        table = read_inputs(inputs, column=column) if inputs else None
        rows = collect(opened, table, output, Choices(**choices), collection)
    for row in rows:
        if row.detail:
            tell(row.detail)
    counts = Counter(row.outcome for row in rows)
    tell(f"{output}: {tally(counts) or 'nothing to collect'}.")
    if counts["failed"]:
        sys.exit(SOME_FAILED)
