import click

from trapper.cli.declared import declared
from trapper.cli.job import run_job
from trapper.options.pages import MetaOptions


@click.command("meta")
@declared(MetaOptions)
def command(**arguments: object) -> None:
    """Read title, author, image, date and the rest from URLs or saved HTML files."""
    run_job(
        "trapper.spiders.meta.MetaSpider", MetaOptions, arguments, "trapper.extract.description"
    )
