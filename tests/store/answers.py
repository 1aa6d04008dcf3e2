"""What a store says, for comparing it with itself after a rebuild or with a copy."""

from tests.support.stores import check_entry, commit, day, exchange, save
from trapper.store.layout import media_path
from trapper.store.records import Capture, Entry, Source

A, B, C = "https://example.org/a", "https://example.org/b?x=1", "http://other.example:8080/"


def populate(store):
    images = {"https://example.org/one.png": b"one", "https://example.org/late.png": None}
    save(store, A, "The first text.", "The second text.", images=images, collections=["news"])
    save(store, B, "Another page.")
    late = store.state(A).source
    late.late_images = {"https://example.org/late.png": media_path(b"late", "png")}
    failed, outside = (
        check_entry(B, "failed", day(3)),
        check_entry(A, "unchanged", day(4), version=2),
    )
    failed.capture = Capture("failed", b"Are you a robot?", "html", exchange(B), "blocked")
    outside.capture = Capture("outside", b"A new footer", "html", exchange(A))
    commit(
        store,
        Entry(A, source=late, media={media_path(b"late", "png"): b"late"}),
        Entry(C, source=Source(C, day(1), tracked=False)),
        failed,
        outside,
    )
    commit(store, check_entry(A, "unchanged", day(5), version=2, etag='"e"'))


def answers(store):
    states = list(store.states())
    return {
        "states": states,
        "records": list(store.records()),
        "news": list(store.states(collection="news")),
        "checks": [store.checks(state.source.url) for state in states],
        "captures": [store.latest_capture(state.source.url) for state in states],
        "search": store.search("text", all_versions=True),
        "runs": store.runs(100),
    }


def lose_index(store):
    store.catalog.database.discard()
