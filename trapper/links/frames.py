"""The result of `trapper.resolve_links`."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from trapper.errors import UsageError
from trapper.links.job import Job
from trapper.links.ledger import GENERAL_BINS, WATCH_BINS, bin_of
from trapper.links.platforms import PLATFORMS

if TYPE_CHECKING:
    from pandas import DataFrame

ALIASES = {
    "twitter": "x",
    "ig": "instagram",
    "yt_watch": "youtube_watch",
    "fb_watch": "facebook_watch",
    "email": "mail",
    "not_url": "non_url",
}


class LinkReport:
    """Every frame keeps the index of `df`, apart from `counts_df`."""

    def __init__(self, job: Job, columns: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
        assert job.kept is not None
        self._job = job
        self._columns = list(columns)
        self._rows = rows
        self._links = job.kept

    def __repr__(self) -> str:
        return "\n".join(self._job.summary())

    @property
    def formatted_links(self) -> list[str]:
        """The result of each row that has one, in input order."""
        return [link.result for link in self._links if link.result]

    @property
    def totals(self) -> dict[str, int]:
        """The figures of the summary."""
        return self._job.ledger.totals()

    @cached_property
    def df(self) -> DataFrame:
        """The rows that the command writes."""
        return _frame(self._rows, self._columns)

    @cached_property
    def counts_df(self) -> DataFrame:
        """What `--counts` writes."""
        columns, rows = self._job.count_table()
        return _frame(list(rows), columns)

    @cached_property
    def garbage_df(self) -> DataFrame:
        """The rows that have no result, each with its `bin`."""
        bins = {n: bin_of(link) for n, link in enumerate(self._links) if not link.result}
        return self._with("bin", bins)

    @cached_property
    def errors_df(self) -> DataFrame:
        """The rows that failed, each with its `stage`: `unshorten` or `account`."""
        stages = {n: link.stage for n, link in enumerate(self._links) if link.status == "failed"}
        return self._with("stage", stages)

    def garbage(self, name: str) -> list[str]:
        """The inputs in one garbage bin."""
        known = (*PLATFORMS, *WATCH_BINS, *GENERAL_BINS)
        name = ALIASES.get(name.lower(), name.lower())
        if name not in known:
            raise UsageError(f"there is no garbage bin {name!r}; there are {', '.join(known)}")
        pairs, line = zip(self._rows, self._links, strict=True), self._columns.index("input")
        return [str(row[line]) for row, link in pairs if not link.result and bin_of(link) == name]

    def _with(self, column: str, values: dict[int, str]) -> DataFrame:
        rows = self.df.loc[list(values)].rename(columns={column: f"input_{column}"})
        rows.insert(1, column, list(values.values()))
        return rows


def _frame(rows: Sequence[Sequence[object]], columns: Sequence[str]) -> DataFrame:
    from pandas import DataFrame

    return DataFrame(list(rows), columns=list(columns))
