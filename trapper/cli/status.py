import json

import click

from trapper.cli.store_options import store_options
from trapper.cli.telling import show
from trapper.reports.status import status, status_lines
from trapper.store.store import Store
from trapper.terminal import printable


@click.command("status")
@click.option(
    "--runs", type=click.IntRange(1), default=10, metavar="N", help="How many. Default: 10."
)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@store_options
def command(runs: int, as_json: bool, store: str, catalog: str) -> None:
    """Show how recent runs ended, and what the store holds."""
    with Store.open(store, catalog) as opened:
        facts = status(opened, runs)
    show(json.dumps(facts, indent=2) if as_json else printable("\n".join(status_lines(facts))))
