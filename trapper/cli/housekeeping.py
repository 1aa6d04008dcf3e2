import click

from trapper.cli.store_options import store_options
from trapper.cli.telling import show, tell
from trapper.store.housekeeping import housekeeping
from trapper.store.store import Store
from trapper.terminal import counted, printable


@click.command("housekeeping")
@click.option("--dry-run", is_flag=True, help="Only list what would be moved.")
@click.option("--rebuild-index", is_flag=True, help="Also build the index again from the files.")
@store_options
def command(dry_run: bool, rebuild_index: bool, store: str, catalog: str) -> None:
    """Move files that no record refers to into manual_review/. Nothing is deleted."""
    with Store.open(store, catalog) as opened:
        tidied = housekeeping(opened, dry_run=dry_run, rebuild_index=rebuild_index)
    for path, target in tidied.moved.items():
        show(printable(f"{path} -> {target}"))
    if rebuild_index:
        tell("Would rebuild the index." if dry_run else "Rebuilt the index.")
    if tidied.left:
        tell(f"Left {counted(len(tidied.left), 'file')} that a running job may be about to use.")
    tell(f"{'Would move' if dry_run else 'Moved'} {counted(len(tidied.moved), 'file')}.")
