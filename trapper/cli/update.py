import click

from trapper.cli.declared import declared
from trapper.cli.job import run_job
from trapper.options.pages import UpdateOptions


@click.command("update")
@declared(UpdateOptions)
def command(**arguments: object) -> None:
    """Fetch every tracked URL again, and save a version where the content changed."""
    run_job("trapper.spiders.update.UpdateSpider", UpdateOptions, arguments)
