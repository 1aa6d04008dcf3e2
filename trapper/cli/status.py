import json
from functools import partial

import click

from trapper.cli.store_options import store_options
from trapper.cli.telling import show
from trapper.errors import UsageError
from trapper.reports.status import status, status_lines
from trapper.store.store import Store
from trapper.terminal import printable


@click.command("status")
@click.option(
    "--runs", type=click.IntRange(1), default=10, metavar="N", help="How many. Default: 10."
)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@click.option(
    "--node", "addresses", multiple=True, metavar="URL", help="Ask this Scrapyd. Repeat it."
)
@click.option("--project", default="trapper", metavar="NAME", help="On a node. Default: trapper.")
@store_options
def command(
    runs: int, as_json: bool, addresses: tuple[str, ...], project: str, store: str, catalog: str
) -> None:
    """Show how recent runs ended, and what the store holds.

    With --node, show the jobs of Scrapyd nodes instead, links and meta among them.
    """
    if addresses:
        _refuse_store_options()
        from trapper.cli.nodes import exit_after, look

        exit_after(partial(look, as_json=as_json), addresses, project)
    with Store.open(store, catalog) as opened:
        facts = status(opened, runs)
    show(json.dumps(facts, indent=2) if as_json else printable("\n".join(status_lines(facts))))


def _refuse_store_options() -> None:
    source_of = click.get_current_context().get_parameter_source
    for name in ("store", "catalog", "runs"):
        if source_of(name) is click.core.ParameterSource.COMMANDLINE:
            raise UsageError(
                f"--node shows the nodes' jobs, and --{name} is for a store: give one."
            )
