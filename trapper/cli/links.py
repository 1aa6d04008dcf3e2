import click

from trapper.cli.declared import declared, given
from trapper.cli.job import run_job
from trapper.links.job import Job
from trapper.options.links import LinksOptions
from trapper.tables.reader import read_inputs
from trapper.tables.writer import open_writer
from trapper.terminal import printable


@click.command("links")
@declared(LinksOptions)
def command(**arguments: object) -> None:
    """Unshorten links, reduce each to an account or a host, and account for every line.

    INPUT is a URL, -, a text, CSV, TSV, xlsx or JSON Lines file, or a Telegram Desktop export.
    """
    options = LinksOptions.parse(given(arguments))
    if options.shard or not options.offline:
        run_job("trapper.spiders.links.LinksSpider", LinksOptions, arguments)
    job = Job(options)
    table = read_inputs(options.input, column=options.column, free_text=True)
    job.check_table(table)
    with open_writer(options.output, job.offline_columns(table), text_column="result") as writer:
        writer.write_all(job.offline_rows(table))
    job.write_counts_and_report()
    if not options.quiet:
        click.echo(printable("\n".join(job.summary())), err=True)
