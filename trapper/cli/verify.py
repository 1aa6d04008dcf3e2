import sys

import click

from trapper.cli.store_options import store_options
from trapper.cli.telling import SOME_FAILED, plural, show, tell
from trapper.store.store import Store
from trapper.store.verify import Tally, verify
from trapper.terminal import printable


@click.command("verify")
@store_options
def command(store: str, catalog: str) -> None:
    """Check every hash and reference, and name each damaged or missing file."""
    checked, problems = Tally(), 0
    with Store.open(store, catalog) as opened:
        for problem in verify(opened, checked):
            show(printable(str(problem)))
            problems += 1
    verdict = plural(problems, "problem") if problems else "all whole"
    tell(
        f"Checked {plural(checked.sources, 'source')}, {plural(checked.versions, 'version')} and "
        f"{plural(checked.images, 'image')}: {verdict}."
    )
    if problems:
        sys.exit(SOME_FAILED)
