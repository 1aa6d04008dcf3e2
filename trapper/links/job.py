"""One run of `links`, apart from the network: what the spider and an offline run share."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from trapper.errors import UsageError
from trapper.links import counts
from trapper.links.classify import Classifier
from trapper.links.ledger import Ledger
from trapper.links.link import COLUMNS, SHORT, Link
from trapper.options.links import LinksOptions
from trapper.tables.rows import Table
from trapper.tables.writer import carried_names, check_output, check_place, open_writer
from trapper.urls import without_passwords

OWN_CELLS = len(COLUMNS) - 1
SHOWN_CONFLICTS = 10


class Job:
    def __init__(self, options: LinksOptions) -> None:
        self.options = options
        self.classifier = Classifier(options.shortener, options.junk, any_host=options.follow_all)
        self.ledger = Ledger()
        self.by = ""  # the input's own spelling of the --by column
        self.kept: list[Link] | None = None  # every row's link, for a library caller
        self._claims = counts.Claims()
        self._counts = counts.Counts() if options.counts or options.report else None
        self._check_files()

    def keep_rows(self) -> None:
        self.kept, self._counts = [], counts.Counts()

    def _check_files(self) -> None:
        options, inputs = self.options, self.options.input
        check_output(options.output, inputs, text_ok=True)
        check_output(options.counts, inputs)
        others = [options.report, "" if options.offline else options.cache]
        for path in filter(None, others):
            check_place(path, inputs)

    def check_table(self, table: Table) -> None:
        if not self.options.by:
            return
        if not self.options.counts and self.kept is None:
            raise UsageError("--by makes --counts FILE an edge list: give both")
        self.by = table.column(self.options.by) or ""
        if not self.by:
            columns = ", ".join(table.columns) or "none but the links"
            raise UsageError(
                f"--by: there is no column {self.options.by!r}; the input has {columns}"
            )

    def as_asked(self, link: Link) -> Link:
        """With -u alone, the result is the long address."""
        if self.options.cleans or link.status == "failed" or link.kind == SHORT:
            return link
        return link._replace(result=link.final_url)

    def record(self, link: Link, source: str = "") -> None:
        """Count one finished row. `source` is its cell in the --by column."""
        self.ledger.add(link)
        if link.platform == "odysee" and link.account_id:
            self._claims.add(link)
        if self._counts and link.result:
            self._counts.add(link, source.strip())
        if self.kept is not None:
            self.kept.append(link)

    def offline_columns(self, table: Table) -> list[str]:
        return [*COLUMNS, *carried_names(table.columns, COLUMNS)]

    def offline_rows(self, table: Table) -> Iterator[Sequence[object]]:
        classify, cleans, ledger, by = (
            self.classifier.classify,
            self.options.cleans,
            self.ledger,
            self.by,
        )
        for typed, cells, _, _ in table:
            ledger.lines_read += 1
            line = without_passwords(typed)
            link = classify(line) if cleans else self.as_asked(classify(line))
            self.record(link, cells[by] if by else "")
            yield line, *link[:OWN_CELLS], *cells.values()

    def count_table(self) -> tuple[Sequence[str], Iterator[Sequence[object]]]:
        assert self._counts
        if self.by:
            return counts.EDGE_COLUMNS, self._counts.edges()
        return counts.COLUMNS, self._counts.rows(self._claims.conflicts())

    def write_counts_and_report(self) -> None:
        if self.options.counts:
            columns, rows = self.count_table()
            with open_writer(self.options.counts, columns) as writer:
                writer.write_all(rows)
        if self.options.report:
            from trapper.reports.links_report import write_links_report

            write_links_report(
                self.options.report,
                summary=self.ledger.summary(),
                accounts=self._ranking(lambda status: status == "account"),
                hosts=self._ranking(lambda status: status != "account"),
                platforms=self.ledger.platforms,
                bins=self.ledger.bins,
            )

    def _ranking(self, wanted: Callable[[str], bool]) -> list[tuple[str, int]]:
        assert self._counts
        shares: Counter[str] = Counter()
        for _, result, count in self._counts.ranked():
            if wanted(count.status):
                shares[result] += count.shares
        return shares.most_common()

    def summary(self) -> list[str]:
        lines = [f"{label + ':':<24}{text}" for label, text in self.ledger.summary()]
        if bins := self.ledger.bins:
            lines += ["Garbage bins:", *(f"  {name:<22}{count:,}" for name, count in bins)]
        if conflicts := sorted(self._claims.conflicts().items()):
            lines.append("Odysee names that more than one channel has (each is counted as one):")
            lines += [
                f"  {name}: {', '.join(claims)}" for name, claims in conflicts[:SHOWN_CONFLICTS]
            ]
            if len(conflicts) > SHOWN_CONFLICTS:
                lines.append(f"  and {len(conflicts) - SHOWN_CONFLICTS:,} more: see --counts")
        return lines
