"""One self-contained page that draws the result of `trapper links`."""

from collections.abc import Sequence
from pathlib import Path

from trapper.reports.rendering import render
from trapper.tables.atomic import replacing

Counts = Sequence[tuple[str, int]]


def write_links_report(
    path: str | Path,
    *,
    summary: Sequence[tuple[str, str]],
    accounts: Counts,
    hosts: Counts,
    platforms: Counts,
    bins: Counts,
) -> None:
    """`summary` holds (label, text) pairs; the others hold (name, count), largest first."""
    page = render(
        "links.html",
        summary=summary,
        accounts=accounts,
        hosts=hosts,
        platforms=platforms,
        bins=bins,
    )
    with replacing(path) as file:
        file.write(page.encode())
