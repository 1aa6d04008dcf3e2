"""The `trapper` command. Each subcommand is a module of this package, imported when it runs."""

import gc
import os
import signal
import sys
from importlib import import_module

import click

from trapper.errors import TrapperError
from trapper.terminal import printable
from trapper.version import VERSION

COMMANDS = {
    "links": "Unshorten links and reduce each to an account or a host.",
    "meta": "Read title, author, image, date and the rest.",
    "archive": "Start tracking URLs and save them now.",
    "update": "Fetch every tracked URL again and save what changed.",
    "diff": "Show what changed, side by side.",
    "collect": "Copy the current texts into folders by collection.",
    "export": "Write the records as a table or a WARC.",
    "search": "Find text in the store.",
    "report": "Write a static site for browsing the store.",
    "status": "Show how recent runs ended.",
    "verify": "Check every hash and reference.",
    "housekeeping": "Move stray files to manual_review/.",
    "accept": "Keep a page that was wrongly judged a wall.",
    "untrack": "Stop checking a URL.",
    "import": "Take over a Trapper Keeper archive.",
    "copy": "Copy a store to or from S3.",
    "schedule": "Run a job's shards on Scrapyd nodes.",
    "merge": "Join the outputs of shards in input order.",
}


class LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        gc.disable()  # nothing that an import makes is garbage
        module = import_module(f"{__name__}.{'takeover' if cmd_name == 'import' else cmd_name}")
        gc.freeze()
        gc.enable()
        command: click.Command = module.command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))


@click.group(cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(VERSION, prog_name="trapper")
def trapper() -> None:
    """Count, archive and read a pile of links."""


def main() -> None:
    gc.set_threshold(20_000)  # a short command ends before its first collection
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # unwinds as Ctrl-C does
    try:
        trapper(prog_name="trapper")
    except TrapperError as error:
        click.echo(f"trapper: {printable(str(error))}", err=True)
        sys.exit(error.exit_status)
    except OSError as error:
        place = f": {os.fsdecode(error.filename)}" if error.filename else ""
        click.echo(f"trapper: {printable(f'{error.strerror or error}{place}')}", err=True)
        sys.exit(1)
    finally:
        gc.freeze()  # spares the exit a walk over everything
