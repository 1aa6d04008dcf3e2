"""Account for every line: each row is either cleaned or in one garbage bin."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from trapper.links.link import SHORT, Link

NO_LINK = {"email": "mail", "not_url": "non_url"}
GENERAL_BINS = ("shortened", "unreachable", *NO_LINK.values())
WATCH_BINS = ("youtube_watch", "facebook_watch")


class Sort(NamedTuple):
    """All that the accounting needs to know of a row."""

    status: str
    platform: str
    kind: str
    was_short: bool
    stage: str
    cleaned: bool


def bin_of(row: Link | Sort) -> str:
    """The garbage bin of a row that has no result. Empty if its status gives it none."""
    if row.status in NO_LINK:
        return NO_LINK[row.status]
    if row.status not in ("no_account", "needs_fetch", "failed"):
        return ""
    if row.platform:
        return f"{row.platform}_watch" if row.kind == "watch" else row.platform
    return "shortened" if row.kind == SHORT else "unreachable"


class Ledger:
    def __init__(self) -> None:
        self.lines_read = 0  # counted at the input, apart from the rows
        self._sorts: dict[tuple[str, str, str, bool, str, bool], int] = {}

    def add(self, link: Link) -> None:
        sort = link.status, link.platform, link.kind, link.was_short, link.stage, link.result != ""
        self._sorts[sort] = self._sorts.get(sort, 0) + 1

    def _by(self, name: Callable[[Sort], object]) -> Counter[str]:
        counts: Counter[str] = Counter()
        for values, count in self._sorts.items():
            if key := name(Sort(*values)):
                counts[str(key)] += count
        return counts

    def _total(self, wanted: Callable[[Sort], object]) -> int:
        return self._by(wanted).total()

    @property
    def bins(self) -> list[tuple[str, int]]:
        return self._by(lambda row: not row.cleaned and bin_of(row)).most_common()

    @property
    def platforms(self) -> list[tuple[str, int]]:
        return self._by(lambda row: row.platform).most_common()

    @property
    def every_lookup_failed(self) -> bool:
        asked = self._by(lambda row: row.stage and row.status)
        return set(asked) == {"failed"}

    def totals(self) -> dict[str, int]:
        cleaned = self._total(lambda row: row.cleaned)
        return {
            "lines": self.lines_read,
            "valid_urls": self._total(lambda row: row.status not in NO_LINK),
            "cleaned": cleaned,
            "social": self._total(lambda row: row.platform),
            "social_discarded": self._total(lambda row: row.platform and not row.cleaned),
            "non_urls": self._total(lambda row: row.status in NO_LINK),
            "short_found": self._total(lambda row: row.was_short),
            "short_expanded": self._total(lambda row: row.was_short and row.kind != SHORT),
            "not_asked": self._total(lambda row: row.status == "needs_fetch" and not row.cleaned),
            "errors": self._total(lambda row: row.status == "failed"),
            "unaccounted": self.lines_read - cleaned - sum(count for _, count in self.bins),
        }

    def summary(self) -> list[tuple[str, str]]:
        totals = self.totals()

        def share(part: str, whole: str, unit: str) -> str:
            percent = 100 * totals[part] / (totals[whole] or 1)
            return f"{totals[part]:,} ({percent:.1f}% of {totals[whole]:,} {unit})"

        return [
            ("Lines", f"{totals['lines']:,}"),
            ("Links cleaned", share("cleaned", "valid_urls", "valid URLs")),
            ("Social links discarded", share("social_discarded", "social", "social links")),
            ("Non-URLs", f"{totals['non_urls']:,}"),
            (
                "Short links",
                f"{totals['short_found']:,} found, {totals['short_expanded']:,} expanded",
            ),
            ("Need the network", f"{totals['not_asked']:,}"),
            ("Errors", f"{totals['errors']:,}"),
            ("Unaccounted for", f"{totals['unaccounted']:,}"),
        ]
