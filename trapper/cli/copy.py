import click

from trapper.cli.telling import tell
from trapper.store.store import Store
from trapper.terminal import counted
from trapper.tracking.moving import copy_to, in_s3


@click.command("copy")
@click.argument("source")
@click.argument("target")
@click.option(
    "--catalog",
    default="",
    metavar="URL",
    help="The PostgreSQL index of the store that is in S3; between two folders, the target's.",
)
def command(source: str, target: str, catalog: str) -> None:
    """Copy a store between a folder and s3://bucket/path, in either direction.

    TARGET is an empty place or an earlier copy, which is brought up to date.
    """
    target_catalog = "" if in_s3(source) and not in_s3(target) else catalog
    with Store.open(source, catalog if in_s3(source) else "") as opened:
        copied = copy_to(opened, target, target_catalog)
    there = f"; {copied.skipped:,} were there already" if copied.skipped else ""
    tell(f"Copied {counted(copied.files, 'file')} ({copied.size / 1e6:,.1f} MB){there}.")
