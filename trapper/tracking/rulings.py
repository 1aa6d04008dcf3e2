"""`untrack` and `accept`: what the user decides about one source."""

from dataclasses import replace

from trapper.errors import RowFailure, UsageError
from trapper.extract.body import PdfChoices
from trapper.store import clock
from trapper.store.layout import file_hash
from trapper.store.records import Check, Entry
from trapper.store.store import Store
from trapper.tracking.lookup import require_state
from trapper.tracking.versions import Draft, basis_of, body_of, version_entry

DOM_SUFFIX = "dom"  # of a capture that holds a browser's DOM, and not the body as served


def untrack(store: Store, url: str) -> None:
    """Its versions stay. Archiving the URL again resumes tracking."""
    require_state(store, url)
    with store.writer("untrack") as writer:
        source = replace(require_state(store, url).source, tracked=False)
        writer.commit([Entry(source.url, source=source)])
        writer.finish("done", {"message": f"stopped checking {source.url}"})


def accept(store: Store, url: str) -> int | None:
    """Make a version of the body that was judged a wall, and let that verdict pass from now on.

    Returns the current version, or None where only a browser can save it, on the next update.
    """
    _acceptance(store, url)  # a refusal leaves no run behind
    with store.writer("accept") as writer:
        entry = _acceptance(store, url)
        writer.commit([entry])
        writer.finish("done", {"message": f"accepted {entry.url}"})
    return entry.check.version if entry.check else None


def _acceptance(store: Store, url: str) -> Entry:
    from trapper.extract.document import read_document

    state = require_state(store, url)
    source, failed = state.source, state.last_check
    capture = store.latest_capture(source.url)
    if not (failed and not failed.good and failed.capture and capture):
        raise UsageError(f"the last check of {source.url} kept no refused body to accept")
    if capture.exchange.status >= 300:
        raise UsageError(f"{source.url} cannot be accepted: {failed.detail}")
    from_browser = capture.suffix == DOM_SUFFIX
    body = body_of(capture.exchange, capture.body, capture.body if from_browser else None)
    try:
        reading = read_document(body, source.scope, PdfChoices(), accepted=None)
    except RowFailure as failure:
        raise UsageError(f"{source.url} cannot be accepted: {failure.detail}") from None
    source = replace(source, accepted=list(dict.fromkeys([*source.accepted, failed.detail])))
    if from_browser:
        return Entry(source.url, source=replace(source, render="always"))
    entry = Entry(source.url)
    check = Check(source.url, clock.now(), "unchanged", version=state.version)
    if reading.fingerprint != state.content_hash:
        draft = Draft("site", capture.exchange, capture.body, None, reading)
        entry = version_entry(source, state, state.next_version, draft)
        check.outcome = "changed" if state.version else "new"
    check.raw_hash, check.page_hash = file_hash(capture.body), reading.page_hash
    check.basis = basis_of(source.scope)
    entry.source, entry.check = source, check
    return entry
