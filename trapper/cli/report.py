"""`trapper report`: a static site for browsing the store."""

import os
import sys

import click

from trapper.cli.store_options import store_options
from trapper.cli.telling import SOME_FAILED, not_replaced, tell
from trapper.reports.site.build import DEFAULT_FOLDER, write_site
from trapper.store.store import Store
from trapper.terminal import counted


@click.command("report")
@click.option("-o", "--output", metavar="DIR", help=f"For the site. Default: ./{DEFAULT_FOLDER}.")
@click.option(
    "--base-url",
    default="",
    metavar="URL",
    help="Where you will publish the site, so that the feed's links are complete.",
)
@store_options
def command(output: str | None, base_url: str, store: str, catalog: str) -> None:
    """Write a site that opens from disk: every source, its versions, and what changed."""
    folder = os.path.expanduser(output or DEFAULT_FOLDER)
    with Store.open(store, catalog) as opened:
        site = write_site(opened, folder, base_url=base_url)
    problems = not_replaced(site.left_alone) + site.damage
    totals = {"source": site.sources, "version": site.versions, "change": site.changes}
    tally = ", ".join(counted(number, noun) for noun, number in totals.items())
    for line in (*problems, f"{tally}. Open {site.index}"):
        tell(line)
    if problems:
        sys.exit(SOME_FAILED)
