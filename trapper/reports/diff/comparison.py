"""How one source changed since a day, or between two of its versions."""

from dataclasses import dataclass
from datetime import UTC, date, datetime
from functools import partial

from trapper.errors import UsageError
from trapper.reports.diff.change import Change
from trapper.reports.diff.plain import as_text
from trapper.reports.rendering import render
from trapper.reports.saved import read_version, title_of
from trapper.reports.times import day
from trapper.store import layout
from trapper.store.errors import DamagedFile
from trapper.store.identity import without_credentials
from trapper.store.records import Record, SourceState
from trapper.store.store import Store
from trapper.tables.dates import parse_day
from trapper.terminal import counted
from trapper.tracking.lookup import find_state


class NothingToCompare(UsageError):
    """The store lacks the URL, or the version that was asked for."""


@dataclass(repr=False)
class Comparison:
    """`print` it for plain text; a notebook shows it in colour."""

    url: str
    since: date | None
    versions: list[Record]  # from the one that stood at the cut-off to the last
    steps: list[Change]  # each version against the one before
    # The first version against the last. Where a version is not the site's doing there is one
    # change for the time before it and one for the time after. What was undone leaves none.
    changes: list[Change]
    last_seen: str  # when a check last got the page

    @property
    def title(self) -> str:
        return title_of(self.versions[-1])

    @property
    def changed(self) -> bool:
        """Whether the site made any edit, even one that it then undid."""
        return any(step.by_site for step in self.steps)

    @property
    def reverted(self) -> bool:
        return self.changed and not self.changes

    @property
    def all_by_site(self) -> bool:
        return all(step.by_site for step in self.steps)

    @property
    def shown(self) -> list[Change]:
        """The changes; or the steps, when nothing else would tell what happened."""
        return self.changes or [step for step in self.steps if step.by_site] or self.steps

    @property
    def added(self) -> list[str]:
        return [passage for change in self.changes for passage in change.text.added]

    @property
    def removed(self) -> list[str]:
        return [passage for change in self.changes for passage in change.text.removed]

    @property
    def lost_versions(self) -> int:
        return self.versions[-1].version - self.versions[0].version - len(self.steps)

    @property
    def summary(self) -> str:
        if self.reverted:
            told = "Changed, and then changed back"
        elif self.changed:
            told = ". Then: ".join(change.summary for change in self.changes)
        else:
            # Nothing is known of the time before the first version.
            start = max(str(self.since or ""), self.versions[0].exchange.accessed_on)
            told = f"No change by the site since {day(start)}"
            if self.last_seen < start:
                told = f"Not known: the page was last seen on {day(self.last_seen)}"
        if self.lost_versions:
            told += f" ({counted(self.lost_versions, 'version')} between could not be read)"
        return told

    def __str__(self) -> str:
        return as_text(self)

    def __repr__(self) -> str:
        first, last = self.versions[0].version, self.versions[-1].version
        return f"<Comparison {self.url!r}, versions {first} to {last}: {self.summary}>"

    def _repr_html_(self) -> str:
        return render("notebook.html", comparison=self)


def compare(
    store: Store,
    url: str,
    *,
    since: date | str | None = None,
    versions: tuple[int, int] | None = None,
) -> Comparison:
    """With neither `since` nor `versions`, the first version is compared with the current one.

    `since` means the start of that day in UTC, so a change saved during the day is shown.
    """
    return compare_source(store, find_source(store, url), cut_off(since, versions), versions)


def cut_off(since: date | str | None, versions: tuple[int, int] | None) -> date | None:
    if since and versions:
        raise UsageError("give a cut-off day or two version numbers, not both")
    if versions and (len(set(versions)) != 2 or min(versions) < 1):
        raise UsageError("give two different version numbers, counted from 1")
    if isinstance(since, str):
        return parse_day(since, "since") if since else None
    if isinstance(since, datetime):
        return (since.astimezone(UTC) if since.tzinfo else since).date()
    return since


def find_source(store: Store, url: str) -> SourceState:
    if not (state := find_state(store, url)):
        raise NothingToCompare(f"{without_credentials(url)} is not in the store")
    return state


def compare_source(
    store: Store, state: SourceState, since: date | None, versions: tuple[int, int] | None
) -> Comparison:
    records = _chosen(state, store.versions(state.source.url), since, versions)
    good_checks = [
        check.at for check in (state.last_good, state.last_check) if check and check.good
    ]
    last_seen = max([records[-1].exchange.accessed_on, *good_checks])
    if len(records) == 1:
        return Comparison(state.source.url, since, records, [], [], last_seen)
    between = partial(Change.between, late_images=state.source.late_images)
    saved = store.files.each(partial(read_version, store), records)
    steps, changes = [], []
    start = previous = next(saved)
    for index, current in enumerate(saved, 1):
        steps.append(step := between(previous, current))
        if not step.by_site:
            start = current
        ends_stretch = index + 1 == len(records) or records[index + 1].cause != "site"
        if ends_stretch and start is previous:
            changes.append(step)
        elif ends_stretch and start.record.content_hash != current.record.content_hash:
            changes.append(between(start, current))
        previous = current
    return Comparison(state.source.url, since, records, steps, changes, last_seen)


def _chosen(
    state: SourceState, records: list[Record], since: date | None, versions: tuple[int, int] | None
) -> list[Record]:
    url = state.source.url
    if not state.newest:
        raise NothingToCompare(f"{url} has no saved version yet")
    if versions:
        first, last = sorted(versions)
        if last > state.newest:
            raise NothingToCompare(f"{url} has no version {last}: its newest is {state.newest}")
    else:
        stood = (r.version for r in records if since and r.exchange.accessed_on < str(since))
        first, last = max(stood, default=1), state.newest
    chosen = [record for record in records if first <= record.version <= last]
    numbers = {record.version for record in chosen}
    if last not in numbers or (first not in numbers and (versions or len(chosen) == 1)):
        number = first if last in numbers else last
        raise DamagedFile(layout.record_path(state.folder, number), "missing or damaged")
    return chosen
