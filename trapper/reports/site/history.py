"""One source's story: its versions, and the times when it could not be fetched."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise

from trapper.reports.saved import Listed, images_of, page_stem, trouble
from trapper.reports.times import day
from trapper.store.records import Check, Record, SourceState
from trapper.store.store import Store
from trapper.terminal import counted


@dataclass(slots=True)
class Outage:
    """Bad checks in a row, all for one reason."""

    outcome: str
    why: str
    first: str
    last: str
    checks: int
    ended: str = ""  # the time of the good check that came next


@dataclass(slots=True)
class History:
    state: SourceState
    records: list[Record]
    outages: list[Outage]

    @property
    def title(self) -> str:
        return self.state.title.strip() or self.state.source.url

    @property
    def page(self) -> str:
        return f"sources/{page_stem(self.state)}.html"

    def version_page(self, record: Record) -> str:
        return f"versions/{page_stem(self.state)}-v{record.version}.html"

    @property
    def edits(self) -> list[tuple[Record, Record]]:
        """Each version that the site made by changing the page, after the one that it replaced."""
        return [(old, new) for old, new in pairwise(self.records) if new.cause == "site"]

    @property
    def standing(self) -> str:
        if not self.state.source.tracked:
            return "untracked"
        if problem := trouble(self.state)[0]:
            return problem
        return "changed" if self.edits else "unchanged" if self.records else "waiting"

    @property
    def images(self) -> list[str]:
        """The files in the store that its versions show."""
        return sorted({name for r in self.records for name in self.image_files(r).values()})

    def image_files(self, record: Record) -> dict[str, str]:
        return {i.url: i.filename for i in images_of(self.state.source, record) if i.filename}

    def listed(self) -> Listed:
        if edits := self.edits:
            last = day(edits[-1][1].exchange.accessed_on)
            facts = f"{counted(len(edits), 'change')}, {'last ' * (len(edits) > 1)}on {last}"
        elif self.records:
            facts = f"Saved on {day(self.records[0].exchange.accessed_on)}"
        else:
            facts = "Never saved"
        source = self.state.source
        return Listed(source.url, self.standing, facts, self.title, self.page, source.collections)


def histories(store: Store) -> Iterator[History]:
    """A crawl may be adding to the store: this is the store as it stood at the start."""
    states = {state.source.url: state for state in store.states()}
    for url, versions in groupby(store.records(), lambda found: found[0].url):
        if state := states.pop(url, None):
            records = [record for _, record, _ in versions if record.version <= state.version]
            yield History(state, records, _outages(store.checks(url)))
    for url, state in states.items():
        yield History(state, [], _outages(store.checks(url)))


def _outages(checks: list[Check]) -> list[Outage]:
    outages: list[Outage] = []
    ongoing = False
    for _, group in groupby(checks, lambda check: check.good or (check.outcome, check.reason)):
        alike = list(group)
        first, last = alike[0], alike[-1]
        if not first.good:
            why = (last.detail or last.reason).rstrip(".")
            outages.append(Outage(first.outcome, why, first.at, last.at, len(alike)))
        elif ongoing:
            outages[-1].ended = first.at
        ongoing = not first.good
    return outages
