"""`trapper diff`: what changed, as pages or in the terminal."""

import os
import sys
from collections import Counter

import click

from trapper.cli.store_options import store_options
from trapper.cli.telling import SOME_FAILED, not_replaced, show, tally, tell
from trapper.errors import UsageError
from trapper.reports.diff.comparison import Comparison, cut_off
from trapper.reports.diff.pages import (
    DEFAULT_FOLDER,
    STATES,
    compare_all,
    has_cut_offs,
    write_diffs,
)
from trapper.reports.diff.plain import as_text
from trapper.store.store import Store
from trapper.terminal import counted


@click.command("diff")
@click.argument("inputs", nargs=-1, metavar="[INPUT]...")
@click.option(
    "--since",
    metavar="DATE",
    help="Show what changed on or after this day (UTC). Default: since the first version.",
)
@click.option("--versions", nargs=2, type=int, metavar="A B", help="Compare these two versions.")
@click.option("-o", "--output", metavar="DIR", help=f"For the pages. Default: ./{DEFAULT_FOLDER}.")
@click.option("--terminal", is_flag=True, help="Print every diff, and write no pages.")
@click.option("--column", default="", metavar="NAME", help="The column that holds the URLs.")
@store_options
def command(
    inputs: tuple[str, ...],
    since: str | None,
    versions: tuple[int, int] | None,
    output: str | None,
    terminal: bool,
    column: str,
    store: str,
    catalog: str,
) -> None:
    """Write one side-by-side page for each changed URL, and an index.

    INPUT is a URL, or a table of URLs whose rows may give their own cut-off day in the columns
    yyyy, mm and dd. Without INPUT every source is compared. One URL's diff is also printed.
    """
    if terminal and output:
        raise UsageError("--terminal writes no pages, so it cannot go with --output")
    numbers = [int(word) for word in inputs[1:] if word.isdecimal() and len(word) < 10]
    if len(numbers) == 2 == len(inputs) - 1 and not versions:  # trapper diff URL 2 5
        inputs, versions = inputs[:1], (numbers[0], numbers[1])
    day = cut_off(since, versions)
    one_url = len(inputs) == 1 and inputs[0] != "-" and not os.path.exists(inputs[0])

    def print_diff(comparison: Comparison) -> None:
        if one_url or (terminal and (comparison.changed or versions)):
            # click drops the colours unless it is writing to a terminal.
            show(as_text(comparison, colour=not os.environ.get("NO_COLOR")) + "\n")

    with Store.open(store, catalog) as opened:
        table = None
        if inputs:
            from trapper.tables.reader import read_inputs

            table = read_inputs(inputs, column=column)
        if table and table.columns and not (day or versions or has_cut_offs(table)):
            tell("No column is named yyyy, so each URL is compared from its first version.")
        rows, left_alone, ending = [], [], ""
        if terminal:
            for row, comparison in compare_all(opened, table, day, versions):
                rows.append(row)
                if comparison:
                    print_diff(comparison)
        else:
            folder = os.path.expanduser(output or DEFAULT_FOLDER)
            diffs = write_diffs(
                opened, table, folder, since=day, versions=versions, watch=print_diff
            )
            rows, left_alone, ending = diffs.rows, diffs.left_alone, f" Open {diffs.index}"

    problems = [row.facts for row in rows if row.state == "failed"]
    problems += not_replaced(left_alone)
    counts = Counter(row.state for row in rows)
    states = tally({state: counts[state] for state in STATES})
    for line in (*problems, f"{counted(len(rows), 'URL')}{': ' * bool(rows)}{states}.{ending}"):
        tell(line)
    if problems or opened.damaged:
        sys.exit(SOME_FAILED)
