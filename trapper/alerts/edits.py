"""Say in a few lines what changed on the pages that a digest lists."""

from collections.abc import Iterator
from contextlib import suppress

from trapper.alerts.digest import Alert, Digest
from trapper.reports.diff.change import Change
from trapper.reports.diff.plain import MARKS
from trapper.reports.saved import read_version
from trapper.store.errors import DamagedFile
from trapper.store.store import Store

QUOTED_PAGES = 10  # the others get only their title
QUOTED_EDITS = 3


def describe_edits(store: Store, digest: Digest) -> None:
    for number, alert in enumerate(digest.sections["changed"].alerts()):
        if alert.lines:  # it has been in another message
            continue
        with suppress(DamagedFile):  # the alert goes out with what could be read
            for line in _lines(store, alert, quote=number < QUOTED_PAGES):
                alert.lines.append(line)


def _lines(store: Store, alert: Alert, *, quote: bool) -> Iterator[str]:
    new = store.record(alert.url, alert.version)
    if title := new.metadata.get("title"):
        yield title
    if not quote:
        return
    old = store.record(alert.url, alert.version - 1)
    change = Change.between(read_version(store, old), read_version(store, new), {})
    yield f"Version {new.version}: {change.summary}"
    for excerpt in change.text.excerpts(QUOTED_EDITS):
        yield "".join(MARKS[mark][0].format(text) for text, mark in excerpt)
