import click

from trapper.cli.store_options import store_options
from trapper.store.store import Store
from trapper.tracking.rulings import accept


@click.command("accept")
@click.argument("url")
@store_options
def command(url: str, store: str, catalog: str) -> None:
    """Keep a page that was wrongly judged a wall.

    The body that the last check refused becomes a version, and the same verdict on this URL is
    overruled from now on.
    """
    with Store.open(store, catalog) as opened:
        version = accept(opened, url)
    saved = f"Version {version} is current." if version else "The next update will save it."
    click.echo(f"Accepted. {saved}", err=True)
