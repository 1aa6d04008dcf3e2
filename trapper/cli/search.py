import os

import click

from trapper.cli.store_options import store_options
from trapper.cli.telling import show, tell
from trapper.reports.found import COLUMNS, hit_row, hit_text, search
from trapper.store.store import Store
from trapper.tables.writer import check_output, open_writer
from trapper.terminal import counted
from trapper.tracking.places import keep_out_of

SHOWN = 20


def stress(text: str) -> str:
    """click drops the colour unless it is writing to a terminal."""
    return text if os.environ.get("NO_COLOR") else click.style(text, fg="red", bold=True)


@click.command("search")
@click.argument("words", nargs=-1, required=True)
@click.option("--all", "all_versions", is_flag=True, help="Search earlier versions too.")
@click.option("--collection", default="", metavar="NAME", help="Only this collection.")
@click.option(
    "--limit",
    type=click.IntRange(0),
    metavar="N",
    help=f"At most this many results; 0 for all. Default: {SHOWN}, or all with -o.",
)
@click.option("-o", "--output", default="", metavar="FILE", help="Write the results as a table.")
@store_options
def command(
    words: tuple[str, ...],
    all_versions: bool,
    collection: str,
    limit: int | None,
    output: str,
    store: str,
    catalog: str,
) -> None:
    """Find the texts that have all these words, newest first.

    Case, accents and punctuation do not matter. For a phrase, use quotation marks that reach
    trapper: '"five working days"'.
    """
    output = os.path.expanduser(output)
    check_output(output, [])
    if limit is None:
        limit = 0 if output else SHOWN
    with Store.open(store, catalog) as opened:
        keep_out_of(opened, output)
        found = search(
            opened,
            " ".join(words),
            all_versions=all_versions,
            collection=collection,
            limit=limit and limit + 1,
        )
    hits = found[: limit or None]
    if output:
        with open_writer(output, COLUMNS) as writer:
            writer.write_all(list(hit_row(hit).values()) for hit in hits)
    else:
        for hit in hits:
            show(hit_text(hit, stress))
    more = " There are more: --limit 0 gives them all." if len(found) > len(hits) else ""
    tell(f"{counted(len(hits), 'result')}.{more}")
