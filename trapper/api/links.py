"""`classify`, `unshorten`, `resolve_links` and `known_shorteners`."""

from __future__ import annotations  # or `inspect.signature` fails on names not yet imported

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from trapper.links import shorteners
from trapper.links.classify import classify

if TYPE_CHECKING:
    from pandas import DataFrame

    from trapper.links.frames import LinkReport
    from trapper.links.job import Job
    from trapper.tables.rows import Table

__all__ = ["classify", "known_shorteners", "resolve_links", "unshorten"]

# Hosts that a caller adds to this list count as shorteners in later calls.
known_shorteners: list[str] = sorted(shorteners.known_shorteners())


def resolve_links(
    lines: Iterable[str | Mapping[str, object]] | DataFrame, **options: object
) -> LinkReport:
    """Unshorten links and reduce each to an account or a host.

    `options` are those of `trapper links`, such as `offline=True` or `shortener=["sho.rt"]`.
    """
    from trapper.links.frames import LinkReport
    from trapper.tables.reader import table_from

    table = table_from(lines, column=str(options.get("column") or ""), free_text=True, name="lines")
    return LinkReport(*_run(table, options))


def unshorten(lines: Iterable[str], **options: object) -> list[str]:
    """The same list with short and wrapped links expanded. Every other line stays as it is."""
    from trapper.tables.reader import given
    from trapper.tables.rows import Table

    typed = [lines] if isinstance(lines, str) else list(lines)
    table = Table([given("lines", [line if isinstance(line, str) else "" for line in typed])])
    job, _, _ = _run(table, options | {"unshorten": True, "clean": False})
    pairs = zip(typed, job.kept or (), strict=True)
    return [link.result if link.hops and link.result else line for line, link in pairs]


def _run(
    table: Table, given: Mapping[str, object]
) -> tuple[Job, Sequence[str], Sequence[Sequence[object]]]:
    from trapper.links.job import Job
    from trapper.options.links import LinksOptions
    from trapper.tables.writer import open_writer

    added = sorted(set(known_shorteners) - shorteners.known_shorteners())
    given = {**given, "shortener": [*LinksOptions.parse(given).shortener, *added]}
    options = LinksOptions.parse(given)
    if not options.offline or options.shard:
        return _crawl(table, given)
    job = Job(options)
    job.keep_rows()
    job.check_table(table)
    columns, rows = job.offline_columns(table), list(job.offline_rows(table))
    if options.output:
        with open_writer(options.output, columns, text_column="result") as writer:
            writer.write_all(rows)
    job.write_counts_and_report()
    return job, columns, rows


def _crawl(
    table: Table, given: Mapping[str, object]
) -> tuple[Job, Sequence[str], Sequence[Sequence[object]]]:
    from trapper.api.crawl import crawl
    from trapper.run.caller import Caller
    from trapper.spiders.links import LinksSpider

    rows: list[Sequence[object]] = []
    caller = Caller(lambda row: rows.append(tuple(row.values())), table)
    spider = crawl(LinksSpider, {**given, "caller": caller})
    if spider.error:
        raise spider.error
    return spider.job, spider.columns, rows
