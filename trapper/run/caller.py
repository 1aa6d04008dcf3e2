"""What the library hands a spider in place of files."""

from collections.abc import Callable
from dataclasses import dataclass

from trapper.run.spool import Cells
from trapper.tables.reader import Table


@dataclass(frozen=True)
class Caller:
    """A run with a caller prints nothing, and leaves the garbage collector alone."""

    receive: Callable[[Cells], object]  # gets every row, in input order
    table: Table | None = None  # stands in for the `input` option
