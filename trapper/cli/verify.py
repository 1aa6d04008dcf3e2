import sys

import click

from trapper.cli.store_options import store_options
from trapper.cli.telling import SOME_FAILED, show, tell
from trapper.store.store import Store
from trapper.store.verify import Tally, verify
from trapper.terminal import counted, printable


@click.command("verify")
@store_options
def command(store: str, catalog: str) -> None:
    """Check every hash and reference, and name each damaged or missing file."""
    checked, problems = Tally(), 0
    with Store.open(store, catalog) as opened:
        for problem in verify(opened, checked):
            show(printable(str(problem)))
            problems += 1
    verdict = counted(problems, "problem") if problems else "all whole"
    tell(
        f"Checked {counted(checked.sources, 'source')}, {counted(checked.versions, 'version')} and "
        f"{counted(checked.images, 'image')}: {verdict}."
    )
    if problems:
        sys.exit(SOME_FAILED)
