import click

from trapper.cli.declared import declared
from trapper.cli.job import run_job
from trapper.options.pages import ArchiveOptions

WORKER_MODULES = ("trapper.workers.calls", "trapper.extract.content.choice")


@click.command("archive")
@declared(ArchiveOptions)
def command(**arguments: object) -> None:
    """Start tracking these URLs and save them now.

    INPUT is a URL, -, or a file of them. Rows may add the columns opening, middle, closing,
    selector, collection and render.
    """
    run_job("trapper.spiders.archive.ArchiveSpider", ArchiveOptions, arguments, *WORKER_MODULES)
