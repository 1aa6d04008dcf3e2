import click

from trapper.cli.store_options import store_options
from trapper.errors import UsageError
from trapper.reports.export import COLUMNS, export_rows
from trapper.store.store import Store
from trapper.tables.writer import check_output, open_writer


@click.command("export")
@click.option("--all", "every", is_flag=True, help="Every version.")
@click.option("--current", is_flag=True, help="The current version of each URL.")
@click.option("-e", "which", type=click.Choice(["all", "current"]), help="The same choice.")
@click.option("--collection", default="", metavar="NAME", help="Only this collection.")
@click.option("-o", "--output", metavar="FILE", help="Its suffix picks the format.")
@store_options
def command(
    every: bool, current: bool, which: str, collection: str, output: str, store: str, catalog: str
) -> None:
    """Write the records as a table."""
    every, current = every or which == "all", current or which == "current"
    if every == current:
        raise UsageError("say which versions to export: --all or --current")
    check_output(output, [])
    with Store.open(store, catalog) as opened, open_writer(output, COLUMNS) as writer:
        rows = export_rows(opened, current_only=current, collection=collection)
        writer.write_all(list(row.values()) for row in rows)
