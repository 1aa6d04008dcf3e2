"""From a user's table to plans: their other columns are carried along, and shards are split."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from trapper.errors import UsageError
from trapper.run.spool import Plan
from trapper.spiders.base import JobSpider
from trapper.store.identity import shard_of
from trapper.tables.reader import InputRow, Table, read_inputs
from trapper.tables.writer import carried_names, check_output
from trapper.urls import host_of

ROW_NUMBER = "row"  # lets `trapper merge` put the outputs of shards back in order


def open_table(spider: JobSpider[Any], **kinds: bool) -> Table:
    options = spider.options
    check_output(options.output, options.input, text_ok=bool(spider.text_column))
    if spider.caller and spider.caller.table is not None:
        return spider.caller.table
    if not options.input:
        raise UsageError("no input: name a URL or a file with -a input=…")
    spider.is_opening_input = True
    try:
        return read_inputs(options.input, column=options.column, **kinds)
    finally:
        spider.is_opening_input = False


def plan_rows(
    spider: JobSpider[Any], table: Table, columns: Sequence[str], plan: Callable[[InputRow], Plan]
) -> Iterator[Plan]:
    """Set the spider's columns to `columns` and the user's own, and plan the rows of its shard."""
    shard = spider.options.shard
    own = [ROW_NUMBER, *columns] if shard else list(columns)
    carried = dict(zip(table.columns, carried_names(table.columns, own), strict=True))
    spider.columns = [*own, *carried.values()]

    def plans() -> Iterator[Plan]:
        for number, row in enumerate(table, 1):
            if shard and shard_of(host_of(row.value) or row.value, shard[1]) != shard[0]:
                continue
            planned = plan(row)
            for name, cell in row.cells.items():
                planned.cells[carried[name]] = cell
            if shard:
                planned.cells[ROW_NUMBER] = number
            yield planned

    return plans()
