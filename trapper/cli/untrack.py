import click

from trapper.cli.store_options import store_options
from trapper.store.store import Store
from trapper.tracking.rulings import untrack


@click.command("untrack")
@click.argument("url")
@store_options
def command(url: str, store: str, catalog: str) -> None:
    """Stop checking a URL. Its versions stay, and archiving it again resumes tracking."""
    with Store.open(store, catalog) as opened:
        untrack(opened, url)
    click.echo("No longer tracked. Its versions stay in the store.", err=True)
